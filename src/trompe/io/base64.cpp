#include "trompe/io/base64.hpp"

#include <openssl/evp.h>
#include <zlib.h>

#include <vector>

#include "trompe/core/error.hpp"

namespace trompe {

std::string to_base64(const void* bytes, std::size_t size) {
  std::string text((size + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  static_cast<const unsigned char*>(bytes), static_cast<int>(size));
  return text;
}

std::string pack_as_text(std::span<const std::byte> bytes) {
  uLongf size = compressBound(bytes.size());
  std::vector<Bytef> compressed(size);
  if (compress2(compressed.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                bytes.size(), Z_BEST_SPEED) != Z_OK) {
    throw Error("zlib could not compress {} bytes.", bytes.size());
  }
  return to_base64(compressed.data(), size);
}

void unpack_text(std::string_view text, std::span<std::byte> destination) {
  std::vector<Bytef> compressed(text.size());
  const int compressed_size =
      EVP_DecodeBlock(compressed.data(), reinterpret_cast<const Bytef*>(text.data()),
                      static_cast<int>(text.size()));
  uLongf size = destination.size();
  if (compressed_size < 0 ||
      uncompress(reinterpret_cast<Bytef*>(destination.data()), &size, compressed.data(),
                 compressed_size) != Z_OK ||
      size != destination.size()) {
    throw InputError("Packed data is corrupt: it does not hold the expected {} bytes.",
                     destination.size());
  }
}

}  // namespace trompe
