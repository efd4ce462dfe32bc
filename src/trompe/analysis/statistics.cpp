#include "trompe/analysis/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>

#include "trompe/core/error.hpp"
#include "trompe/core/validation.hpp"

namespace trompe {
namespace {

bool contains_nan(std::span<const double> values) {
  return std::ranges::any_of(values, [](double value) { return std::isnan(value); });
}

bool is_constant(std::span<const double> values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

std::vector<double> sort_ascending(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return sorted;
}

// The chance that a random interleaving of two samples opens a gap of `gap` / (rows × columns).
// Each cell of the lattice holds the fraction of the paths to it that have done so.
double compute_exact_gap_probability(std::int64_t rows, std::int64_t columns, std::int64_t gap) {
  std::vector<double> fractions(columns + 1);
  for (std::int64_t row = 0; row <= rows; ++row) {
    for (std::int64_t column = 0; column <= columns; ++column) {
      if (std::abs(row * columns - column * rows) >= gap) {
        fractions[column] = 1;
      } else if (column > 0) {
        fractions[column] =
            (fractions[column] * row + fractions[column - 1] * column) / (row + column);
      }
    }
  }
  return fractions.back();
}

// The upper tail of Kolmogorov's distribution, which Boost has only from 1.75.
double compute_kolmogorov_tail(double statistic) {
  // Below this the tail is 1 to twelve digits, and the series converges slowly.
  constexpr double kMinStatistic = 0.2;
  constexpr int kTerms = 30;
  if (statistic < kMinStatistic) {
    return 1;
  }
  double tail = 0;
  for (int term = kTerms; term > 0; --term) {
    tail = 2 * std::exp(-2 * std::pow(term * statistic, 2)) - tail;
  }
  return tail;
}

}  // namespace

double mean(std::span<const double> values) {
  return values.empty() ? NAN : std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double compute_standard_deviation(std::span<const double> values) {
  if (values.size() < 2) {
    return NAN;
  }
  // The mean of equal values can be off by rounding.
  const double centre = is_constant(values) ? values[0] : mean(values);
  double squares = 0;
  for (const double value : values) {
    squares += (value - centre) * (value - centre);
  }
  return std::sqrt(squares / (values.size() - 1));
}

double compute_standard_error(std::span<const double> values) {
  return compute_standard_deviation(values) / std::sqrt(values.size());
}

double quantile(std::span<const double> values, double probability) {
  require_in_range("probability", probability, 0, 1);
  if (values.empty() || contains_nan(values)) {
    return NAN;
  }
  const std::vector<double> sorted = sort_ascending(values);
  const double position = probability * (sorted.size() - 1);
  const double below = sorted[static_cast<std::size_t>(std::floor(position))];
  const double above = sorted[static_cast<std::size_t>(std::ceil(position))];
  if (below == above || std::isinf(below)) {
    return below;
  }
  return below + (above - below) * (position - std::floor(position));
}

double median(std::span<const double> values) {
  return quantile(values, 0.5);
}

Interval compute_percentile_interval(std::span<const double> values, double confidence) {
  return {quantile(values, (1 - confidence) / 2), quantile(values, (1 + confidence) / 2)};
}

Interval compute_t_interval(std::span<const double> values) {
  if (values.size() < 2) {
    return {NAN, NAN};
  }
  const boost::math::students_t student(values.size() - 1);
  const double half_width =
      boost::math::quantile(student, (1 + kConfidence) / 2) * compute_standard_error(values);
  return {mean(values) - half_width, mean(values) + half_width};
}

Interval compute_wilson_interval(double count, double total) {
  const double z = boost::math::quantile(boost::math::normal(), 0.975);
  const double centre = (count + z * z / 2) / (total + z * z);
  const double half_width =
      z * std::sqrt(count * (total - count) / total + z * z / 4) / (total + z * z);
  return {std::max(centre - half_width, 0.0), std::min(centre + half_width, 1.0)};
}

std::vector<double> compute_average_ranks(std::span<const double> values) {
  std::vector<double> ranks(values.size(), NAN);
  if (contains_nan(values)) {
    return ranks;
  }
  const std::vector<double> sorted = sort_ascending(values);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto ties = std::ranges::equal_range(sorted, values[index]);
    ranks[index] = (ties.begin() - sorted.begin()) + (ties.size() + 1) / 2.0;
  }
  return ranks;
}

double correlation(std::span<const double> first, std::span<const double> second) {
  if (first.size() != second.size()) {
    throw InputError("Cannot correlate {} values with {}. Give lists of equal length.",
                     first.size(), second.size());
  }
  if (is_constant(first) || is_constant(second)) {
    return NAN;
  }
  const double first_mean = mean(first);
  const double second_mean = mean(second);
  double products = 0;
  double first_squares = 0;
  double second_squares = 0;
  for (std::size_t index = 0; index < first.size(); ++index) {
    const double first_offset = first[index] - first_mean;
    const double second_offset = second[index] - second_mean;
    products += first_offset * second_offset;
    first_squares += first_offset * first_offset;
    second_squares += second_offset * second_offset;
  }
  return std::clamp(products / std::sqrt(first_squares * second_squares), -1.0, 1.0);
}

double compute_rank_correlation(std::span<const double> first, std::span<const double> second) {
  return correlation(compute_average_ranks(first), compute_average_ranks(second));
}

Interval compute_correlation_interval(double coefficient, double pair_count) {
  if (pair_count <= 3) {
    return {NAN, NAN};
  }
  const double half_width = boost::math::quantile(boost::math::normal(), (1 + kConfidence) / 2) /
                            std::sqrt(pair_count - 3);
  return {std::tanh(std::atanh(coefficient) - half_width),
          std::tanh(std::atanh(coefficient) + half_width)};
}

TwoSampleTest run_kolmogorov_smirnov_test(std::span<const double> first,
                                          std::span<const double> second) {
  constexpr std::int64_t kMaxExactSample = 10'000;
  if (first.empty() || second.empty() || contains_nan(first) || contains_nan(second)) {
    return {NAN, NAN};
  }
  const std::vector<double> first_sorted = sort_ascending(first);
  const std::vector<double> second_sorted = sort_ascending(second);
  const std::int64_t rows = std::ssize(first);
  const std::int64_t columns = std::ssize(second);
  std::int64_t gap = 0;
  for (std::int64_t row = 0, column = 0; row < rows && column < columns;) {
    const double value = std::min(first_sorted[row], second_sorted[column]);
    while (row < rows && first_sorted[row] == value) {
      ++row;
    }
    while (column < columns && second_sorted[column] == value) {
      ++column;
    }
    gap = std::max(gap, std::abs(row * columns - column * rows));
  }
  const double distance = static_cast<double>(gap) / (rows * columns);
  if (gap == 0) {
    return {distance, 1};
  }
  if (std::max(rows, columns) <= kMaxExactSample) {
    return {distance, compute_exact_gap_probability(rows, columns, gap)};
  }
  const double effective_count = static_cast<double>(rows * columns) / (rows + columns);
  return {distance, compute_kolmogorov_tail(distance * std::sqrt(effective_count))};
}

}  // namespace trompe
