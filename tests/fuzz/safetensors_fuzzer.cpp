#include "support/zip.hpp"
#include "weights.hpp"

// An input that starts with a brace is a header, a newline and the numbers. It gets the right
// length put before it, which most changes to a whole file would spoil.
void fuzz(std::string_view bytes) {
  const std::size_t newline = bytes.find('\n');
  if (bytes.starts_with('{') && newline != std::string_view::npos) {
    read_all_weights(trompe::little_endian(newline + 1, 8).append(bytes));
  } else {
    read_all_weights(bytes);
  }
}
