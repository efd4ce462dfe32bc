#include "trompe/analysis/sparse_dot_products.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <ranges>
#include <vector>

#include "trompe/analysis/feature_sweep.hpp"
#include "trompe/analysis/matrix_blocks.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/rounding.hpp"
#include "trompe/kernels/row_products.hpp"
#include "trompe/kernels/sparse_products.hpp"

namespace trompe {
namespace {

// One task's sums stay in the second-level cache while the stage's panels pass.
constexpr std::size_t kSparseTaskRows = 288;
constexpr std::size_t kFeaturesBetweenReleases = std::size_t{64} << 20;

// A stage's sums are added in `Element`, and only then to the totals, which are outside the cache.
constexpr std::size_t kStepsPerStage = 2;
constexpr std::size_t kStageFeatures = kStepsPerStage * kStepFeatures;

/// One stage's features of as many rows as a panel has columns.
template <typename Element>
class PackedStrip {
 public:
  PackedStrip(std::size_t first_row, std::size_t end_row)
      : first_row(first_row),
        end_row(end_row),
        transposed_({kStageFeatures / shape_.features + 1, shape_.features, shape_.columns}),
        values_(transposed_.shape()),
        offsets_(transposed_.shape()),
        starts_({transposed_.extent(0), shape_.columns + 1}) {}

  void pack(const FeatureRows& features, std::size_t stage, Matrix& moments) {
    // So many rows fill whole cache lines of the transposed panels.
    constexpr std::size_t kGroupRows = 16;
    RowPanel rows(features, kGroupRows);
    const std::size_t end_step =
        std::min((stage + 1) * kStepsPerStage, divide_rounding_up(features.width, kStepFeatures));
    panel_count = 0;
    for (std::size_t step = stage * kStepsPerStage; step < end_step; ++step) {
      rows.start(step);
      const std::size_t added_count = divide_rounding_up(rows.depth(), shape_.features);
      std::fill(&transposed_(panel_count, 0, 0), &transposed_(panel_count + added_count, 0, 0), 0);
      for (std::size_t first = first_row; first < end_row; first += kGroupRows) {
        pack_group(rows, first, std::min(kGroupRows, end_row - first), moments);
      }
      panel_count += added_count;
    }
  }

  SparsePanel<Element> get_panel(std::size_t panel) {
    return {&transposed_(panel, 0, 0), &values_(panel, 0, 0), &offsets_(panel, 0, 0),
            &starts_(panel, 0)};
  }

  std::size_t first_row;
  std::size_t end_row;
  std::size_t panel_count = 0;
  /// Over all stages so far: the most nonzero values of a row in a panel, and the signs.
  std::size_t max_term_count = 0;
  bool has_negative_value = false;

 private:
  void pack_group(RowPanel& rows, std::size_t first, std::size_t count, Matrix& moments) {
    for (std::size_t row = first; row < first + count; ++row) {
      rows.prefetch(row + 2);
      const double* values = rows.load(row - first, row);
      const auto [sum, squares] = centred_moments(values, 0, rows.ones(), rows.depth());
      moments(row, 0) += sum;
      moments(row, 1) += squares;
    }
    for (std::size_t feature = 0; feature < rows.depth(); feature += shape_.features) {
      const SparsePanel<Element> panel = get_panel(panel_count + feature / shape_.features);
      const DenseRows group = {rows.slot(0) + feature, RowPanel::kStride, count,
                               std::min(shape_.features, rows.depth() - feature)};
      has_negative_value |= kernels_->pack_rows(group, first - first_row, panel);
      for (std::size_t slot = first - first_row; slot < first - first_row + count; ++slot) {
        max_term_count =
            std::max<std::size_t>(max_term_count, panel.starts[slot + 1] - panel.starts[slot]);
      }
    }
  }

  const SparseKernels<Element>* kernels_ = &get_sparse_kernels<Element>();
  SparsePanelShape shape_ = kernels_->shape;
  /// These have a spare panel, which the last one prefetches.
  Array<Element> transposed_;
  Array<Element> values_;
  Array<std::uint16_t> offsets_;
  Array<std::uint16_t> starts_;
};

template <typename Element>
struct SparseTask {
  std::span<PackedStrip<Element>> rows;
  PackedStrip<Element>* columns;
};

template <typename Element>
void multiply_strips(const SparseTask<Element>& task, std::size_t first_column, Matrix& products) {
  const SparseKernels<Element>& kernels = get_sparse_kernels<Element>();
  const std::size_t first_row = task.rows.front().first_row;
  Array<Element> sums({task.rows.back().end_row - first_row, kernels.shape.columns});
  for (std::size_t panel = 0; panel < task.columns->panel_count; ++panel) {
    for (PackedStrip<Element>& strip : task.rows) {
      const std::size_t row = strip.first_row - first_row;
      kernels.add_products({.rows = strip.get_panel(panel),
                            .row_count = strip.end_row - strip.first_row,
                            .columns = task.columns->get_panel(panel).transposed,
                            .prefetched = task.columns->get_panel(panel + 1).transposed +
                                          row * SparseProduct<Element>::kPrefetchedPerRow,
                            .sums = &sums(row, 0),
                            .replaces_sums = panel == 0});
    }
  }
  add_block(sums, task.columns->end_row - task.columns->first_row,
            &products(first_row, task.columns->first_row - first_column), products.extent(1));
}

/// Whether float32 has the range for these rows. NaN and infinity count as outside it.
bool is_in_float_range(const Matrix& moments) {
  return std::ranges::all_of(std::views::iota(0UZ, moments.extent(0)), [&](std::size_t row) {
    return moments(row, 1) == 0 || (moments(row, 1) > 1e-20 && moments(row, 1) < 1e30);
  });
}

/// A product passes through the sum of its panel and of its stage, and its factors are rounded.
double bound_float_error(std::span<const PackedStrip<float>> strips, std::size_t panel_count,
                         const Matrix& moments) {
  if (std::ranges::any_of(strips, &PackedStrip<float>::has_negative_value) ||
      !is_in_float_range(moments)) {
    return std::numeric_limits<double>::infinity();
  }
  const std::size_t term_count =
      std::ranges::max(strips | std::views::transform(&PackedStrip<float>::max_term_count));
  return std::numeric_limits<float>::epsilon() / 2 *
         static_cast<double>(term_count + panel_count + 2);
}

template <typename Element>
DotProducts multiply_sparse_rows(const FeatureRows& features, std::size_t row_count,
                                 std::size_t first_column, Progress& progress) {
  const SparsePanelShape shape = get_sparse_kernels<Element>().shape;
  std::vector<PackedStrip<Element>> strips;
  const auto add_strips = [&](std::size_t first, std::size_t end) {
    // The partial strip comes first, where in a square matrix it meets the fewest rows.
    while (first < end) {
      const std::size_t count = (end - first - 1) % shape.columns + 1;
      strips.emplace_back(first, first + count);
      first += count;
    }
  };
  add_strips(0, row_count);
  const std::size_t row_strip_count = strips.size();
  add_strips(row_count, features.count);

  std::vector<SparseTask<Element>> tasks;
  const std::size_t strips_per_task = kSparseTaskRows / shape.columns;
  for (std::size_t first = 0; first < row_strip_count; first += strips_per_task) {
    for (std::size_t column = first_column == 0 ? first : row_strip_count; column < strips.size();
         ++column) {
      const std::size_t end = std::min({first + strips_per_task, row_strip_count, column + 1});
      tasks.push_back({std::span(strips).subspan(first, end - first), &strips[column]});
    }
  }

  const std::size_t stage_count = divide_rounding_up(features.width, kStageFeatures);
  const std::size_t stages_per_release =
      kFeaturesBetweenReleases / kStageFeatures / features.count + 1;
  DotProducts result = {make_zeros({row_count, features.count - first_column}),
                        Matrix::filled({features.count, 2}, 0),
                        std::numeric_limits<double>::epsilon() / 2 *
                            static_cast<double>(kStageFeatures + stage_count)};
  Task task(progress, "Computing distances", stage_count * tasks.size());
  for (std::size_t stage = 0; stage < stage_count; ++stage) {
    parallel_for(strips.size(),
                 [&](std::size_t strip) { strips[strip].pack(features, stage, result.moments); });
    parallel_for(tasks.size(), [&](std::size_t index) {
      multiply_strips(tasks[index], first_column, result.products);
      task.advance();
    });
    if ((stage + 1) % stages_per_release == 0) {
      features.release();
    }
  }
  if constexpr (std::is_same_v<Element, float>) {
    const std::size_t panel_count =
        divide_rounding_up(std::min(kStageFeatures, features.width), shape.features);
    result.relative_error_bound = bound_float_error(strips, panel_count, result.moments);
  }
  return result;
}

}  // namespace

bool is_sparse_product_faster(const FeatureRows& features, std::size_t row_count,
                              std::size_t first_column) {
  constexpr std::size_t kMinRows = 256;
  constexpr std::size_t kSampleCount = 64;
  constexpr double kMaxDensity = 0.6;
  if (std::min(row_count, features.count - first_column) < kMinRows ||
      features.width < kStepFeatures) {
    return false;
  }
  std::vector<double> values(kStepFeatures);
  std::size_t zero_count = 0;
  for (std::size_t sample = 0; sample < kSampleCount; ++sample) {
    features.load(sample * row_count / kSampleCount,
                  sample * (features.width - kStepFeatures) / kSampleCount, values);
    zero_count += std::ranges::count(values, 0.0);
  }
  return static_cast<double>(zero_count) > (1 - kMaxDensity) * kSampleCount * kStepFeatures;
}

DotProducts compute_sparse_dot_products(const FeatureRows& features, std::size_t row_count,
                                        std::size_t first_column, ProductPrecision precision,
                                        Progress& progress) {
  const auto multiply = precision == ProductPrecision::kFloat ? multiply_sparse_rows<float>
                                                              : multiply_sparse_rows<double>;
  return multiply(features, row_count, first_column, progress);
}

}  // namespace trompe
