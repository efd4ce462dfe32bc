#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace trompe {

/// The number that the entire text spells, in any locale; nothing if it spells none that fits.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return number;
}

}  // namespace trompe
