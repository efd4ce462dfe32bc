#include "trompe/bistable/comparison.hpp"

#include <cmath>

#include "trompe/bistable/network_summary.hpp"

namespace trompe {
namespace {

// Every observer counts alike, however many phases they had.
double compute_mean_human_dwell(const HumanDwellTimes& humans) {
  std::vector<double> means;
  for (const DwellStatistics& observer : humans.analysis.observers) {
    if (observer.n > 0) {
      means.push_back(observer.mean);
    }
  }
  return mean(means);
}

}  // namespace

JudgedModel judge_model(const ModelPercepts& percepts, const HumanDwellTimes& humans) {
  constexpr std::size_t kMinPhases = 20;
  constexpr double kKolmogorovCriticalValue = 1.358;
  const DwellStatistics& human = humans.analysis.pooled;
  DwellAnalysis analysis = analyse_dwell_times(percepts.blocks);
  JudgedModel model = {.method = percepts.method,
                       .is_fitted = percepts.is_fitted,
                       .statistics = analysis.observers.front(),
                       .relative_durations = std::move(analysis.relative_durations)};
  model.statistics.mixed_share = percepts.mixed_share;
  model.shape_distance = compute_distance_from_gamma(model.relative_durations, human.gamma_shape);
  if (model.statistics.n < kMinPhases) {
    return model;
  }
  // The model is at least this far from the human data, by the triangle inequality.
  const double min_distance = model.shape_distance - humans.shape_distance;
  model.shape_differs =
      min_distance > kKolmogorovCriticalValue * std::sqrt(1.0 / model.statistics.n + 1.0 / human.n);
  const DwellStatistics& dwell = model.statistics;
  if (!std::isnan(dwell.lag1_lo) && !std::isnan(human.lag1_lo)) {
    model.lag1_differs = dwell.lag1_hi < human.lag1_lo || dwell.lag1_lo > human.lag1_hi;
  }
  return model;
}

DwellComparison compare_with_humans(const NeckerRuns& runs, const Assignments& oscillator,
                                    const Assignments& measurement, HumanDwellTimes humans,
                                    std::uint64_t seed, Progress& progress) {
  DwellComparison comparison = {
      .oscillator = measure_oscillator(oscillator, measurement, seed, progress),
      .rivalry =
          fit_rivalry(compute_mean_human_dwell(humans), humans.analysis.pooled.cv, seed, progress)};
  comparison.models = {judge_model(get_network_percepts(runs), humans),
                       judge_model(comparison.oscillator.percepts, humans),
                       judge_model(flip_coin(runs.p0.size(), seed), humans),
                       judge_model(comparison.rivalry.percepts, humans)};
  comparison.humans = std::move(humans);
  return comparison;
}

}  // namespace trompe
