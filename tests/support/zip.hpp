#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace trompe {

inline std::string little_endian(std::uint64_t number, std::size_t byte_count) {
  return {reinterpret_cast<const char*>(&number), byte_count};
}

/// An uncompressed zip archive without checksums, as PyTorch writes when told to skip them.
inline std::string make_zip(const std::map<std::string, std::string>& entries) {
  std::string archive;
  std::string contents;
  for (const auto& [name, bytes] : entries) {
    const std::string metadata = little_endian(20, 2) + std::string(12, '\0') +
                                 little_endian(bytes.size(), 4) + little_endian(bytes.size(), 4) +
                                 little_endian(name.size(), 4);
    contents.append("PK\1\2").append(2, '\0').append(metadata).append(10, '\0');
    contents.append(little_endian(archive.size(), 4)).append(name);
    archive.append("PK\3\4").append(metadata).append(name).append(bytes);
  }
  const std::string count = little_endian(entries.size(), 2);
  return archive + contents + "PK\5\6" + std::string(4, '\0') + count + count +
         little_endian(contents.size(), 4) + little_endian(archive.size(), 6);
}

/// A checkpoint with this pickle, and the storages "0" to "3" of 64 bytes each.
inline std::string make_checkpoint(const std::string& pickle) {
  std::map<std::string, std::string> entries = {{"archive/data.pkl", pickle}};
  for (const char* key : {"0", "1", "2", "3"}) {
    entries[std::string("archive/data/") + key] = std::string(64, '\0');
  }
  return make_zip(entries);
}

}  // namespace trompe
