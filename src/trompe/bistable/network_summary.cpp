#include "trompe/bistable/network_summary.hpp"

#include <algorithm>

namespace trompe {

std::vector<double> get_trained_probabilities(const NeckerRuns& runs) {
  std::vector<double> probabilities;
  probabilities.reserve(runs.p0.size());
  for (std::size_t run = 0; run < runs.p0.size(); ++run) {
    if (runs.outcomes[run] == RunOutcome::kTrained) {
      probabilities.push_back(runs.p0[run]);
    }
  }
  return probabilities;
}

NeckerSummary summarise_runs(const NeckerRuns& runs) {
  const std::vector<double> probabilities = get_trained_probabilities(runs);
  const std::size_t pairs = std::max<std::size_t>(probabilities.size(), 1) - 1;
  const double lag1 =
      correlation(std::span(probabilities).first(pairs), std::span(probabilities).last(pairs));
  std::size_t phases = 0;
  for (std::size_t run = 0; run < probabilities.size(); ++run) {
    phases += run == 0 || (probabilities[run] > 0.5) != (probabilities[run - 1] > 0.5) ? 1 : 0;
  }
  const auto count = [&](RunOutcome outcome) -> std::size_t {
    return std::ranges::count(runs.outcomes, outcome);
  };
  const double trained = probabilities.size();
  return {
      .runs = runs.p0.size(),
      .failed = count(RunOutcome::kFailedToTrain),
      .silent = count(RunOutcome::kSilent),
      .mean_p0 = mean(probabilities),
      .superposition_share = std::ranges::count_if(probabilities, is_between_percepts) / trained,
      .lag1 = lag1,
      .lag1_interval = compute_correlation_interval(lag1, pairs),
      .mean_dwell = trained / phases};
}

ModelPercepts get_network_percepts(const NeckerRuns& runs) {
  std::vector<PerceptRecorder> recorders(1);
  for (const double answer : get_trained_probabilities(runs)) {
    recorders[0].record(answer > 0.5, answer);
  }
  return PerceptRecorder::gather(
      "network", "Each trained run is one moment, whose percept is the likelier of the two.",
      std::move(recorders));
}

NeckerExperiment run_necker_experiment(const NeckerOptions& options,
                                       const std::optional<RandomSource>& other_source,
                                       Progress& progress) {
  if (other_source) {
    require_independent(options.source, *other_source);
  }
  NeckerExperiment experiment;
  experiment.ensembles.push_back(run_necker_networks(options, progress));
  if (other_source) {
    NeckerOptions other_options = options;
    other_options.source = *other_source;
    experiment.ensembles.push_back(run_necker_networks(other_options, progress));
    experiment.source_test =
        run_kolmogorov_smirnov_test(get_trained_probabilities(experiment.ensembles[0]),
                                    get_trained_probabilities(experiment.ensembles[1]));
  }
  return experiment;
}

}  // namespace trompe
