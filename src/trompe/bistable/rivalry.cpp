// For each population, with u' the other's activity and time in units of the adaptation's constant:
//
//   du/dt = (logistic((input - inhibition·u' - fatigue·a + n) / softness) - u) / activity time
//   da/dt = u - a
//
// and n is Ornstein-Uhlenbeck noise. Without noise, the two take turns at a fixed pace.

#include "trompe/bistable/rivalry.hpp"

#include <array>
#include <cmath>

#include "trompe/core/parallel.hpp"
#include "trompe/core/random.hpp"

namespace trompe {
namespace {

constexpr double kRivalryInput = 0.6;
constexpr double kRivalryInhibition = 1;
constexpr double kRivalryFatigue = 0.5;
constexpr double kRivalrySoftness = 0.1;
constexpr double kActivityTime = 0.005;
constexpr double kNoiseTime = 0.05;
constexpr double kRivalryTimeStep = kActivityTime / 2;

constexpr std::size_t kRivalryBlocks = 8;
constexpr std::size_t kRivalryBlockSteps = 80'000;

struct Population {
  double activity = 0;
  double adaptation = 0;
  double noise = 0;
};

PerceptRecorder simulate_rivalry_block(double noise, Random random) {
  // The first steps, in which adaptation builds up from nothing, are not recorded.
  constexpr std::size_t kWarmUpSteps = 2000;
  const double activity_gain = -std::expm1(-kRivalryTimeStep / kActivityTime);
  const double noise_memory = std::exp(-kRivalryTimeStep / kNoiseTime);
  const double noise_kick = noise * std::sqrt(1 - noise_memory * noise_memory);
  const auto step_population = [&](const Population& own, const Population& other) -> Population {
    const double drive = kRivalryInput - kRivalryInhibition * other.activity -
                         kRivalryFatigue * own.adaptation + own.noise;
    const double target = 1 / (1 + std::exp(-drive / kRivalrySoftness));
    return {.activity = own.activity + activity_gain * (target - own.activity),
            .adaptation = own.adaptation + kRivalryTimeStep * (own.activity - own.adaptation),
            .noise = noise_memory * own.noise + random.normal(0, noise_kick)};
  };

  PerceptRecorder recorder;
  std::array<Population, 2> populations = {{{.activity = 1}, {}}};
  bool sees_zero = true;
  for (std::size_t step = 0; step < kWarmUpSteps + kRivalryBlockSteps; ++step) {
    populations = {step_population(populations[0], populations[1]),
                   step_population(populations[1], populations[0])};
    const double fraction =
        populations[0].activity / (populations[0].activity + populations[1].activity);
    // A percept lasts until the other is clear, or jitter at a crossing would count as switches.
    sees_zero = is_between_percepts(fraction) ? sees_zero : fraction > 0.5;
    if (step >= kWarmUpSteps) {
      recorder.record(sees_zero, fraction, kRivalryTimeStep);
    }
  }
  return recorder;
}

ModelPercepts simulate_rivalry(double noise, std::uint64_t seed, std::string_view purpose) {
  std::vector<PerceptRecorder> recorders(kRivalryBlocks);
  parallel_for(kRivalryBlocks, [&](std::size_t block) {
    recorders[block] = simulate_rivalry_block(noise, Random(seed, purpose, block));
  });
  return PerceptRecorder::gather(
      "fitted rivalry model",
      "Mutual inhibition with adaptation and noise, fitted to people's mean and CV only.",
      std::move(recorders));
}

}  // namespace

FittedRivalry fit_rivalry(double mean_dwell, double cv, std::uint64_t seed, Progress& progress) {
  constexpr int kBisections = 10;
  constexpr double kCvTolerance = 0.03;
  double min_noise = 0.001;
  double max_noise = 0.5;
  FittedRivalry fit;
  DwellStatistics fitted;
  Task task(progress, "Fitting the rivalry model", kBisections);
  for (int step = 0; step < kBisections; ++step) {
    // Every trial has the same random numbers, so that the CV rises smoothly with the noise.
    fit.noise = std::sqrt(min_noise * max_noise);
    const ModelPercepts trial = simulate_rivalry(fit.noise, seed, "bistable rivalry fit");
    fitted = analyse_dwell_times(trial.blocks).observers.front();
    (fitted.cv < cv ? min_noise : max_noise) = fit.noise;
    task.advance();
  }
  fit.has_reached_cv = std::abs(fitted.cv - cv) < kCvTolerance;
  fit.adaptation_time = mean_dwell / fitted.mean;
  fit.percepts = simulate_rivalry(fit.noise, seed, "bistable rivalry test");
  fit.percepts.is_fitted = true;
  for (PerceptBlock& block : fit.percepts.blocks) {
    for (PerceptPhase& phase : block.phases) {
      phase.duration *= fit.adaptation_time;
    }
  }
  return fit;
}

}  // namespace trompe
