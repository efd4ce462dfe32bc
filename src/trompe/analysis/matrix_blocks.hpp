#pragma once

#include <cstddef>

#include "trompe/core/array.hpp"

// Passes over a matrix of sums, which is too large for the cache.

namespace trompe {

/// Zeroed on all threads.
Matrix make_zeros(const Shape& shape);

/// Adds the first `column_count` columns of `block` to the rows of `totals`, which are `stride`
/// apart. `Element` is float or double.
template <typename Element>
void add_block(const Array<Element>& block, std::size_t column_count, double* totals,
               std::size_t stride);

enum class Triangle { kLower, kUpper };

/// Copies the `source` triangle of the matrix's leading square to the other.
void mirror_triangle(Matrix& matrix, Triangle source);

}  // namespace trompe
