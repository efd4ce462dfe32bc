#include "trompe/core/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace trompe {

std::string fold_case(std::string_view text) {
  // The importer calls this for most cells, which are nearly always ASCII.
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
    std::string folded(text);
    for (char& character : folded) {
      character = character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a')
                                                       : character;
    }
    return folded;
  }
  constexpr auto kOptions = static_cast<utf8proc_option_t>(
      UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  utf8proc_uint8_t* output = nullptr;
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                   std::ssize(text), &output, kOptions);
  const std::unique_ptr<void, void (*)(void*)> owner(output, std::free);
  return length < 0 ? std::string(text) : std::string(output, output + length);
}

}  // namespace trompe
