#include "trompe/nn/hub.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <ranges>

#include "trompe/core/error.hpp"
#include "trompe/io/download.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/output.hpp"
#include "trompe/io/sha256.hpp"
#include "trompe/io/text.hpp"
#include "trompe/nn/hub_api.hpp"
#include "trompe/nn/hub_settings.hpp"

namespace trompe {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSha1Length = 40;
constexpr std::size_t kSha256Length = 64;

bool is_hex_digest(std::string_view text, std::size_t length) {
  return text.size() == length && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// The file with its SHA-256, if it exists and matches `etag`. An etag that is neither a SHA-256
/// nor Git's SHA-1 cannot be verified.
std::optional<FetchedFile> verify_file(const fs::path& path, std::string_view etag,
                                       Progress& progress) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    return std::nullopt;
  }
  FetchedFile file = {path, get_cached_sha256(path, progress)};
  if ((is_hex_digest(etag, kSha256Length) && etag != file.checksum) ||
      (is_hex_digest(etag, kSha1Length) &&
       etag != compute_git_object_name(map_file(path).view()))) {
    return std::nullopt;
  }
  return file;
}

/// Downloads unless another process has done so by the time that its lock is free.
FetchedFile download_once(Download job, std::string_view etag, const fs::path& lock_path,
                          Progress& progress) {
  const Descriptor lock = wait_for_lock(lock_path, progress);
  std::optional<FetchedFile> file = verify_file(job.destination, etag, progress);
  if (!file) {
    progress.note(
        fs::exists(job.destination)
            ? std::format("The cached copy of {} is corrupt. Downloading it again.", job.title)
            : std::format("Downloading {}.", job.title));
    job.is_intact = [&](const fs::path& path) {
      file = verify_file(path, etag, progress);
      return file.has_value();
    };
    download(job, progress);
  }
  return {job.destination, file->checksum};
}

void require_online(std::string_view title, const fs::path& cached) {
  if (is_hub_offline()) {
    std::error_code ignored;
    throw UnavailableError(
        "{} is {} the cache, and HF_HUB_OFFLINE is set. Unset it to download the file.", title,
        fs::exists(cached, ignored) ? "corrupt (its checksum is wrong) in" : "not in");
  }
}

bool is_plain_hub_path(std::string_view path) {
  return std::ranges::all_of(std::views::split(path, '/'), [](const auto& component) {
    return is_plain_hub_name(std::string_view(component));
  });
}

/// One file of one repository, in the layout of huggingface_hub's cache: `refs/REVISION` names a
/// commit, and `snapshots/COMMIT/NAME` links to `blobs/ETAG`.
class HubCacheEntry {
 public:
  explicit HubCacheEntry(HubFileId file) : file_(std::move(file)) {
    if (file_.revision.empty()) {
      file_.revision = "main";
    }
    if (std::ranges::count(file_.repository, '/') != 1 || !is_plain_hub_path(file_.repository)) {
      throw InputError("'{}' is not a hub id. Give one such as timm/resnet50.a1_in1k.",
                       excerpt(file_.repository));
    }
    if (!is_plain_hub_path(file_.revision)) {
      throw InputError("The revision of {} must be a branch, tag or commit, got '{}'.",
                       file_.repository, excerpt(file_.revision));
    }
    std::string name = "models--" + file_.repository;
    directory_ = get_hub_cache_directory() / name.replace(name.find('/'), 1, "--");
  }

  FetchedFile fetch(Progress& progress) const {
    const fs::path cached = find_cached_path();
    std::error_code not_a_link;
    const std::string cached_etag = fs::read_symlink(cached, not_a_link).filename().string();
    if (const std::optional<FetchedFile> file = verify_file(cached, cached_etag, progress)) {
      return *file;
    }
    require_online(format_title(file_), cached);

    const HubFileMetadata metadata = fetch_hub_metadata(file_, progress);
    const Download job = {make_hub_request(metadata.file), format_title(metadata.file),
                          directory_ / "blobs" / metadata.etag, metadata.size};
    const fs::path lock_path =
        get_hub_cache_directory() / ".locks" / directory_.filename() / (metadata.etag + ".lock");
    const std::string checksum = download_once(job, metadata.etag, lock_path, progress).checksum;
    const Descriptor lock = wait_for_lock(lock_path, progress);
    return {link_snapshot(metadata), checksum};
  }

 private:
  static std::string format_title(const HubFileId& file) {
    return std::format("{}/{}", file.repository, file.name);
  }

  /// Empty if the revision is unknown.
  std::string read_cached_commit() const {
    if (is_hex_digest(file_.revision, kSha1Length)) {
      return file_.revision;
    }
    const fs::path reference = directory_ / "refs" / file_.revision;
    std::error_code ignored;
    return fs::is_regular_file(reference, ignored) ? std::string(trim_spaces(read_file(reference)))
                                                   : "";
  }

  fs::path find_cached_path() const {
    const std::string commit = read_cached_commit();
    if (!is_plain_hub_name(commit)) {
      return {};
    }
    const fs::path snapshot = directory_ / "snapshots" / commit;
    std::error_code ignored;
    const bool uses_name =
        file_.alternative_name.empty() || fs::exists(snapshot / file_.name, ignored);
    return snapshot / (uses_name ? file_.name : file_.alternative_name);
  }

  fs::path link_snapshot(const HubFileMetadata& metadata) const {
    const std::string& commit = metadata.file.revision;
    fs::path link = directory_ / "snapshots" / commit / metadata.file.name;
    const fs::path target = fs::path("../../blobs") / metadata.etag;
    make_directories(link.parent_path());
    if (std::error_code failure; fs::read_symlink(link, failure) != target) {
      fs::remove(link, failure);
      fs::create_symlink(target, link, failure);
      // Some network file systems have no symbolic links.
      if (failure) {
        fs::copy_file(directory_ / "blobs" / metadata.etag, link);
      }
    }
    if (file_.revision != commit) {
      write_file(directory_ / "refs" / file_.revision, commit, Overwrite::kAnything);
    }
    return link;
  }

  HubFileId file_;
  fs::path directory_;
};

}  // namespace

FetchedFile fetch_from_hub(const HubFileId& file, Progress& progress) {
  return HubCacheEntry(file).fetch(progress);
}

FetchedFile fetch_from_url(std::string_view url, std::string_view checksum, Progress& progress) {
  const std::string name(url.substr(url.rfind('/') + 1));
  const fs::path path = get_torch_cache_directory() / name;
  if (const std::optional<FetchedFile> file = verify_file(path, checksum, progress)) {
    return *file;
  }
  require_online(name, path);
  const Download job = {{std::string(url)}, name, path};
  return download_once(job, checksum, path.parent_path() / ("." + name + ".lock"), progress);
}

}  // namespace trompe
