#include "trompe/responses/adaptive_sigma.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "trompe/analysis/statistics.hpp"

namespace trompe {
namespace {

using ParticipantTrials = std::vector<std::vector<BinaryTrial>>;

double compute_mean_level(std::span<const BinaryTrial> trials) {
  double weight = 0;
  double sum = 0;
  for (const BinaryTrial& trial : trials) {
    weight += trial.weight;
    sum += trial.weight * trial.level;
  }
  return sum / weight;
}

/// By the F ratio of the levels, which is 0 in a balanced design and near 1 in a random one.
bool has_individual_levels(const ParticipantTrials& participants, double mean_level) {
  constexpr double kMinRatio = 3;
  double weight = 0;
  double between = 0;
  double within = 0;
  for (const std::vector<BinaryTrial>& trials : participants) {
    const double own_mean = compute_mean_level(trials);
    for (const BinaryTrial& trial : trials) {
      weight += trial.weight;
      between += trial.weight * std::pow(own_mean - mean_level, 2);
      within += trial.weight * std::pow(trial.level - own_mean, 2);
    }
  }
  const auto count = static_cast<double>(participants.size());
  return count > 1 && between * (weight - count) > kMinRatio * within * (count - 1);
}

}  // namespace

std::optional<double> estimate_adaptive_sigma(std::span<const BinaryTrial> trials) {
  ParticipantTrials participants(std::ranges::max(trials, {}, &BinaryTrial::cluster).cluster + 1);
  for (const BinaryTrial& trial : trials) {
    participants[trial.cluster].push_back(trial);
  }
  if (!has_individual_levels(participants, compute_mean_level(trials))) {
    return std::nullopt;
  }
  std::vector<double> pses;
  std::vector<BinaryTrial> aligned;
  for (const std::vector<BinaryTrial>& own : participants) {
    const double pse = fit_psychometric(own).pse;
    const auto [lowest, highest] = std::ranges::minmax(own, {}, &BinaryTrial::level);
    if (pse >= lowest.level && pse <= highest.level) {
      pses.push_back(pse);
      for (const BinaryTrial& trial : own) {
        aligned.emplace_back(trial).level -= pse;
      }
    }
  }
  if (pses.size() < 2) {
    return std::nullopt;
  }
  const PsychometricFit within = fit_psychometric(aligned);
  return std::hypot(within.shape == PsychometricShape::kSloped ? within.sigma : 0,
                    compute_standard_deviation(pses));
}

}  // namespace trompe
