#include "trompe/analysis/bias_scores.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "trompe/analysis/statistics.hpp"

namespace trompe {
namespace {

double sum_squared_values(std::span<const BoundedValue> biases) {
  double sum = 0;
  for (const BoundedValue& bias : biases) {
    sum += bias.value * bias.value;
  }
  return sum;
}

bool has_interval(const BoundedValue& bias) {
  return std::isfinite(bias.hi - bias.lo);
}

/// From `lo` at the position −1, through `value` at 0, to `hi` at 1.
double interpolate_interval(const BoundedValue& bias, double position) {
  const double bound = position < 0 ? bias.lo : bias.hi;
  return has_interval(bias) ? std::lerp(bias.value, bound, std::abs(position)) : bias.value;
}

}  // namespace

BoundedValue compute_score(std::span<const BoundedValue> biases,
                           std::span<const BoundedValue> human_biases) {
  const double squares = sum_squared_values(human_biases);
  if (squares == 0) {
    return {};
  }
  BoundedValue score{0, 0, 0};
  for (std::size_t index = 0; index < biases.size(); ++index) {
    score = add_weighted(score, human_biases[index].value / squares, biases[index]);
  }
  // The human errors count as independent or as fully correlated, whichever is wider.
  double independent_error = 0;
  double correlated_error = 0;
  for (std::size_t index = 0; index < biases.size(); ++index) {
    const BoundedValue& human = human_biases[index];
    const double derivative = (biases[index].value - 2 * score.value * human.value) / squares;
    const double error = has_interval(human) ? derivative * (human.hi - human.lo) / 2 : 0;
    independent_error = std::hypot(independent_error, error);
    correlated_error += error;
  }
  const double human_error = std::max(independent_error, std::abs(correlated_error));
  // A linear observer can have no sampling error, and float32 rounding is then no clear direction.
  constexpr double kMinHalfWidth = 1e-4;
  const auto widen = [&](double half_width) {
    return std::max(std::hypot(half_width, human_error), kMinHalfWidth);
  };
  return {score.value, score.value - widen(score.value - score.lo),
          score.value + widen(score.hi - score.value)};
}

BoundedValue compute_agreement(std::span<const BoundedValue> biases,
                               std::span<const BoundedValue> human_biases) {
  if (sum_squared_values(human_biases) == 0) {
    return {};
  }
  // A positive position moves every bias in the human direction.
  const auto compute_at = [&](double position, double human_position) {
    double product = 0;
    double squares = 0;
    for (std::size_t index = 0; index < biases.size(); ++index) {
      const double sign = std::copysign(1.0, human_biases[index].value);
      const double bias = interpolate_interval(biases[index], sign * position);
      const double human = interpolate_interval(human_biases[index], sign * human_position);
      product += bias * human;
      squares += bias * bias + human * human;
    }
    return 2 * product / squares;
  };
  const double value = compute_at(0, 0);
  if (!std::ranges::all_of(biases, has_interval)) {
    return {value};
  }
  // The two errors are independent, so the positions cover the unit disc.
  constexpr int kStepCount = 50;
  BoundedValue agreement{value, value, value};
  for (int step = -kStepCount; step <= kStepCount; ++step) {
    const double position = static_cast<double>(step) / kStepCount;
    for (const double offset : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
      const double candidate = compute_at(position, offset * std::sqrt(1 - position * position));
      agreement.lo = std::min(agreement.lo, candidate);
      agreement.hi = std::max(agreement.hi, candidate);
    }
  }
  return agreement;
}

BoundedValue compute_gain_agreement(const BoundedValue& gain) {
  const auto compute_at = [](double value) {
    return 2 * value / (1 + value * value);
  };
  const auto [lo, hi] = std::minmax({compute_at(gain.lo), compute_at(gain.hi),
                                     compute_at(std::clamp(1.0, gain.lo, gain.hi)),
                                     compute_at(std::clamp(-1.0, gain.lo, gain.hi))});
  return {compute_at(gain.value), lo, hi};
}

double compute_t_test_p_value(std::span<const double> values) {
  const double statistic = std::abs(mean(values)) / compute_standard_error(values);
  if (!std::isfinite(statistic)) {
    return kNotMeasured;
  }
  const boost::math::students_t distribution(static_cast<double>(values.size() - 1));
  return 2 * boost::math::cdf(distribution, -statistic);
}

}  // namespace trompe
