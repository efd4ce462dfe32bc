
#include <algorithm>
#include <cmath>
#include <format>

#include "trompe/commands/bistable/bistable_results.hpp"
#include "trompe/core/format.hpp"
#include "trompe/io/files.hpp"
#include "trompe/stimuli/figure.hpp"
#include "trompe/stimuli/render.hpp"

namespace trompe {
namespace {

constexpr const char* kNeckerSection = "bistable-network";

void add_necker_patterns(const PerceptPatterns& patterns, Results& results) {
  Tensor values({patterns.size(), patterns[0].extent(0), patterns[0].extent(1)});
  const PerceptPatterns cubes = make_necker_patterns();
  bool are_cubes = true;
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    std::ranges::copy(patterns[index].values(), values.row(index).begin());
    are_cubes = are_cubes && std::ranges::equal(patterns[index].values(), cubes[index].values());
  }
  results.matrices["bistable-patterns"] = {
      values, {{"pattern", {kPatternNames.begin(), kPatternNames.end()}}, {"y"}, {"x"}}};
  if (!are_cubes) {
    return;
  }
  for (const char* view : {"from-above", "from-below", "ambiguous"}) {
    results.images[std::format("stimuli/necker-cube/{}.svg", view)] =
        scene_to_svg(draw_figure(find_figure("necker-cube"), {{"view", view}}));
  }
}

LabelledArray stack_necker_runs(const NeckerExperiment& experiment,
                                const std::vector<std::string>& sources) {
  Tensor values({sources.size(), experiment.ensembles[0].p0.size(), 2});
  for (std::size_t source = 0; source < sources.size(); ++source) {
    const NeckerRuns& runs = experiment.ensembles[source];
    for (std::size_t run = 0; run < runs.p0.size(); ++run) {
      values(source, run, 0) = static_cast<float>(runs.p0[run]);
      values(source, run, 1) = runs.outcomes[run] == RunOutcome::kTrained ? 1 : 0;
    }
  }
  return {values, {{"source", sources}, {"run"}, {"value", {"p0", "is_trained"}}}};
}

void add_necker_histogram(const NeckerRuns& runs, const std::string& source, Results& results) {
  constexpr std::size_t kBins = 20;
  const std::vector<double> probabilities = get_trained_probabilities(runs);
  std::array<double, kBins> counts{};
  for (const double probability : probabilities) {
    ++counts[std::min(static_cast<std::size_t>(probability * kBins), kBins - 1)];
  }
  std::vector<NetworkHistogramRow> rows;
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    rows.push_back(
        {source, 1.0 * bin / kBins, (bin + 1.0) / kBins, counts[bin] / probabilities.size()});
  }
  results.add_rows(rows);
}

std::string describe_ensemble(const EnsembleRow& summary) {
  const std::size_t trained = summary.runs - summary.failed - summary.silent;
  std::string text = std::format("Of {} networks with weights from {}, {} failed to train",
                                 summary.runs, summary.source, summary.failed);
  if (summary.silent > 0) {
    text += std::format(" and {} did not respond to the ambiguous figure", summary.silent);
  }
  if (trained == 0) {
    return text + ". None shows superposition; try more epochs or another rate.";
  }
  text += std::format(
      ". Of the trained ones, {:.1f}% give a P(|0⟩) between {} and {}, which Maksymov reads as "
      "superposition.",
      100 * summary.superposition_share, kClearMargin, 1 - kClearMargin);
  if (std::isnan(summary.lag1_lo)) {
    return text;
  }
  return text + std::format(
                    " Each run starts afresh, so it cannot depend on the last: their correlation "
                    "is {:.3f} (95% interval {:.3f} to {:.3f}), and a percept lasts {:.2f} runs on "
                    "average, where a fair coin gives 2.",
                    summary.lag1, summary.lag1_lo, summary.lag1_hi, summary.mean_dwell);
}

void add_random_source(const NeckerRuns& runs, const std::string& source, Results& results) {
  auto& metadata = results.provenance["random source " + source];
  metadata = {{"bytes", std::to_string(runs.random.byte_count)}, {"sha256", runs.random.sha256}};
  if (!runs.random.address.empty()) {
    metadata["address"] = runs.random.address;
    // The cache may be emptied, so the bytes also go with the results.
    const std::string name = "random/" + runs.random.saved_bytes.filename().string();
    metadata["saved as"] = name;
    results.images[name] = read_file(runs.random.saved_bytes);
    results.excluded_from_report.insert(name);
  }
}

void add_source_test(const SourceTestRow& test, Results& results) {
  constexpr double kSignificance = 0.05;
  results.add_rows(std::vector{test});
  const std::string text =
      std::isnan(test.p_value)
          ? "The two sources cannot be compared, since one has no trained run."
          : std::format(
                "A Kolmogorov-Smirnov test finds {} difference between P(|0⟩) from {} and from {} "
                "(distance {:.3f}, p = {:.2g}).",
                test.p_value < kSignificance ? "a" : "no", test.first, test.second, test.distance,
                test.p_value);
  results.sentences.push_back({kNeckerSection, text});
}

}  // namespace

NetworkRows make_network_rows(const NeckerExperiment& experiment) {
  // A table's row takes twenty times the memory of a run.
  constexpr std::size_t kMaxRunRows = 5000;
  NetworkRows rows;
  for (const NeckerRuns& runs : experiment.ensembles) {
    const bool is_repeated =
        !rows.ensembles.empty() && rows.ensembles[0].source == runs.random.source;
    const std::string source = runs.random.source + (is_repeated ? " (again)" : "");
    const NeckerSummary summary = summarise_runs(runs);
    rows.ensembles.push_back({source, summary.runs, summary.failed, summary.silent, summary.mean_p0,
                              summary.superposition_share, summary.lag1, summary.lag1_interval.low,
                              summary.lag1_interval.high, summary.mean_dwell});
    for (std::size_t run = 0; run < std::min(runs.p0.size(), kMaxRunRows); ++run) {
      rows.runs.push_back({source, run + 1, runs.p0[run], 1 - runs.p0[run], runs.outcomes[run]});
    }
  }
  if (const auto& test = experiment.source_test) {
    rows.source_test = {rows.ensembles[0].source, rows.ensembles[1].source, test->distance,
                        test->p_value};
  }
  return rows;
}

void add_network_results(const NeckerExperiment& experiment, Results& results) {
  const NetworkRows rows = make_network_rows(experiment);
  results.add_rows(rows.ensembles);
  results.add_rows(rows.runs);
  results.add_rows(std::vector<PerceptThresholdRow>(1));
  std::vector<std::string> sources;
  for (const EnsembleRow& ensemble : rows.ensembles) {
    const NeckerRuns& runs = experiment.ensembles[sources.size()];
    sources.push_back(ensemble.source);
    results.sentences.push_back({kNeckerSection, describe_ensemble(ensemble)});
    add_random_source(runs, ensemble.source, results);
    add_necker_histogram(runs, ensemble.source, results);
  }
  if (rows.source_test) {
    add_source_test(*rows.source_test, results);
  }
  results.matrices["bistable-all-runs"] = stack_necker_runs(experiment, sources);
  results.excluded_from_report.insert("bistable-all-runs");

  const NeckerRuns& first = experiment.ensembles.front();
  const NeckerOptions& options = first.options;
  add_necker_patterns(options.patterns, results);
  auto& metadata = results.provenance["bistable network"];
  for (const auto& [name, value] : first.values.assignments()) {
    metadata[name] = format_parameter_value(value);
  }
  metadata["layers"] =
      std::format("{}-{}-2", options.patterns[0].size(), join(options.hidden_layers, "-"));
  metadata["frozen layers"] =
      options.frozen_layers.empty() ? "none" : join(options.frozen_layers, ", ");
}

}  // namespace trompe
