#include "trompe/analysis/dwell.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>
#include <map>

#include "trompe/core/error.hpp"

namespace trompe {
namespace {

// One observer's clear phases, and the pairs of them that follow one another.
struct DwellSample {
  std::string observer;
  std::vector<double> durations;
  std::vector<double> earlier;
  std::vector<double> later;
  double mixed_time = 0;
  double total_time = 0;

  void add_block(const PerceptBlock& block) {
    const std::size_t block_start = durations.size();
    for (const PerceptPhase& phase : block.phases) {
      if (!std::isfinite(phase.duration) || phase.duration < 0) {
        throw InputError("Observer '{}' has a percept that lasts {}. Give durations of 0 or more.",
                         observer, phase.duration);
      }
      total_time += phase.duration;
      mixed_time += phase.is_mixed ? phase.duration : 0;
      if (phase.is_mixed || phase.duration == 0 || &phase == &block.phases.back()) {
        continue;
      }
      if (durations.size() > block_start) {
        earlier.push_back(durations.back());
        later.push_back(phase.duration);
      }
      durations.push_back(phase.duration);
    }
  }

  void add_relative(const DwellSample& other) {
    const double unit = mean(other.durations);
    for (const auto list : {&DwellSample::durations, &DwellSample::earlier, &DwellSample::later}) {
      for (const double duration : other.*list) {
        (this->*list).push_back(duration / unit);
      }
    }
    mixed_time += other.mixed_time;
    total_time += other.total_time;
  }
};

// Solves log(k) - digamma(k) = log(mean) - mean(log) by Newton's method.
double fit_gamma_shape(std::span<const double> durations) {
  constexpr int kNewtonSteps = 8;
  // Below this the durations are equal but for rounding, and the shape has no bound.
  constexpr double kMinSpread = 1e-10;
  const double centre = mean(durations);
  double spread = 0;
  for (const double duration : durations) {
    spread -= std::log(duration / centre) / durations.size();
  }
  if (!std::isfinite(spread) || spread < kMinSpread) {
    return NAN;
  }
  // This start is within 1.5% of the root.
  double shape = (3 - spread + std::sqrt(std::pow(spread - 3, 2) + 24 * spread)) / (12 * spread);
  for (int step = 0; step < kNewtonSteps; ++step) {
    const double excess = std::log(shape) - boost::math::digamma(shape) - spread;
    shape -= excess / (1 / shape - boost::math::trigamma(shape));
  }
  return shape;
}

DwellStatistics summarise_dwell_sample(const DwellSample& sample) {
  const double centre = mean(sample.durations);
  const double shape = fit_gamma_shape(sample.durations);
  const double lag1 = correlation(sample.earlier, sample.later);
  const auto [lag1_lo, lag1_hi] = compute_correlation_interval(lag1, sample.earlier.size());
  return {.observer = sample.observer,
          .n = sample.durations.size(),
          .mean = centre,
          .cv = compute_standard_deviation(sample.durations) / centre,
          .gamma_shape = shape,
          .gamma_scale = centre / shape,
          .lag1 = lag1,
          .lag1_lo = lag1_lo,
          .lag1_hi = lag1_hi,
          .mixed_share = sample.mixed_time / sample.total_time};
}

}  // namespace

DwellAnalysis analyse_dwell_times(std::span<const PerceptBlock> blocks) {
  std::vector<DwellSample> samples;
  std::map<std::string, std::size_t> sample_indices;
  for (const PerceptBlock& block : blocks) {
    const auto [entry, is_new] = sample_indices.try_emplace(block.observer, samples.size());
    if (is_new) {
      samples.push_back({.observer = block.observer});
    }
    samples[entry->second].add_block(block);
  }
  DwellAnalysis analysis;
  DwellSample pool = {.observer = kPooledObservers};
  for (const DwellSample& sample : samples) {
    analysis.observers.push_back(summarise_dwell_sample(sample));
    pool.add_relative(sample);
  }
  analysis.pooled = summarise_dwell_sample(pool);
  analysis.relative_durations = std::move(pool.durations);
  return analysis;
}

std::vector<DwellStatistics> make_dwell_rows(const DwellAnalysis& analysis) {
  std::vector<DwellStatistics> rows = analysis.observers;
  rows.push_back(analysis.pooled);
  return rows;
}

double compute_unit_gamma_density(double shape, double relative_duration) {
  return std::exp(shape * std::log(shape) + (shape - 1) * std::log(relative_duration) -
                  shape * relative_duration - std::lgamma(shape));
}

double compute_distance_from_gamma(std::vector<double> relative_durations, double shape) {
  if (relative_durations.empty() || std::isnan(shape)) {
    return NAN;
  }
  std::ranges::sort(relative_durations);
  const double count = relative_durations.size();
  double distance = 0;
  for (std::size_t rank = 0; rank < relative_durations.size(); ++rank) {
    const double probability = boost::math::gamma_p(shape, shape * relative_durations[rank]);
    distance = std::max({distance, probability - rank / count, (rank + 1) / count - probability});
  }
  return distance;
}

}  // namespace trompe
