#include "trompe/execution/work.hpp"

#include <algorithm>
#include <format>
#include <fstream>
#include <optional>
#include <set>
#include <tuple>

#include "trompe/core/error.hpp"
#include "trompe/core/parse_number.hpp"
#include "trompe/core/version.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/output.hpp"
#include "trompe/io/sha256.hpp"

namespace trompe {
namespace {

namespace fs = std::filesystem;

std::uintmax_t get_cache_limit() {
  constexpr double kDefaultMegabytes = 2048;
  const std::string text = get_environment_value("TROMPE_CACHE_LIMIT_MB");
  const double megabytes =
      text.empty() ? kDefaultMegabytes : parse_number<double>(text).value_or(-1);
  if (!(megabytes >= 0 && megabytes <= 1e12)) {
    throw InputError("TROMPE_CACHE_LIMIT_MB must be a number of megabytes, got '{}'.", text);
  }
  return static_cast<std::uintmax_t>(megabytes * (1 << 20));
}

/// An entry is a checksum of its key and its results, then the results. The key covers the
/// program's sources, and so the entry's format.
class WorkCache {
 public:
  explicit WorkCache(std::filesystem::path directory) : directory_(std::move(directory)) {}

  std::optional<std::string> find(const std::string& key, const WorkUnit& unit,
                                  Progress& progress) const {
    if (directory_.empty() || !std::filesystem::exists(directory_ / key)) {
      return std::nullopt;
    }
    const std::string entry = read_file(directory_ / key, kMaxEntry);
    const std::string_view bytes = std::string_view(entry).substr(std::min(entry.size(), kDigits));
    if (!entry.starts_with(checksum(key, bytes))) {
      progress.note(std::format("The cached work for {} is corrupt, so it is redone.", unit.title));
      return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(directory_ / key, fs::file_time_type::clock::now(), ignored);
    return std::string(bytes);
  }

  /// Removes the least recently used entries that exceed the limit, other than `kept_keys`.
  void evict(std::uintmax_t max_bytes, const std::set<std::string>& kept_keys) const {
    std::vector<std::tuple<bool, fs::file_time_type, std::uintmax_t, fs::path>> entries;
    std::error_code failure;
    for (const fs::directory_entry& file : fs::directory_iterator(directory_, failure)) {
      const std::uintmax_t size = file.file_size(failure);
      if (!failure && is_entry(file.path())) {
        entries.emplace_back(kept_keys.contains(file.path().filename()),
                             file.last_write_time(failure), size, file.path());
      }
    }
    std::ranges::sort(entries, std::greater());
    std::uintmax_t total_bytes = 0;
    for (const auto& [is_kept, time, size, path] : entries) {
      total_bytes += size;
      if (total_bytes > max_bytes && !is_kept) {
        fs::remove(path, failure);
      }
    }
  }

  void store(const std::string& key, const std::string& bytes) const {
    if (!directory_.empty()) {
      OutputFile file(directory_ / key, Overwrite::kAnything);
      file.write(checksum(key, bytes));
      file.write(bytes);
      file.commit();
    }
  }

 private:
  static constexpr std::size_t kDigits = 64;
  static constexpr std::size_t kMaxEntry = std::size_t{16} << 30;

  /// The directory may hold other files too.
  static bool is_entry(const fs::path& path) {
    const auto is_hash = [](std::string_view text) {
      return text.size() == kDigits && text.find_first_not_of("0123456789abcdef") == text.npos;
    };
    std::string start(kDigits, '\0');
    return is_hash(path.filename().string()) && std::ifstream(path).read(start.data(), kDigits) &&
           is_hash(start);
  }

  static std::string checksum(std::string_view key, std::string_view bytes) {
    Sha256 hash;
    hash.add(key);
    hash.add(bytes);
    return hash.finish();
  }

  std::filesystem::path directory_;
};

}  // namespace

std::string compute_work_key(const WorkUnit& unit) {
  Sha256 hash;
  // With its length in front, no part can run into the next.
  const auto add = [&](std::string_view part) {
    hash.add(std::format("{}:", part.size()));
    hash.add(part);
  };
  add(version());
  add(get_source_fingerprint());
  add(unit.kind.name);
  add(unit.settings);
  add(unit.attachment ? std::string_view(*unit.attachment) : "");
  if (unit.observer) {
    const ObserverInfo& info = unit.observer->info();
    add(info.name);
    add(std::format("{} {}", static_cast<int>(info.kind), info.input_size));
    for (const std::string& layer : info.layers) {
      add(layer);
    }
    for (const auto& [key, value] : unit.observer->provenance()) {
      add(key);
      add(value);
    }
  }
  return hash.finish();
}

void WorkRunner::run(std::vector<WorkUnit> units, const Delivery& deliver, Progress& progress) {
  for (std::size_t index = 0; index < units.size(); ++index) {
    progress.throw_if_cancelled();
    const WorkUnit unit = std::move(units[index]);
    deliver(index, unit.kind.run(unit, progress));
  }
}

std::filesystem::path get_default_cache_directory(const std::filesystem::path& directory) {
  return directory / ".cache";
}

std::vector<std::string> run_work(std::vector<WorkUnit> units, const WorkOptions& options,
                                  Progress& progress) {
  struct MissingUnit {
    std::size_t index;
    std::string key;
    bool is_delivered = false;
  };
  const WorkCache cache(options.cache);
  std::vector<std::string> results(units.size());
  std::vector<MissingUnit> missing;
  std::vector<WorkUnit> to_run;
  std::set<std::string> keys;
  for (std::size_t index = 0; index < units.size(); ++index) {
    progress.throw_if_cancelled();
    WorkUnit unit = std::move(units[index]);
    std::string key = compute_work_key(unit);
    keys.insert(key);
    if (auto found = cache.find(key, unit, progress)) {
      results[index] = std::move(*found);
    } else {
      missing.push_back({index, std::move(key)});
      to_run.push_back(std::move(unit));
    }
  }
  const std::uintmax_t cache_limit = get_cache_limit();
  if (missing.size() < units.size()) {
    progress.note(std::format("{} of {} work units came from the cache.",
                              units.size() - missing.size(), units.size()));
  }

  const auto deliver = [&](std::size_t position, const std::string& bytes) {
    MissingUnit& unit = missing.at(position);
    results[unit.index] = bytes;
    cache.store(unit.key, bytes);
    unit.is_delivered = true;
  };
  WorkRunner in_this_process;
  (options.runner ? *options.runner : in_this_process).run(std::move(to_run), deliver, progress);
  cache.evict(cache_limit, keys);
  if (!std::ranges::all_of(missing, &MissingUnit::is_delivered)) {
    throw Error(
        "The runner did not deliver every work unit. Run again: the completed ones are cached.");
  }
  return results;
}

}  // namespace trompe
