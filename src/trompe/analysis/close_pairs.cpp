#include "trompe/analysis/close_pairs.hpp"

#include <cmath>
#include <map>

#include "trompe/analysis/feature_sweep.hpp"
#include "trompe/kernels/row_products.hpp"

namespace trompe {
namespace {

// So many rows' steps fit in the second cache.
constexpr std::size_t kRowsInPairGroup = 128;

/// Consecutive pairs whose rows are loaded together.
struct PairGroup {
  std::size_t first_pair = 0;
  /// The slot of each row.
  std::map<std::size_t, std::size_t> slots;
  std::vector<RowPair> slot_pairs;

  std::size_t slot_for(std::size_t row) {
    return slots.try_emplace(row, slots.size()).first->second;
  }
};

std::vector<PairGroup> group_pairs(std::span<const RowPair> pairs) {
  std::vector<PairGroup> groups;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (groups.empty() || groups.back().slots.size() > kRowsInPairGroup) {
      groups.push_back({index});
    }
    PairGroup& group = groups.back();
    group.slot_pairs.push_back(
        {group.slot_for(pairs[index].first), group.slot_for(pairs[index].second)});
  }
  return groups;
}

}  // namespace

void refine_summaries(const FeatureRows& features, std::span<const std::size_t> rows,
                      std::span<RowSummary> summaries, Progress& progress) {
  // Far above what rounding leaves of a constant row, and far below one float's last bit.
  constexpr double kConstantFraction = 1e-14;
  const FeatureSweep sweep(features, rows.size());
  Matrix partial_sums = sweep.make_partial_sums({rows.size(), 2});
  sweep.run(progress, [&](std::size_t job, std::size_t partition, std::size_t first_step,
                          std::size_t end_step) {
    RowPanel panel(features, 1);
    for (std::size_t step = first_step; step < end_step; ++step) {
      panel.start(step);
      const auto [sum, squares] = centred_moments(
          panel.load(0, rows[job]), summaries[rows[job]].mean, panel.ones(), panel.depth());
      partial_sums(partition, job, 0) += sum;
      partial_sums(partition, job, 1) += squares;
    }
  });
  const Matrix moments = add_partial_sums(partial_sums);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    RowSummary& summary = summaries[rows[index]];
    const double shift = moments(index, 0) / features.represented_width();
    const double length = std::sqrt(std::max(0.0, moments(index, 1) - shift * moments(index, 0)));
    summary.mean += shift;
    summary.centred_length = length > kConstantFraction * summary.length ? length : 0;
  }
}

Matrix compute_distances_from_differences(const FeatureRows& features,
                                          std::span<const RowPair> pairs,
                                          std::span<const RowSummary> summaries,
                                          Progress& progress) {
  const std::vector<PairGroup> groups = group_pairs(pairs);
  const FeatureSweep sweep(features, groups.size());
  Matrix partial_sums = sweep.make_partial_sums({pairs.size(), std::size(kAllMetrics)});
  sweep.run(progress, [&](std::size_t job, std::size_t partition, std::size_t first_step,
                          std::size_t end_step) {
    const PairGroup& group = groups[job];
    RowPanel panel(features, group.slots.size());
    std::vector<ScaledRow> scaled(group.slots.size());
    for (std::size_t step = first_step; step < end_step; ++step) {
      panel.start(step);
      for (const auto& [row, slot] : group.slots) {
        const RowSummary& summary = summaries[row];
        scaled[slot] = {panel.load(slot, row), summary.mean, 1 / summary.length,
                        1 / summary.centred_length};
      }
      double* sums = &partial_sums(partition, group.first_pair, 0);
      for (const auto& [first, second] : group.slot_pairs) {
        for (const double sum :
             squared_differences(scaled[first], scaled[second], panel.ones(), panel.depth())) {
          *sums++ += sum;
        }
      }
    }
  });

  Matrix distances = add_partial_sums(partial_sums);
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const bool are_equal = distances(index, 0) == 0;
    distances(index, 0) = std::sqrt(distances(index, 0));
    for (const std::size_t metric : {1, 2}) {
      // Between unit vectors, half the squared distance is 1 minus the cosine.
      const double half = distances(index, metric) / 2;
      distances(index, metric) = are_equal ? 0 : (std::isfinite(half) ? half : NAN);
    }
  }
  return distances;
}

}  // namespace trompe
