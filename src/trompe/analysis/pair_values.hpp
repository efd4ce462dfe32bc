#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "trompe/analysis/comparison.hpp"

// Resampling repeats a comparison thousands of times. So a matrix is sorted once, into levels, and
// a bootstrap sample is a weight for each pair: neither a shuffle nor a sample needs another sort.

namespace trompe {

/// The upper triangle of a matrix, row by row.
struct PairValues {
  PairValues() = default;
  /// Only measures of ranks need levels.
  PairValues(const Matrix& matrix, Similarity measure);

  std::size_t stimulus_count = 0;
  std::vector<double> values;
  /// For each value, how many distinct ones are smaller.
  std::vector<std::uint32_t> levels;
  std::size_t level_count = 0;
};

/// For each pair, where its value comes from when the stimuli are taken in this order.
std::vector<std::uint32_t> reorder_pairs(std::span<const std::size_t> order);

struct PairWeights {
  /// How often each stimulus was drawn.
  std::vector<double> stimuli;
  /// The product of those for each pair, or 0 if it is missing.
  std::vector<double> pairs;
};

/// A vector of unit length, such that the measure between two matrices is the dot product of
/// theirs; all NaN if it is not defined. For tau-a, which is no dot product, it is Spearman's.
/// It has an entry for each pair and then, for CKA, one for each stimulus.
std::vector<double> compute_unit_vector(const PairValues& matrix, const PairWeights& weights,
                                        Similarity measure);

/// A participant's pairs on the scale on which the mean over participants fits them best; NaN where
/// missing.
std::vector<double> scale_for_pooling(const Matrix& participant, Similarity measure);

double compute_kendall_tau_a(const PairValues& first, const PairValues& second,
                             const PairWeights& weights);

/// Calls `visit(pair, row, column)` over the upper triangle.
template <typename Visit>
void for_each_pair(std::size_t stimulus_count, const Visit& visit) {
  std::size_t pair = 0;
  for (std::size_t row = 0; row < stimulus_count; ++row) {
    for (std::size_t column = row + 1; column < stimulus_count; ++column) {
      visit(pair++, row, column);
    }
  }
}

}  // namespace trompe
