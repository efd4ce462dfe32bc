#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string_view>

#include "trompe/core/array.hpp"
#include "trompe/io/files.hpp"

namespace trompe {

static_assert(std::endian::native == std::endian::little);

enum class NumberKind { kFloat, kBrainFloat, kSigned, kUnsigned };

struct NumberType {
  NumberKind kind = NumberKind::kFloat;
  /// 2, 4 or 8 for a float; 2 for a brain float; 1, 2, 4 or 8 for an integer.
  std::size_t bytes = 4;
  bool is_big_endian = false;
};

/// An array as some file holds it. NumPy, safetensors and PyTorch all come down to this.
struct StoredArray {
  NumberType type;
  Shape shape;
  /// In elements, for each axis.
  Shape strides;

  /// How many bytes lie from the first element to the end of the last. Throws on overflow.
  std::size_t byte_span() const;

  /// As row-major float or double: a view of `bytes` where they are that already, or else a copy.
  /// There must be `byte_span()` of them.
  template <typename Element>
  Array<Element> read(const SharedBytes& bytes) const;

  /// Some consecutive elements, from the one that is `first` in row-major order.
  template <typename Element>
  void read_range(const SharedBytes& bytes, std::size_t first,
                  std::span<Element> destination) const;

  /// Whether `read` would give a view.
  template <typename Element>
  bool is_viewable(const SharedBytes& bytes) const;
};

Shape compute_row_major_strides(const Shape& shape);

/// `bytes` must hold at least one such number.
template <typename Number>
Number read_little_endian(std::string_view bytes) {
  std::array<char, sizeof(Number)> buffer = {};
  bytes.copy(buffer.data(), buffer.size());
  return std::bit_cast<Number>(buffer);
}

}  // namespace trompe
