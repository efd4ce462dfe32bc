#pragma once

#include <cstddef>

#include "trompe/analysis/dot_products.hpp"

namespace trompe {

/// Whether there are enough rows and zeros for `compute_sparse_dot_products` to be the faster. It
/// examines a fixed sample of the features, so the choice is repeatable.
bool is_sparse_product_faster(const FeatureRows& features, std::size_t row_count,
                              std::size_t first_column);

/// Float32 is twice as fast, and adds a `relative_error_bound`.
enum class ProductPrecision { kFloat, kDouble };

/// As `compute_dot_products`, but skips the zeros of each row, such as a ReLU's.
DotProducts compute_sparse_dot_products(const FeatureRows& features, std::size_t row_count,
                                        std::size_t first_column, ProductPrecision precision,
                                        Progress& progress);

}  // namespace trompe
