#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/array.hpp"
#include "trompe/core/enum_names.hpp"
#include "trompe/core/progress.hpp"

// How alike two matrices of distances between the same stimuli are. Matrices are square and
// symmetric, and their diagonal is ignored. A comparison excludes pairs that are NaN in it.
// Where the data do not define a result, as for a constant matrix, it is NaN.

namespace trompe {

enum class Similarity {
  kPearson,
  kSpearman,
  kKendallTauA,
  kCosine,
  /// Linear CKA of the features, which is exact when the distances are plain Euclidean ones.
  kLinearCka,
};
constexpr auto get_enum_names(Similarity) {
  return std::array{"pearson", "spearman", "tau-a", "cosine", "cka"};
}

inline constexpr Similarity kAllSimilarities[] = {Similarity::kPearson, Similarity::kSpearman,
                                                  Similarity::kKendallTauA, Similarity::kCosine,
                                                  Similarity::kLinearCka};

Similarity find_similarity(std::string_view name);

/// With a `control`, such as the distances between pixels, this is the partial measure:
/// (s12 - s1c s2c) / sqrt((1 - s1c²) (1 - s2c²)).
double compare_matrices(const Matrix& first, const Matrix& second, Similarity measure,
                        const std::optional<Matrix>& control = std::nullopt);

struct ComparisonOptions {
  Similarity measure = Similarity::kSpearman;
  std::optional<Matrix> control;
  /// 0 skips the test or the interval, which is then NaN.
  std::size_t permutations = 1000;
  std::size_t bootstraps = 1000;
  std::uint64_t seed = 0;
};

struct Comparison {
  double value = 0;
  /// The 95% percentile interval from resampling stimuli. A stimulus is never paired with its own
  /// copy.
  Interval interval;
  /// One-sided: how often shuffling the stimuli of `first` does as well.
  double p_value = 0;
  /// How many pairs of stimuli were compared.
  std::size_t pair_count = 0;
};

Comparison test_comparison(const Matrix& first, const Matrix& second,
                           const ComparisonOptions& options,
                           Progress& progress = get_silent_progress());

/// The same for the mean, over participants, of the comparison with each: what a noise ceiling
/// bounds. Participants whose own matrix is constant are excluded.
Comparison test_comparison(const Matrix& first, std::span<const Matrix> participants,
                           const ComparisonOptions& options,
                           Progress& progress = get_silent_progress());

/// The best that any one matrix could do against these participants, on average. `high` compares
/// each with the pool of all, and `low` with the pool of the others. NaN for fewer than two.
Interval compute_noise_ceiling(std::span<const Matrix> participants, Similarity measure,
                               const std::optional<Matrix>& control = std::nullopt);

/// |r_i - r_j|: a participant's matrix from one response for each stimulus.
Matrix compute_absolute_differences(std::span<const double> responses);

}  // namespace trompe
