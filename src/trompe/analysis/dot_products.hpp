#pragma once

#include <cstddef>

#include "trompe/analysis/feature_rows.hpp"
#include "trompe/core/progress.hpp"

namespace trompe {

struct DotProducts {
  /// (row, column). Of a square one, only the part above the diagonal is filled.
  Matrix products;
  /// (feature row, 2): its sum, and its sum of squares.
  Matrix moments;
  /// Any of them may be wrong by this fraction of the product of its two rows' lengths.
  double error_bound = 0;
  /// A product may also be wrong by this fraction of itself. It is infinite if there is no bound.
  double relative_error_bound = 0;
};

/// Of the first `row_count` rows with those from `first_column` on, which is 0 for a square matrix
/// and `row_count` for a cross matrix.
DotProducts compute_dot_products(const FeatureRows& features, std::size_t row_count,
                                 std::size_t first_column, Progress& progress);

}  // namespace trompe
