#include "trompe/io/sha256.hpp"

#include <openssl/evp.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/io/descriptor.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/output.hpp"
#include "trompe/io/text.hpp"

namespace trompe {

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
    throw Error("OpenSSL does not offer SHA-256. Check its installation.");
  }
}

void Sha256::add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

std::string Sha256::finish() {
  std::array<unsigned char, 32> digest = {};
  EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
  return join(digest, "", "{:02x}");
}

std::string sha256(std::string_view bytes) {
  Sha256 checksum;
  checksum.add(bytes);
  return checksum.finish();
}

std::string compute_file_sha256(const std::filesystem::path& path, Progress& progress) {
  const Descriptor file = Descriptor::for_reading(path);
  Task task(progress, std::format("Checking {}", excerpt(path.filename().string(), 30)),
            file.size());
  Sha256 checksum;
  std::string chunk(std::size_t{1} << 18, '\0');
  while (const std::size_t count = file.read(chunk.data(), chunk.size())) {
    checksum.add({chunk.data(), count});
    task.advance(count);
  }
  return checksum.finish();
}

std::string get_cached_sha256(const std::filesystem::path& path, Progress& progress) {
  constexpr std::size_t kChecksumLength = 64;
  constexpr off_t kMinCachedSize = 1 << 20;
  // Within a tick of the file system's clock, a file could change and keep its times.
  constexpr std::time_t kMinAgeSeconds = 2;
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) {
    throw_read_error(path, errno);
  }
  if (status.st_size < kMinCachedSize || std::time(nullptr) - status.st_ctime < kMinAgeSeconds) {
    return compute_file_sha256(path, progress);
  }
  // No program can write to a file and put its change time back.
  const std::string stamp =
      std::format("1 {} {} {}.{} {}.{} ", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                  status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  const std::filesystem::path cache_path = get_user_cache_directory() / "trompe/checksums" /
                                           sha256(std::filesystem::canonical(path).string());
  if (std::error_code ignored; std::filesystem::is_regular_file(cache_path, ignored)) {
    const std::string entry = read_file(cache_path);
    if (entry.starts_with(stamp) && entry.size() == stamp.size() + kChecksumLength) {
      return entry.substr(stamp.size());
    }
  }
  std::string checksum = compute_file_sha256(path, progress);
  try {
    write_file(cache_path, stamp + checksum, Overwrite::kAnything);
  } catch (const Error& error) {
    progress.note(std::format("The checksum will be computed again next time. {}", error.what()));
  }
  return checksum;
}

std::string compute_git_object_name(std::string_view bytes) {
  const std::string object = std::format("blob {}{}{}", bytes.size(), '\0', bytes);
  std::array<unsigned char, 20> digest = {};
  EVP_Digest(object.data(), object.size(), digest.data(), nullptr, EVP_sha1(), nullptr);
  return join(digest, "", "{:02x}");
}

}  // namespace trompe
