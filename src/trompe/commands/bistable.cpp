#include "trompe/commands/bistable.hpp"

#include "trompe/commands/load_responses.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/record_codec.hpp"

namespace trompe {
namespace {

NeckerExperiment run_requested_networks(const BistableRequest& request, Progress& progress) {
  NeckerOptions network = request.network;
  if (request.part == BistablePart::kComparison) {
    network.parameters.insert(network.parameters.begin(), {"runs", kComparisonRuns});
  }
  network.source = parse_random_source(request.random_source, request.seed);
  std::optional<RandomSource> other_source;
  if (!request.other_random_source.empty()) {
    other_source = parse_random_source(request.other_random_source, request.seed);
  }
  if (!request.pattern_files.empty()) {
    network.patterns = read_patterns(request.pattern_files, request.pattern_size);
  }
  return run_necker_experiment(network, other_source, progress);
}

BistableResult run_bistable_models(const BistableRequest& request, HumanDwellTimes humans,
                                   Progress& progress) {
  const bool is_comparison = request.part == BistablePart::kComparison;
  // The networks may spend a quantum service's quota, so whatever can be rejected comes first.
  const ParameterValues measurement(get_measurement_parameters(), request.measurement);
  BistableResult result;
  if (request.part != BistablePart::kNetwork) {
    const bool uses_default_sweep = is_comparison && request.barrier_heights.empty();
    result.oscillator = run_oscillator(request.oscillator, progress);
    result.sweep = sweep_barrier(
        request.oscillator,
        uses_default_sweep ? make_barrier_range(0, 500, 50) : request.barrier_heights, progress);
  }
  if (request.part != BistablePart::kOscillator) {
    result.networks = run_requested_networks(request, progress);
    add_network_results(*result.networks, result.results);
  }
  if (result.oscillator) {
    add_oscillator_results(*result.oscillator, result.sweep, result.results);
  }
  if (is_comparison) {
    result.comparison =
        compare_with_humans(result.networks->ensembles.front(), request.oscillator,
                            measurement.assignments(), std::move(humans), request.seed, progress);
    add_dwell_results(*result.comparison, result.results);
    result.results.provenance["bistable comparison"]["seed"] = std::to_string(request.seed);
  }
  return result;
}

HumanDwellTimes load_human_dwell_times(const BistableRequest& request, Progress& progress) {
  if (!request.response_files.empty()) {
    return analyse_response_dwell_times(
        load_responses(request.response_files, request.import, progress));
  }
  return request.responses ? analyse_response_dwell_times(*request.responses)
                           : load_published_dwell_times();
}

}  // namespace

BistableResult run_bistable(const BistableRequest& request, const RunOptions& options,
                            Progress& progress) {
  std::vector<std::filesystem::path> inputs = request.response_files;
  inputs.append_range(request.pattern_files);
  for (const std::string& source : {request.random_source, request.other_random_source}) {
    if (!source.empty()) {
      inputs.push_back(parse_random_source(source).path);
    }
  }
  HumanDwellTimes humans = load_human_dwell_times(request, progress);
  CommandRun run("bistable", options, inputs);
  BistableResult result = run_bistable_models(request, std::move(humans), progress);
  result.results.provenance["study"]["title"] = "Bistable perception";
  result.report = run.publish(result.results);
  return result;
}

HumanDwellTimes analyse_response_dwell_times(const Responses& responses) {
  return analyse_reported_dwell_times(responses.list_percept_blocks(),
                                      join(responses.sources, ", "));
}

Results compute_default_bistable_results(std::uint64_t seed, Progress& progress,
                                         HumanDwellTimes humans) {
  return run_bistable_models({.seed = seed}, std::move(humans), progress).results;
}

WorkUnit make_bistable_unit(std::uint64_t seed) {
  return {.kind = kBistableWork, .title = "the bistable models", .settings = encode_value(seed)};
}

std::string run_bistable_unit(const WorkUnit& unit, Progress& progress) {
  const auto seed = decode_value<std::uint64_t>(unit.settings);
  return encode_results(compute_default_bistable_results(seed, progress));
}

}  // namespace trompe
