#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace trompe {

/// UTF-8 from UTF-8, or from UTF-16 with its byte-order mark. The mark is taken off.
std::string decode_text(std::string_view bytes, std::string_view source);

/// Changes only A to Z, whatever the locale.
std::string to_ascii_lowercase(std::string_view text);

/// Without the white space, breaking or not, at either end.
std::string_view trim_spaces(std::string_view text);

/// The start of some text from a file or server, fit to be quoted in a message.
std::string excerpt(std::string_view text, std::size_t max_bytes = 80);

inline bool is_ascii_digit(char character) {
  return character >= '0' && character <= '9';
}

}  // namespace trompe
