#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "trompe/bistable/comparison.hpp"
#include "trompe/bistable/network_summary.hpp"
#include "trompe/bistable/oscillator.hpp"
#include "trompe/commands/bistable/rows.hpp"
#include "trompe/execution/work.hpp"
#include "trompe/responses/responses.hpp"
#include "trompe/results/results.hpp"

namespace trompe {

struct NetworkRows {
  std::vector<EnsembleRow> ensembles;
  /// Only the first runs of each ensemble. The matrix bistable-all-runs has them all.
  std::vector<NetworkRunRow> runs;
  std::optional<SourceTestRow> source_test;
};

NetworkRows make_network_rows(const NeckerExperiment& experiment);
/// The human observers' row, and then each model's.
std::vector<DwellComparisonRow> make_dwell_comparison_rows(const DwellComparison& comparison);

// Each adds tables, matrices, sentences and provenance.
void add_network_results(const NeckerExperiment& experiment, Results& results);
void add_oscillator_results(const OscillatorRun& run, const std::vector<BarrierSweepRow>& sweep,
                            Results& results);
void add_dwell_results(const DwellComparison& comparison, Results& results);

/// The dwell times of the percept reports among the responses.
HumanDwellTimes analyse_response_dwell_times(const Responses& responses);

/// What `trompe study` includes.
Results compute_default_bistable_results(std::uint64_t seed, Progress& progress,
                                         HumanDwellTimes humans = load_published_dwell_times());

/// The bistable models against the published dwell times. Its output is for `decode_results`.
WorkUnit make_bistable_unit(std::uint64_t seed);
std::string run_bistable_unit(const WorkUnit& unit, Progress& progress);
inline constexpr WorkKind kBistableWork = {"bistable", run_bistable_unit};

}  // namespace trompe
