#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace trompe {

std::string to_base64(const void* bytes, std::size_t size);

/// Binary data as text for a JSON document: compressed with zlib, and then in base64.
std::string pack_as_text(std::span<const std::byte> bytes);

/// The inverse. Throws `InputError` unless `text` fills `destination` exactly.
void unpack_text(std::string_view text, std::span<std::byte> destination);

}  // namespace trompe
