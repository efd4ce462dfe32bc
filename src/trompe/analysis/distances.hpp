#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trompe/analysis/feature_rows.hpp"
#include "trompe/core/array.hpp"
#include "trompe/core/feature_map.hpp"
#include "trompe/core/progress.hpp"

namespace trompe {

/// Euclidean is plain, not squared. The others are 1 minus the cosine or Pearson's correlation.
enum class Metric { kEuclidean, kCosine, kCorrelation };
constexpr auto get_enum_names(Metric) {
  return std::array{"euclidean", "cosine", "correlation"};
}

inline constexpr Metric kAllMetrics[] = {Metric::kEuclidean, Metric::kCosine, Metric::kCorrelation};

Metric find_metric(std::string_view name);

/// What the distances need to know of one row, and what explains a NaN among them.
struct RowSummary {
  double mean = 0;
  /// The row's Euclidean length; not finite if some feature is not.
  double length = 0;
  /// Its length once the mean is taken off; exactly 0 for a constant row.
  double centred_length = 0;
};

/// All three metrics, since one pass over the features gives them all. Each holds to 1e-6 relative,
/// even between nearly equal rows, is exactly 0 between equal rows, and does not depend on the
/// number of threads. A distance that is undefined (the cosine to a row of zeros, the correlation
/// with a constant row, anything with a NaN) is NaN, unless the two rows are equal.
struct Distances {
  Matrix euclidean;
  Matrix cosine;
  Matrix correlation;
  std::vector<RowSummary> rows;
  std::vector<RowSummary> columns;

  const Matrix& operator[](Metric metric) const;
};

/// Between all pairs of entries along the first axis, each flattened.
Distances square_distances(const Tensor& rows, Progress& progress = get_silent_progress());
/// From each of `rows` to each of `columns`: rectangular and not symmetric.
Distances cross_distances(const Tensor& rows, const Tensor& columns,
                          Progress& progress = get_silent_progress());

/// The same over feature maps of one shape, which are never expanded whole.
Distances square_distances(std::span<const FeatureMap> rows,
                           Progress& progress = get_silent_progress());
Distances cross_distances(std::span<const FeatureMap> rows, std::span<const FeatureMap> columns,
                          Progress& progress = get_silent_progress());

struct DistanceRequest {
  /// For a cross matrix: the rows from this one on are its columns, and those before it its rows.
  std::optional<std::size_t> first_column;
  /// Leaves the other two matrices empty, to save their memory.
  std::optional<Metric> only;
};

/// The general form, for features that may be larger than memory.
Distances compute_distances(const FeatureRows& features, const DistanceRequest& request,
                            Progress& progress = get_silent_progress());

}  // namespace trompe
