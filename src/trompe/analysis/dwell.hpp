#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/record.hpp"

namespace trompe {

/// An interval of time with one percept.
struct PerceptPhase {
  double duration = 0;
  /// Neither percept was clear.
  bool is_mixed = false;
};

/// One unbroken viewing, in order. Its last phase is taken to be cut short by the end of the block.
struct PerceptBlock {
  std::string observer;
  std::vector<PerceptPhase> phases;
};

/// Statistics of the clear phases, excluding each block's last phase. What the data do not
/// define is NaN.
struct DwellStatistics {
  /// `kPooledObservers` for the pool.
  std::string observer;
  /// The number of phases.
  std::size_t n = 0;
  double mean = 0;
  /// The coefficient of variation: standard deviation over mean.
  double cv = 0;
  /// The maximum-likelihood gamma distribution, with its origin at 0.
  double gamma_shape = 0;
  double gamma_scale = 0;
  /// Pearson's correlation of each clear phase with the next one in its block, and its 95%
  /// interval.
  double lag1 = 0;
  double lag1_lo = 0;
  double lag1_hi = 0;
  /// The fraction of all time that was spent in mixed phases.
  double mixed_share = 0;
  TROMPE_FIELDS(observer, n, mean, cv, gamma_shape, gamma_scale, lag1, lag1_lo, lag1_hi,
                mixed_share)
};

inline constexpr const char* kPooledObservers = "pooled";

struct DwellAnalysis {
  /// In order of first appearance, and in the data's own unit of time.
  std::vector<DwellStatistics> observers;
  /// Of `relative_durations`.
  DwellStatistics pooled;
  /// Every clear phase, divided by its observer's mean.
  std::vector<double> relative_durations;
};

/// Throws if a duration is negative or not finite. A phase of no length is no phase: it is skipped.
DwellAnalysis analyse_dwell_times(std::span<const PerceptBlock> blocks);

/// A row for each observer, then one for the pool.
std::vector<DwellStatistics> make_dwell_rows(const DwellAnalysis& analysis);

/// The density of the gamma distribution that has this shape and a mean of 1.
double compute_unit_gamma_density(double shape, double relative_duration);
/// The largest gap between that distribution's cumulative probability and the durations'.
double compute_distance_from_gamma(std::vector<double> relative_durations, double shape);

}  // namespace trompe
