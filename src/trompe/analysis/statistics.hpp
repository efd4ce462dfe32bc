#pragma once

#include <span>
#include <vector>

// Descriptive statistics and tests. Where the data do not define one (too few values, or no
// variation), it is NaN, which tables and JSON show as a missing value.

namespace trompe {

inline constexpr double kConfidence = 0.95;

struct Interval {
  double low = 0;
  double high = 0;
};

double mean(std::span<const double> values);
/// With n - 1 in the denominator.
double compute_standard_deviation(std::span<const double> values);
double compute_standard_error(std::span<const double> values);

/// Interpolates linearly between order statistics, as NumPy and R do by default.
double quantile(std::span<const double> values, double probability);
double median(std::span<const double> values);

/// The central fraction of the values, as for a percentile bootstrap.
Interval compute_percentile_interval(std::span<const double> values,
                                     double confidence = kConfidence);
/// Student's 95% interval for the mean.
Interval compute_t_interval(std::span<const double> values);

/// Wilson's 95% interval for a proportion.
Interval compute_wilson_interval(double count, double total);

/// Ranks from 1; ties share their mean rank.
std::vector<double> compute_average_ranks(std::span<const double> values);

/// Pearson's. The lists are equally long.
double correlation(std::span<const double> first, std::span<const double> second);
/// Spearman's.
double compute_rank_correlation(std::span<const double> first, std::span<const double> second);
/// Fisher's 95% interval for a correlation of `pair_count` independent pairs.
Interval compute_correlation_interval(double coefficient, double pair_count);

struct TwoSampleTest {
  /// The largest gap between the two empirical distribution functions.
  double distance = 0;
  double p_value = 0;
};

/// The two-sided Kolmogorov-Smirnov test. The p-value is exact for samples of up to 10,000 values
/// and asymptotic above; ties make it conservative.
TwoSampleTest run_kolmogorov_smirnov_test(std::span<const double> first,
                                          std::span<const double> second);

}  // namespace trompe
