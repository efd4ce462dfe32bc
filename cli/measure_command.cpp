#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "command.hpp"
#include "import_options.hpp"
#include "model_options.hpp"
#include "trompe/commands/measure.hpp"
#include "trompe/measurement/forced_choice/method.hpp"

namespace trompe::cli {
namespace {

struct MeasureArguments {
  /// Figures, and parameters as NAME=VALUE.
  std::vector<std::string> words;
  std::vector<std::string> models;
  std::vector<std::filesystem::path> part_directories;
  MeasureRequest request;
  RunOptions run_options;
  bool is_dry_run = false;
};

std::string describe_bias(double bias, double lo, double hi) {
  return std::isnan(lo) ? std::format("{:.3g}", bias)
                        : std::format("{:.3g} ({:.3g} to {:.3g})", bias, lo, hi);
}

std::string describe_estimate(const BiasEstimate& estimate) {
  if (!estimate.valid) {
    return "not measurable: " + to_string(estimate.reason);
  }
  return describe_bias(estimate.bias, estimate.lo, estimate.hi) +
         (estimate.settled == false ? ", unsettled" : "");
}

/// A row for each model and layer, with its score and its bias at the largest strength.
std::string describe_measured_figure(const Measurement& measurement, const Scoreboard& board,
                                     const MeasuredFigure& figure) {
  std::vector<BiasEstimate> estimates = measurement.estimates;
  std::erase_if(estimates, [&](const BiasEstimate& row) { return row.figure != figure.figure; });
  if (estimates.empty()) {
    return "";
  }
  const double strength = std::ranges::max(estimates, {}, &BiasEstimate::strength).strength;
  Table table{.columns = {"model", "layer", "score", "agreement", "threshold / σ",
                          std::format("bias at strength {} ({})", strength, figure.unit)}};
  for (const HumanBiasRow& human : measurement.human_biases) {
    if (human.figure == figure.figure && human.strength == strength) {
      table.add_row({std::format("people ({})", to_string(figure.people)),
                     {},
                     {},
                     {},
                     {},
                     describe_bias(human.bias, human.lo, human.hi)});
    }
  }
  for (const LayerScore& layer : board.layers) {
    const SeriesScore& series = layer.series;
    if (series.figure != figure.figure) {
      continue;
    }
    const auto estimate = std::ranges::find_if(estimates, [&](const BiasEstimate& row) {
      return row.model == series.model && row.layer == series.layer && row.strength == strength;
    });
    const bool is_scored_stage = series.layer == to_string(figure.stage);
    table.add_row({series.model, series.layer + (is_scored_stage ? " (scored)" : ""),
                   make_finite_cell(series.score), make_finite_cell(series.agreement),
                   make_finite_cell(series.precision_ratio),
                   estimate == estimates.end() ? "" : describe_estimate(*estimate)});
  }
  return std::format("{}, matched to σ = {:.3g} ({})\n{}\n", figure.figure, figure.sigma,
                     figure.sigma_source, format_table(table));
}

std::string describe_measure_outcome(const MeasureOutcome& outcome, const Scoreboard& board) {
  std::string text;
  std::set<std::string> credits;
  for (const MeasuredFigure& figure : outcome.measurement.figures) {
    text += describe_measured_figure(outcome.measurement, board, figure);
    if (figure.people != HumanSource::kNone) {
      credits.insert(figure.credit);
    }
  }
  for (const std::string& credit : credits) {
    text += std::format("People: {}\n\n", credit);
  }
  for (const Sentence& sentence : outcome.results.sentences) {
    text += sentence.text + "\n";
  }
  return outcome.report.empty() ? text : text + "\nReport: " + outcome.report.string();
}

Json to_measure_document(const MeasureOutcome& outcome, const Scoreboard& board) {
  const Measurement& measurement = outcome.measurement;
  const auto to_json = [](const auto& rows) {
    return table_to_records(to_table(rows));
  };
  Json document = {{"estimates", to_json(measurement.estimates)},
                   {"layers", to_json(board.layers)},
                   {"people", to_json(measurement.human_biases)},
                   {"figures", to_json(measurement.figures)},
                   {"scoreboard", to_json(board.cells)},
                   {"sensitivity", to_json(board.sensitivity)},
                   {"summary", to_json(board.summaries)},
                   {"comparisons", to_json(board.comparisons)},
                   {"missing_models", to_json(measurement.missing_models)}};
  if (!outcome.report.empty()) {
    document["report"] = outcome.report.string();
  }
  return document;
}

void print_request_counts(const std::vector<RequestCount>& counts, Context& context) {
  std::size_t control_total = 0;
  std::size_t main_total = 0;
  for (const RequestCount& count : counts) {
    control_total += count.control_requests;
    main_total += count.main_requests;
  }
  const Table table = to_table(counts);
  context.print_result({{"requests", table_to_records(table)}},
                       std::format("{}\nA run would send {} requests for the controls, and up to "
                                   "{} more if those are passed.",
                                   format_table(table), control_total, main_total));
}

void run_measure_command(MeasureArguments arguments, Context& context) {
  MeasureOptions& options = arguments.request.options;
  std::vector<std::string> figure_names;
  for (const std::string& word : arguments.words) {
    if (word.contains('=')) {
      options.parameters.push_back(parse_assignment(word));
    } else {
      figure_names.push_back(word);
    }
  }
  options.figures = find_measurable_figures(figure_names);
  options.models = parse_model_choices(arguments.models);
  options.seed = context.seed;
  arguments.request.parts.assign_range(arguments.part_directories);
  arguments.run_options.force = context.force;

  if (arguments.is_dry_run) {
    print_request_counts(count_requests(options, context.console), context);
    return;
  }
  const MeasureOutcome outcome =
      run_measure(arguments.request, arguments.run_options, context.console);
  if (!outcome.measurement.missing_models.empty()) {
    context.exit_status = kExitPartlyDone;
  }
  const Scoreboard board = build_scoreboard(outcome.measurement);
  context.print_result(to_measure_document(outcome, board),
                       describe_measure_outcome(outcome, board));
}

}  // namespace

void add_measure_command(CLI::App& program, Context& context) {
  const auto arguments = std::make_shared<MeasureArguments>();
  CLI::App& command =
      add_command(program, context, "measure", "Measure a network's illusions in people's units",
                  [arguments, &context] { run_measure_command(*arguments, context); });
  MeasureRequest& request = arguments->request;
  MeasureOptions& options = request.options;
  const auto positive = CLI::Validator(CLI::PositiveNumber).description("");
  const std::vector<CLI::Option*> method = {
      command
          .add_option("FIGURE", arguments->words,
                      "Figures, or '2afc' or 'all'; parameters as NAME=VALUE")
          ->delimiter(','),
      command.add_option("--models,--model", arguments->models, "Models, with commas between")
          ->delimiter(',')
          ->allow_extra_args(false),
      command.add_option("--layers,--layer", options.layers, "Shallow to deep (default: L1 to L6)")
          ->delimiter(',')
          ->allow_extra_args(false),
      command
          .add_option("--strength", options.strengths, "Strengths (default: all that people saw)")
          ->delimiter(','),
      command.add_option("--responses", request.response_files,
                         "Files of your own participants' trials"),
      command.add_option("--sigma", options.sigma, "The precision to match (default: people's)"),
      command.add_option("--training", options.training_count, "Training figures (default: 2000)")
          ->check(positive),
      command.add_option("--shifts", options.shift_count, "Shifts of the real figure (default: 6)")
          ->check(positive),
      command.add_flag_callback(
          "--no-controls", [&options] { options.has_controls = false; },
          "Omit the untrained controls and raw pixels"),
      command.add_flag("--sensitivity", options.includes_sensitivity,
                       "Also vary the training regime and the figure's size"),
      add_device_option(command, request.device),
      command.add_option("--cache", arguments->run_options.work.cache,
                         "Keep finished work here (default: in --out)")};
  CLI::Option* dry_run =
      command.add_flag("--dry-run", arguments->is_dry_run, "Count the requests, and send none");
  for (CLI::Option* option :
       {command.add_option("--endpoint", options.chat.endpoint, "The API's base URL"),
        command.add_option("--api-key-env", options.chat.api_key_variable,
                           "The environment variable with its key"),
        command.add_option("--concurrency", options.chat.concurrency, "Requests in flight")
            ->capture_default_str(),
        command.add_option("--max-tokens", options.chat.max_tokens, "The limit on a reply")
            ->capture_default_str(),
        command.add_option("--replies", options.chat.reply_directory,
                           "Store replies here (default: the user's cache)"),
        dry_run}) {
    option->group("Models named chat:NAME");
  }
  add_import_options(command, request.import);
  CLI::Option* out = command.add_option("--out", arguments->run_options.output_directory,
                                        "A directory for the scoreboard and its tables");
  command.add_option("--scores", request.scores_file, "A table of your own scores for each model")
      ->needs(out);
  CLI::Option* from = command.add_option("--from", arguments->part_directories,
                                         "Combine these directories' measurements instead");
  from->excludes(dry_run);
  for (CLI::Option* option : method) {
    from->excludes(option);
  }
}

}  // namespace trompe::cli
