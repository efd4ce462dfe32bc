#include <CLI/App.hpp>
#include <nlohmann/json.hpp>

#include <format>

#include "command.hpp"
#include "import_options.hpp"

#include "trompe/commands/bistable.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/ranges.hpp"

namespace trompe::cli {
namespace {

struct BistableOutput {
  Json document;
  /// Printed above the results' sentences.
  std::string text;
};

Json make_ensemble_document(const NeckerRuns& runs, const Json& summary) {
  Json document = summary;
  // The lists go in last: adding a key may copy all that the object already holds.
  for (const char* key : {"sha256", "saved_bytes", "failed_runs", "silent_runs", "p0", "p1"}) {
    document[key] = Json::array();
  }
  document["sha256"] = runs.random.sha256;
  document["saved_bytes"] =
      runs.random.saved_bytes.empty() ? Json() : Json(runs.random.saved_bytes.string());
  document["p0"] = runs.p0;
  document["p1"] = runs.p0;
  for (Json& probability : document["p1"]) {
    probability = 1 - probability.get<double>();
  }
  for (std::size_t run = 0; run < runs.p0.size(); ++run) {
    if (runs.outcomes[run] != RunOutcome::kTrained) {
      document[std::format("{}_runs", to_string(runs.outcomes[run]))].push_back(run + 1);
    }
  }
  return document;
}

BistableOutput describe_networks(const NeckerExperiment& experiment, bool needs_json) {
  constexpr std::size_t kMaxPrintedRuns = 200;
  const NetworkRows rows = make_network_rows(experiment);
  BistableOutput output;
  output.text = rows.runs.size() <= kMaxPrintedRuns
                    ? format_table(to_table(rows.runs))
                    : format_table(to_table(rows.ensembles)) +
                          "\nEach run's P(|0⟩) and P(|1⟩) come with --json or --out.\n";
  if (needs_json) {
    const Json summaries = table_to_records(to_table(rows.ensembles));
    output.document = make_ensemble_document(experiment.ensembles[0], summaries[0]);
    if (rows.source_test) {
      output.document["source_test"] =
          table_to_records(to_table(std::vector{*rows.source_test}))[0];
      output.document["against"] = make_ensemble_document(experiment.ensembles[1], summaries[1]);
    }
  }
  return output;
}

BistableOutput describe_oscillator(const OscillatorRun& run, const Table& sweep) {
  return {.document = {{"p0", run.p0},
                       {"p1", 1 - run.p0},
                       {"time_step_fs", run.time_step},
                       {"period_fs", run.well.period()},
                       {"energy_ev", run.energy},
                       {"norm_drift", run.norm_drift},
                       {"parameters", parameters_to_json(run.values)},
                       {"trace", table_to_records(to_table(run.trace))},
                       {"sweep", table_to_records(sweep)}},
          .text = sweep.rows.empty() ? "" : format_table(sweep)};
}

BistableOutput describe_dwell_comparison(const BistableResult& result) {
  const std::vector<DwellComparisonRow> rows = make_dwell_comparison_rows(*result.comparison);
  const std::vector<DwellStatistics> observers =
      make_dwell_rows(result.comparison->humans.analysis);
  return {.document = {{"dwell", table_to_records(to_table(rows))},
                       {"observers", table_to_records(to_table(observers))},
                       {"ensembles",
                        table_to_records(to_table(make_network_rows(*result.networks).ensembles))},
                       {"provenance", result.results.provenance}},
          .text = format_table(to_table(transform_to_vector(rows, &DwellComparisonRow::verdict)))};
}

void print_bistable_result(const BistableResult& result, Context& context) {
  BistableOutput output;
  if (result.comparison) {
    output = describe_dwell_comparison(result);
  } else if (result.networks) {
    output = describe_networks(*result.networks, context.json);
  } else {
    output = describe_oscillator(*result.oscillator, to_table(result.sweep));
  }
  for (const Sentence& sentence : result.results.sentences) {
    output.text += std::format("{}{}\n", output.text.empty() ? "" : "\n", sentence.text);
  }
  if (!result.report.empty()) {
    output.document["report"] = result.report.string();
    output.text += std::format("\nReport: {}\n", result.report.string());
  }
  context.print_result(output.document, output.text);
}

// The library checks the values, so that Python's users get the same messages.
void add_parameter_options(CLI::App& command, std::span<const Parameter> parameters,
                           Assignments& assignments, const std::string& group) {
  for (const Parameter& parameter : parameters) {
    const std::string help =
        std::format("{} ({}default: {}{}{})", parameter.help,
                    parameter.choices.empty() ? "" : describe_range(parameter) + "; ",
                    format_parameter_value(parameter.default_value),
                    parameter.unit.empty() ? "" : " ", parameter.unit);
    const auto assign = [&assignments, name = parameter.name](const std::string& value) {
      assignments.push_back({name, value});
    };
    command.add_option_function<std::string>("--" + parameter.name, assign, help)
        ->type_name(parameter.choices.empty() ? "NUMBER" : "NAME")
        ->group(group);
  }
}

void add_network_options(CLI::App& command, BistableRequest& request, double default_runs) {
  const std::string group = "The network";
  NeckerOptions& network = request.network;
  std::vector<Parameter> parameters = get_necker_network_parameters();
  std::ranges::find(parameters, "runs", &Parameter::name)->default_value = default_runs;
  add_parameter_options(command, parameters, network.parameters, group);
  const std::vector<CLI::Option*> added = {
      command
          .add_option("--layers", network.hidden_layers,
                      std::format("Units in each hidden layer (default: {})",
                                  join(network.hidden_layers, ",")))
          ->delimiter(','),
      command
          .add_option("--freeze", network.frozen_layers,
                      "Weight matrices not to train; 1,2 is what the paper's program does")
          ->delimiter(','),
      command.add_option("--patterns", request.pattern_files,
                         "Three grids or images: |0⟩, |1⟩ and the ambiguous figure"),
      command.add_option("--pattern-size", request.pattern_size, "The size to resize images to")
          ->capture_default_str(),
      command.add_option("--random", request.random_source,
                         "Source of the weights: seed:N, system, file:PATH, anu or lfd "
                         "(default: the --seed)"),
      command.add_option("--against", request.other_random_source,
                         "A second source, to test against")};
  for (CLI::Option* option : added) {
    option->group(group);
  }
}

void add_oscillator_options(CLI::App& command, BistableRequest& request) {
  const std::string group = "The oscillator";
  add_parameter_options(command, get_oscillator_parameters(), request.oscillator, group);
  const auto set_sweep = [&request](const std::vector<double>& range) {
    if (range.size() != 3) {
      throw InputError("--sweep takes FROM:TO:STEP, not {}.", join(range, ":"));
    }
    request.barrier_heights = make_barrier_range(range[0], range[1], range[2]);
  };
  command
      .add_option_function<std::vector<double>>("--sweep", set_sweep,
                                                "Also run this range of barrier heights, in eV")
      ->delimiter(':')
      ->option_text("FROM:TO:STEP")
      ->group(group);
}

void add_comparison_options(CLI::App& command, BistableRequest& request) {
  add_parameter_options(command, get_measurement_parameters(), request.measurement,
                        "Measuring the oscillator");
  command.add_option("--responses", request.response_files,
                     "Percept reports, as `fit` reads them, in place of the built-in figures");
  add_import_options(command, request.import);
}

void add_bistable_part(CLI::App& group, Context& context, BistablePart part,
                       const std::string& name, const std::string& help) {
  const auto request = std::make_shared<BistableRequest>(part);
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command = add_command(group, context, name, help, [request, options, &context] {
    request->seed = context.seed;
    options->force = context.force;
    print_bistable_result(run_bistable(*request, *options, context.console), context);
  });
  command.add_option("--out", options->output_directory,
                     "A directory for the report, tables and arrays");
  if (part != BistablePart::kOscillator) {
    const double default_runs = ParameterValues(get_necker_network_parameters()).number("runs");
    add_network_options(command, *request,
                        part == BistablePart::kNetwork ? default_runs : kComparisonRuns);
  }
  if (part != BistablePart::kNetwork) {
    add_oscillator_options(command, *request);
  }
  if (part == BistablePart::kComparison) {
    add_comparison_options(command, *request);
  }
}

}  // namespace

void add_bistable_command(CLI::App& program, Context& context) {
  CLI::App& group = *program.add_subcommand("bistable", "Model how an ambiguous figure flips");
  group.require_subcommand(1);
  add_bistable_part(group, context, BistablePart::kNetwork, "network",
                    "Train many networks on the Necker cube");
  add_bistable_part(group, context, BistablePart::kOscillator, "oscillator",
                    "Move a wave packet in a well with a barrier");
  add_bistable_part(group, context, BistablePart::kComparison, "compare",
                    "Compare the models' dwell times with people's");
}

}  // namespace trompe::cli
