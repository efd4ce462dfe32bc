#include "trompe/io/zip_archive.hpp"

#include <zip.h>

#include <algorithm>
#include <cstdio>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/core/memory.hpp"
#include "trompe/io/text.hpp"

namespace trompe {

ZipArchive::ZipArchive(SharedBytes bytes, std::string source)
    : bytes_(std::move(bytes)), source_(std::move(source)) {
  zip_source_t* buffer = zip_source_buffer_create(bytes_.start.get(), bytes_.size, 0, nullptr);
  zip_t* archive = zip_open_from_source(buffer, ZIP_RDONLY, nullptr);
  if (archive == nullptr) {
    zip_source_free(buffer);
    fail("its central directory is invalid");
  }
  archive_.reset(archive, zip_discard);
}

std::vector<std::string> ZipArchive::list_names() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
    if (const char* name = zip_get_name(archive_.get(), index, 0)) {
      names.emplace_back(name);
    }
  }
  return names;
}

std::optional<std::string> ZipArchive::find_ending(std::string_view ending) const {
  std::optional<std::string> found;
  for (const std::string& name : list_names()) {
    if (name.ends_with(ending) && (!found || name.size() < found->size())) {
      found = name;
    }
  }
  return found;
}

std::optional<std::size_t> ZipArchive::find_entry_size(const std::string& name) const {
  // Deflate can do no better, so a larger claim must not be given memory.
  constexpr std::size_t kMaxCompressionRatio = 1032;
  const std::scoped_lock lock(mutex_);
  zip_stat_t status;
  if (zip_stat(archive_.get(), name.c_str(), 0, &status) != 0) {
    return std::nullopt;
  }
  if (status.size > bytes_.size * (status.comp_method == ZIP_CM_STORE ? 1 : kMaxCompressionRatio)) {
    fail(std::format("'{}' claims more bytes than the file can hold", excerpt(name)));
  }
  return status.size;
}

SharedBytes ZipArchive::read(const std::string& name, std::size_t offset,
                             std::size_t length) const {
  const std::scoped_lock lock(mutex_);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(archive_.get(), name.c_str(), 0), zip_fclose);
  zip_stat_t status;
  if (!file || zip_stat(archive_.get(), name.c_str(), 0, &status) != 0) {
    fail(zip_strerror(archive_.get()));
  }
  const auto require_read = [&](char* destination, std::size_t count, std::size_t expected) {
    if (count > 0 &&
        zip_fread(file.get(), destination, count) != static_cast<zip_int64_t>(expected)) {
      fail(std::format("'{}' does not match its size or checksum", excerpt(name)));
    }
  };
  // A compressed entry can only be read from its start.
  const bool seeks = offset > 0 && status.comp_method == ZIP_CM_STORE;
  if (seeks && zip_fseek(file.get(), static_cast<zip_int64_t>(offset), SEEK_SET) != 0) {
    fail(zip_file_strerror(file.get()));
  }
  const std::size_t lead = seeks ? 0 : offset;
  const SharedBytes bytes = {std::static_pointer_cast<char>(allocate_bytes(lead + length)),
                             lead + length};
  require_read(bytes.start.get(), bytes.size, bytes.size);
  // libzip tests the checksum on reading past the end. PyTorch can be told to leave it at 0.
  if (char beyond = 0; length == status.size && status.crc != 0) {
    require_read(&beyond, 1, 0);
  }
  return bytes.part(lead, length);
}

void ZipArchive::fail(std::string_view cause) const {
  throw InputError("'{}' is corrupt or truncated: {}. Download or save it again.", source_, cause);
}

std::string encode_zip(const std::map<std::string, std::string>& files) {
  const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> buffer(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  zip_t* archive = zip_open_from_source(buffer.get(), ZIP_TRUNCATE, nullptr);
  if (archive == nullptr) {
    throw Error("Cannot create a zip archive.");
  }
  // Closing the archive releases one reference to the buffer.
  zip_source_keep(buffer.get());
  const auto require_success = [&](bool is_successful) {
    if (!is_successful) {
      const std::string cause = zip_strerror(archive);
      zip_discard(archive);
      throw Error("Cannot write a zip archive: {}.", cause);
    }
  };
  for (const auto& [name, content] : files) {
    zip_source_t* source = zip_source_buffer(archive, content.data(), content.size(), 0);
    require_success(zip_file_add(archive, name.c_str(), source, ZIP_FL_ENC_UTF_8) >= 0);
  }
  require_success(zip_close(archive) == 0);

  zip_stat_t status;
  zip_source_stat(buffer.get(), &status);
  std::string bytes(status.size, '\0');
  zip_source_open(buffer.get());
  bytes.resize(std::max<zip_int64_t>(0, zip_source_read(buffer.get(), bytes.data(), bytes.size())));
  zip_source_close(buffer.get());
  return bytes;
}

}  // namespace trompe
