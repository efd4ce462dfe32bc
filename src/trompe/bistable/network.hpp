#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "trompe/bistable/patterns.hpp"
#include "trompe/bistable/random_source.hpp"
#include "trompe/core/parameters.hpp"

namespace trompe {

/// runs, epochs, rate, activation and thickness.
const std::vector<Parameter>& get_necker_network_parameters();

/// The defaults are the paper's.
struct NeckerOptions {
  Assignments parameters;
  std::vector<std::size_t> hidden_layers = {20, 20, 20};
  /// Weight matrices that are never trained, counted from 1 at the input.
  std::vector<std::size_t> frozen_layers;
  PerceptPatterns patterns = make_necker_patterns();
  RandomSource source;
};

enum class RunOutcome : std::uint8_t {
  kTrained,
  /// It does not see both of the patterns that it was trained on clearly and rightly.
  kFailedToTrain,
  /// It learnt them, but the ambiguous figure leaves a whole layer dead, which gives exactly 0.5.
  kSilent,
};

constexpr auto get_enum_names(RunOutcome) {
  return std::array{"trained", "failed", "silent"};
}

/// One run draws new weights, trains on the two percepts, and is shown the ambiguous figure.
struct NeckerRuns {
  NeckerOptions options;
  ParameterValues values;
  RandomRecord random;
  /// P(|0⟩) of each run; P(|1⟩) is 1 less this. It is NaN where training diverged.
  std::vector<double> p0;
  std::vector<RunOutcome> outcomes;
};

/// The results do not depend on the number of threads.
NeckerRuns run_necker_networks(const NeckerOptions& options, Progress& progress);

}  // namespace trompe
