#pragma once

#include <cstddef>
#include <span>

#include "trompe/analysis/distances.hpp"

// A distance from dot products is a small difference of large numbers when its rows are nearly
// equal or nearly constant. These are computed again here, from the differences themselves.

namespace trompe {

struct RowPair {
  std::size_t first;
  std::size_t second;
};

/// Corrects the mean and the centred length of the rows given.
void refine_summaries(const FeatureRows& features, std::span<const std::size_t> rows,
                      std::span<RowSummary> summaries, Progress& progress);

/// (pair, metric), in the order of `kAllMetrics`. Pairs that share rows should be neighbours.
Matrix compute_distances_from_differences(const FeatureRows& features,
                                          std::span<const RowPair> pairs,
                                          std::span<const RowSummary> summaries,
                                          Progress& progress);

}  // namespace trompe
