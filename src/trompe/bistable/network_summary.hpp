#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "trompe/analysis/statistics.hpp"
#include "trompe/bistable/network.hpp"
#include "trompe/bistable/percepts.hpp"

namespace trompe {

/// Everything but the three counts is of the trained runs alone.
struct NeckerSummary {
  std::size_t runs = 0;
  std::size_t failed = 0;
  std::size_t silent = 0;
  double mean_p0 = 0;
  /// The fraction with P(|0⟩) between the percepts.
  double superposition_share = 0;
  /// The correlation of each run's P(|0⟩) with the next one's.
  double lag1 = 0;
  Interval lag1_interval;
  /// In runs. A fair coin gives 2.
  double mean_dwell = 0;
};

NeckerSummary summarise_runs(const NeckerRuns& runs);

std::vector<double> get_trained_probabilities(const NeckerRuns& runs);

/// The trained runs read as time, as in the paper.
ModelPercepts get_network_percepts(const NeckerRuns& runs);

/// The runs from one random source, and perhaps as many from another.
struct NeckerExperiment {
  std::vector<NeckerRuns> ensembles;
  /// Whether the two sources' trained runs have one distribution of P(|0⟩).
  std::optional<TwoSampleTest> source_test;
};

NeckerExperiment run_necker_experiment(const NeckerOptions& options,
                                       const std::optional<RandomSource>& other_source,
                                       Progress& progress);

}  // namespace trompe
