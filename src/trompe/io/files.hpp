#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "trompe/io/descriptor.hpp"

namespace trompe {

/// All of a file or pipe. Throws `InputError` if it is unreadable or longer than the limit.
std::string read_file(const std::filesystem::path& path,
                      std::size_t max_bytes = std::size_t{1} << 30);

/// Bytes that stay alive as long as any copy of this, or of `start`, does.
struct SharedBytes {
  std::shared_ptr<char> start;
  std::size_t size = 0;
  bool is_mapped = false;

  std::string_view view() const { return {start.get(), size}; }
  /// The range must lie within these bytes.
  SharedBytes part(std::size_t offset, std::size_t length) const {
    return {{start, start.get() + offset}, length, is_mapped};
  }
  /// Releases the memory that reading a mapped file has taken. The bytes stay readable.
  void release_pages() const;
};

SharedBytes share_bytes(std::string bytes);

/// Maps a file into memory, read-only.
SharedBytes map_file(const std::filesystem::path& path);
SharedBytes map_file(const Descriptor& file);

/// Natural order: "a2" comes before "a10", and case is ignored.
bool natural_less(std::string_view first, std::string_view second);

/// With its dot, such as ".png".
std::string get_lowercase_extension(const std::filesystem::path& path);

/// An environment variable; empty if it is not set.
std::string get_environment_value(const char* name);
/// The same, with a leading `~` standing for the home directory.
std::filesystem::path get_environment_path(const char* name);

/// `$XDG_CACHE_HOME`, or else `~/.cache`.
std::filesystem::path get_user_cache_directory();

}  // namespace trompe
