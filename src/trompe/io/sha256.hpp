#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "trompe/core/progress.hpp"

struct evp_md_ctx_st;

namespace trompe {

class Sha256 {
 public:
  Sha256();

  void add(std::string_view bytes);
  /// In hexadecimal. Nothing may be added afterwards.
  std::string finish();

 private:
  std::shared_ptr<evp_md_ctx_st> context_;
};

std::string sha256(std::string_view bytes);
std::string compute_file_sha256(const std::filesystem::path& path,
                                Progress& progress = get_silent_progress());

/// The same, but cached in the user's cache for as long as the file is untouched, so that large
/// weights are read once and not at every start.
std::string get_cached_sha256(const std::filesystem::path& path, Progress& progress);

/// The SHA-1 by which Git names a file with these bytes.
std::string compute_git_object_name(std::string_view bytes);

}  // namespace trompe
