#include "trompe/analysis/probit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace trompe {
namespace {

constexpr double kSpan = 1 - 2 * kLapseRate;

/// Sums of w, w·x and w·x²: a symmetric 2 × 2 matrix.
struct ProbitCurvature {
  double constant = 0;
  double linear = 0;
  double square = 0;

  void add(double weight, double position) {
    constant += weight;
    linear += weight * position;
    square += weight * position * position;
  }
  double determinant() const { return constant * square - linear * linear; }
};

ProbitLine evaluate_probit(std::span<const LevelCounts> levels, double intercept, double slope) {
  constexpr double kPeakDensity = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  ProbitLine line{intercept, slope};
  double intercept_gradient = 0;
  double slope_gradient = 0;
  ProbitCurvature observed;
  ProbitCurvature expected;
  for (const auto& [position, yes, no] : levels) {
    const double z = intercept + slope * position;
    const double p = compute_probit_probability(z);
    const double q = 1 - p;
    const double density = kSpan * kPeakDensity * std::exp(-z * z / 2);
    const double score = (yes / p - no / q) * density;
    line.log_likelihood += (yes > 0 ? yes * std::log(p) : 0) + (no > 0 ? no * std::log(q) : 0);
    intercept_gradient += score;
    slope_gradient += score * position;
    observed.add(score * z + (yes / (p * p) + no / (q * q)) * density * density, position);
    expected.add((yes + no) * density * density / (p * q), position);
  }
  // Lapses make the likelihood locally convex. Fisher's information still points uphill there.
  const bool is_concave = observed.constant > 0 && observed.determinant() > 0;
  ProbitCurvature curvature = is_concave ? observed : expected;
  constexpr double kDamping = 1e-12;
  curvature.constant += kDamping;
  curvature.square += kDamping;
  line.intercept_step =
      (curvature.square * intercept_gradient - curvature.linear * slope_gradient) /
      curvature.determinant();
  line.slope_step = (curvature.constant * slope_gradient - curvature.linear * intercept_gradient) /
                    curvature.determinant();
  return line;
}

}  // namespace

double compute_probit_probability(double z) {
  return kLapseRate + kSpan * std::erfc(-z / std::numbers::sqrt2) / 2;
}

ProbitLine maximize_probit(std::span<const LevelCounts> levels, double intercept, double slope) {
  constexpr int kMaxSteps = 200;
  constexpr double kMinGain = 1e-8;
  constexpr double kMinStride = 1e-4;
  ProbitLine line = evaluate_probit(levels, intercept, slope);
  double stride = 1;
  for (int step = 0; step < kMaxSteps && stride > kMinStride; ++step) {
    // A long step could saturate every level, where the gradient vanishes.
    const double length = std::hypot(line.intercept_step, line.slope_step);
    const double fraction = stride * std::min(1.0, (1 + std::abs(line.slope) / 2) / length);
    const ProbitLine next = evaluate_probit(levels, line.intercept + fraction * line.intercept_step,
                                            line.slope + fraction * line.slope_step);
    const double gain = next.log_likelihood - line.log_likelihood;
    if (std::abs(gain) < kMinGain) {
      return gain > 0 ? next : line;
    }
    stride = gain > 0 ? 1 : stride / 4;
    line = gain > 0 ? next : line;
  }
  return line;
}

ProbitLine select_likelier(const ProbitLine& first, const ProbitLine& second) {
  return second.log_likelihood > first.log_likelihood ? second : first;
}

ProbitLine fit_probit(std::span<const LevelCounts> levels, std::span<const LevelCounts> bins) {
  constexpr int kHalfGrid = 40;
  ProbitLine best = maximize_probit(levels, 0, 1);
  for (const double slope : {2, 4, 8, 16, 32, 64, 128, 256}) {
    ProbitLine start = evaluate_probit(bins, 0, slope);
    for (int index = -kHalfGrid; index <= kHalfGrid; ++index) {
      start = select_likelier(start, evaluate_probit(bins, slope * index / kHalfGrid, slope));
    }
    best = select_likelier(best, maximize_probit(levels, start.intercept, start.slope));
  }
  return best;
}

}  // namespace trompe
