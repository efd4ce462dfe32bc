#include "trompe/analysis/matrix_blocks.hpp"

#include <Eigen/Core>
#include <algorithm>

#include "trompe/core/parallel.hpp"

namespace trompe {

Matrix make_zeros(const Shape& shape) {
  constexpr std::size_t kZeroedPerTask = std::size_t{1} << 17;
  Matrix zeros(shape);
  parallel_for_chunks(zeros.size(), kZeroedPerTask, [&](std::size_t begin, std::size_t end) {
    std::fill(zeros.data() + begin, zeros.data() + end, 0);
  });
  return zeros;
}

template <typename Element>
void add_block(const Array<Element>& block, std::size_t column_count, double* totals,
               std::size_t stride) {
  constexpr std::size_t kLineDoubles = 8;
  constexpr std::size_t kRowsAhead = 4;
  const auto width = static_cast<Eigen::Index>(column_count);
  for (std::size_t row = 0; row < block.extent(0); ++row) {
    const double* ahead = totals + std::min(row + kRowsAhead, block.extent(0) - 1) * stride;
    for (std::size_t column = 0; column < column_count; column += kLineDoubles) {
      __builtin_prefetch(ahead + column);
    }
    Eigen::ArrayXd::Map(totals + row * stride, width) +=
        Eigen::ArrayX<Element>::Map(&block(row, 0), width).template cast<double>();
  }
}

template void add_block(const Tensor&, std::size_t, double*, std::size_t);
template void add_block(const Matrix&, std::size_t, double*, std::size_t);

void mirror_triangle(Matrix& matrix, Triangle source) {
  // A band of so many rows stays within the cache, whether it is read or written by columns.
  constexpr std::size_t kMirroredRows = 32;
  const std::size_t size = matrix.extent(1);
  double* values = matrix.data();
  parallel_for_chunks(size, kMirroredRows, [=](std::size_t begin, std::size_t end) {
    for (std::size_t column = 0; column < end; ++column) {
      for (std::size_t row = std::max(begin, column + 1); row < end; ++row) {
        double& lower = values[row * size + column];
        double& upper = values[column * size + row];
        if (source == Triangle::kLower) {
          upper = lower;
        } else {
          lower = upper;
        }
      }
    }
  });
}

}  // namespace trompe
