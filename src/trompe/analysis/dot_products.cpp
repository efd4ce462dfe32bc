#include "trompe/analysis/dot_products.hpp"

#include <limits>

#include "trompe/analysis/feature_sweep.hpp"
#include "trompe/core/rounding.hpp"
#include "trompe/kernels/row_products.hpp"

namespace trompe {
namespace {

// A block's rows stay in the second cache while its columns pass, a tile at a time. More columns
// would save a little loading, but leave fewer blocks for the threads.
constexpr std::size_t kBlockRows = 128;
constexpr std::size_t kBlockColumns = 384;

/// Ranges of feature rows.
struct ProductBlock {
  std::size_t first_row;
  std::size_t end_row;
  std::size_t first_column;
  std::size_t end_column;
  /// Whether it is the one block that sums the moments of its rows, or of its columns.
  bool sums_rows;
  bool sums_columns;
};

std::vector<ProductBlock> plan_blocks(std::size_t count, std::size_t row_count,
                                      std::size_t first_column) {
  const bool is_square = first_column == 0;
  std::vector<ProductBlock> blocks;
  for (std::size_t row = 0; row < row_count; row += kBlockRows) {
    const std::size_t start = is_square ? row : first_column;
    for (std::size_t column = start; column < count; column += kBlockColumns) {
      blocks.push_back({row, std::min(row_count, row + kBlockRows), column,
                        std::min(count, column + kBlockColumns), column == start,
                        !is_square && row == 0});
    }
  }
  return blocks;
}

class BlockMultiplier {
 public:
  BlockMultiplier(const FeatureRows& features, const ProductBlock& block, std::size_t first_column,
                  Matrix products, Matrix moments)
      : block_(block),
        first_column_(first_column),
        products_(std::move(products)),
        moments_(std::move(moments)),
        column_slot_(round_up_to(block.end_row - block.first_row, kProductTileRows)),
        panel_(features, column_slot_ + kProductTileColumns) {}

  void add_step(std::size_t step) {
    panel_.start(step);
    for (std::size_t row = block_.first_row; row < block_.end_row; ++row) {
      load(row - block_.first_row, row, block_.sums_rows);
    }
    for (std::size_t first = block_.first_column; first < block_.end_column;
         first += kProductTileColumns) {
      const std::size_t end = std::min(block_.end_column, first + kProductTileColumns);
      // On the diagonal the columns are loaded already, as rows.
      const bool is_loaded = end <= block_.end_row;
      for (std::size_t column = first; column < end && !is_loaded; ++column) {
        load(column_slot_ + column - first, column, block_.sums_columns);
      }
      const std::size_t row_count = std::min(block_.end_row, end - 1) - block_.first_row;
      const double* columns = panel_.slot(is_loaded ? first - block_.first_row : column_slot_);
      add_row_products(
          {panel_.slot(0), row_count, columns, end - first, RowPanel::kStride, panel_.depth()},
          &products_(block_.first_row, first - first_column_), products_.extent(1));
    }
  }

 private:
  void load(std::size_t slot, std::size_t row, bool sums_moments) {
    panel_.prefetch(row + kProductTileColumns);
    const double* values = panel_.load(slot, row);
    if (sums_moments) {
      const auto [sum, squares] = centred_moments(values, 0, panel_.ones(), panel_.depth());
      moments_(row, 0) += sum;
      moments_(row, 1) += squares;
    }
  }

  const ProductBlock& block_;
  std::size_t first_column_;
  Matrix products_;
  Matrix moments_;
  std::size_t column_slot_;
  RowPanel panel_;
};

}  // namespace

DotProducts compute_dot_products(const FeatureRows& features, std::size_t row_count,
                                 std::size_t first_column, Progress& progress) {
  const std::vector<ProductBlock> blocks = plan_blocks(features.count, row_count, first_column);
  const FeatureSweep sweep(features, blocks.size());
  const Matrix products = sweep.make_partial_sums({row_count, features.count - first_column});
  const Matrix moments = sweep.make_partial_sums({features.count, 2});
  sweep.run(progress, [&](std::size_t job, std::size_t partition, std::size_t first_step,
                          std::size_t end_step) {
    BlockMultiplier multiplier(features, blocks[job], first_column, products.slice(partition),
                               moments.slice(partition));
    for (std::size_t step = first_step; step < end_step; ++step) {
      multiplier.add_step(step);
    }
  });
  const double rounding = std::numeric_limits<double>::epsilon() / 2;
  return {add_partial_sums(products), add_partial_sums(moments),
          rounding * static_cast<double>(sweep.get_max_sum_length())};
}

}  // namespace trompe
