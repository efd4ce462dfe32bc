#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "trompe/io/stored_array.hpp"

namespace trompe {

struct NpyHeader {
  StoredArray array;
  std::size_t data_offset = 0;
};

/// Throws unless `bytes` are a complete NumPy file of real numbers.
NpyHeader parse_npy_header(std::string_view bytes, std::string_view source);

/// All that comes before row-major floats of `element_bytes` each.
std::string encode_npy_header(const Shape& shape, std::size_t element_bytes);

}  // namespace trompe
