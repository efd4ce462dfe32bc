#include "trompe/bistable/quantum_store.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/http_retry.hpp"
#include "trompe/io/output.hpp"
#include "trompe/io/sha256.hpp"

namespace trompe {
namespace {

namespace fs = std::filesystem;

// Hours of requests, and years of a free quota.
constexpr std::size_t kMaxQuantumBytes = std::size_t{256} << 20;
constexpr std::size_t kNameDigits = 16;

// Keeps to the rate, also from one process to the next, and rejects a reply that repeats the last.
// The file holds that reply's checksum, and is as old as the last request.
std::string fetch_fresh_bytes(const QuantumClient& client, std::size_t missing_bytes,
                              const fs::path& last_reply, Progress& progress) {
  std::string last_checksum;
  if (fs::exists(last_reply)) {
    last_checksum = read_file(last_reply);
    const std::chrono::duration<double> age =
        fs::file_time_type::clock::now() - fs::last_write_time(last_reply);
    sleep_interruptibly(kQuantumRequestInterval - std::max(age, age.zero()), progress);
  }
  std::string bytes;
  try {
    bytes = client.fetch(missing_bytes, progress);
  } catch (const Error&) {
    write_file(last_reply, last_checksum, Overwrite::kAnything);
    throw;
  }
  write_file(last_reply, sha256(bytes), Overwrite::kAnything);
  if (sha256(bytes) == last_checksum) {
    throw UnavailableError("It sent the same bytes twice; a proxy may be caching its replies.");
  }
  return bytes;
}

void fill_quantum_pool(const QuantumService& service, const fs::path& path, std::size_t byte_count,
                       Progress& progress) {
  const Descriptor pool = Descriptor::for_appending(path);
  if (pool.size() >= byte_count) {
    return;
  }
  const QuantumClient client(service);
  Task task(progress, std::format("Fetching from {}", service.title), byte_count - pool.size());
  while (pool.size() < byte_count) {
    const std::size_t missing = byte_count - pool.size();
    std::string bytes;
    try {
      bytes = fetch_fresh_bytes(client, missing, path.parent_path() / "last-reply", progress);
    } catch (const UnavailableError& error) {
      throw UnavailableError(
          "{} gave {} of the {} bytes needed. {} Those are saved, and the same command resumes "
          "from them.",
          service.title, pool.size(), byte_count, error.what());
    }
    pool.write(bytes);
    fsync(pool.number());
    task.advance(std::min(missing, bytes.size()));
  }
}

}  // namespace

fs::path take_quantum_bytes(const QuantumService& service, std::size_t byte_count,
                            Progress& progress) {
  if (byte_count > kMaxQuantumBytes) {
    throw InputError("These runs need {} bytes, but at most {} are fetched from {}. Reduce --runs.",
                     byte_count, kMaxQuantumBytes, service.title);
  }
  // Each address has its own directory, so that bytes from a stand-in never pass for the service's.
  const fs::path directory =
      get_user_cache_directory() / "trompe" / "random" /
      std::format("{}-{}", service.name, sha256(service.address).substr(0, kNameDigits));
  make_directories(directory);
  const Descriptor lock = wait_for_lock(directory / "lock", progress);
  const fs::path pool = directory / "unused.bin";
  fill_quantum_pool(service, pool, byte_count, progress);

  // The pool shrinks in one step, after the record is complete and before any byte is used.
  // Wherever the process is killed, no byte is lost and none is used twice.
  const std::string bytes = read_file(pool);
  const std::string_view taken = std::string_view(bytes).substr(0, byte_count);
  fs::path record = directory / std::format("used-{}.bin", sha256(taken).substr(0, kNameDigits));
  write_file(record, taken, Overwrite::kAnything);
  write_file(pool, std::string_view(bytes).substr(byte_count), Overwrite::kAnything);
  return record;
}

}  // namespace trompe
