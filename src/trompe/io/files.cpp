#include "trompe/io/files.hpp"

#include <pwd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>

#include "trompe/core/error.hpp"
#include "trompe/io/text.hpp"

namespace trompe {
namespace {

/// Takes the leading digits off `text`, and returns them without their leading zeros.
std::string_view take_digits(std::string_view& text) {
  const std::size_t length = std::ranges::find_if_not(text, is_ascii_digit) - text.begin();
  const std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  return digits.substr(std::min(length, digits.find_first_not_of('0')));
}

std::strong_ordering compare_naturally(std::string_view first, std::string_view second) {
  while (!first.empty() && !second.empty()) {
    auto order = std::strong_ordering::equal;
    if (is_ascii_digit(first.front()) && is_ascii_digit(second.front())) {
      const std::string_view one = take_digits(first);
      const std::string_view other = take_digits(second);
      order = std::pair(one.size(), one) <=> std::pair(other.size(), other);
    } else {
      order = first.substr(0, 1) <=> second.substr(0, 1);
      first.remove_prefix(1);
      second.remove_prefix(1);
    }
    if (std::is_neq(order)) {
      return order;
    }
  }
  return first.size() <=> second.size();
}

std::filesystem::path get_home_directory() {
  if (std::string home = get_environment_value("HOME"); !home.empty()) {
    return home;
  }
  if (const passwd* account = getpwuid(getuid())) {
    return account->pw_dir;
  }
  throw Error("There is no home directory to keep a cache in. Set XDG_CACHE_HOME.");
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const Descriptor file = Descriptor::for_reading(path);
  const auto require_within_limit = [&](std::size_t size) {
    if (size > max_bytes) {
      throw InputError(
          "'{}' is larger than the limit of {} bytes for its kind. Check that it is the right "
          "file, or split it.",
          path.string(), max_bytes);
    }
  };
  require_within_limit(file.size());
  // The spare byte lets a regular file's end be seen without growing; a pipe has no size.
  std::string bytes(file.size() + 1, '\0');
  std::size_t length = 0;
  while (const std::size_t count = file.read(bytes.data() + length, bytes.size() - length)) {
    length += count;
    require_within_limit(length);
    if (length == bytes.size()) {
      bytes.resize(std::min(2 * length, max_bytes) + 1);
    }
  }
  bytes.resize(length);
  return bytes;
}

void SharedBytes::release_pages() const {
  if (is_mapped) {
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(start.get()) % getpagesize();
    madvise(start.get() - lead, lead + size, MADV_DONTNEED);
  }
}

SharedBytes share_bytes(std::string bytes) {
  const auto owner = std::make_shared<std::string>(std::move(bytes));
  return {{owner, owner->data()}, owner->size()};
}

SharedBytes map_file(const std::filesystem::path& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
    return share_bytes(read_file(path));
  }
  return map_file(Descriptor::for_reading(path));
}

SharedBytes map_file(const Descriptor& file) {
  const std::size_t size = file.size();
  if (size == 0) {
    return {};
  }
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (start == MAP_FAILED) {
    throw_read_error(file.path(), errno);
  }
  const auto unmap = [size](char* mapped) {
    munmap(mapped, size);
  };
  return {{static_cast<char*>(start), unmap}, size, true};
}

bool natural_less(std::string_view first, std::string_view second) {
  const auto order = compare_naturally(to_ascii_lowercase(first), to_ascii_lowercase(second));
  return std::is_neq(order) ? std::is_lt(order) : first < second;
}

std::string get_lowercase_extension(const std::filesystem::path& path) {
  return to_ascii_lowercase(path.extension().string());
}

std::string get_environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::filesystem::path get_environment_path(const char* name) {
  std::string value = get_environment_value(name);
  if (value == "~" || value.starts_with("~/")) {
    return get_home_directory().string() + value.substr(1);
  }
  return value;
}

std::filesystem::path get_user_cache_directory() {
  const std::filesystem::path chosen = get_environment_path("XDG_CACHE_HOME");
  return chosen.empty() ? get_home_directory() / ".cache" : chosen;
}

}  // namespace trompe
