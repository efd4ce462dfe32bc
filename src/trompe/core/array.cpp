#include "trompe/core/array.hpp"

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"

namespace trompe {

std::size_t count_elements(const Shape& shape) {
  // Leaves room to multiply by any element's size.
  constexpr std::size_t kMaxElements = std::size_t{1} << 56;
  std::size_t count = 1;
  for (const std::size_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count) || count > kMaxElements) {
      throw InputError("The shape {} is too large to allocate. Check its source.",
                       describe_shape(shape));
    }
  }
  return count;
}

std::string describe_shape(const Shape& shape) {
  return shape.empty() ? "a single number" : join(shape, " × ");
}

}  // namespace trompe
