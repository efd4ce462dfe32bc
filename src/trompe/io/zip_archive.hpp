#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "trompe/io/files.hpp"

struct zip;

namespace trompe {

/// A zip archive in memory. Threads may share one.
class ZipArchive {
 public:
  ZipArchive(SharedBytes bytes, std::string source);

  std::vector<std::string> list_names() const;
  /// The shortest name with this ending.
  std::optional<std::string> find_ending(std::string_view ending) const;
  std::optional<std::size_t> find_entry_size(const std::string& name) const;

  /// Part of an entry, in aligned memory. The entry's checksum is tested when the part is all of
  /// it.
  SharedBytes read(const std::string& name, std::size_t offset, std::size_t length) const;

 private:
  [[noreturn]] void fail(std::string_view cause) const;

  SharedBytes bytes_;
  std::string source_;
  std::shared_ptr<zip> archive_;
  mutable std::mutex mutex_;
};

/// The bytes of a zip archive with these files, given by their paths.
std::string encode_zip(const std::map<std::string, std::string>& files);

}  // namespace trompe
