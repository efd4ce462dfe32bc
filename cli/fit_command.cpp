#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "command.hpp"
#include "import_options.hpp"
#include "trompe/commands/fit.hpp"

namespace trompe::cli {
namespace {

struct FitArguments {
  FitRequest request;
  bool by_participant = false;
};

Table drop_blank_columns(Table table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    if (std::ranges::all_of(table.rows, [&](const auto& row) { return row[column] == Cell(""); })) {
      table.columns.erase(table.columns.begin() + column);
      for (std::vector<Cell>& row : table.rows) {
        row.erase(row.begin() + column);
      }
    }
  }
  return table;
}

void print_fit_results(const FitResults& results, bool by_participant, Context& context) {
  Json document = {{"participants", results.participants},
                   {"rows_read", results.rows_read},
                   {"rows_used", results.rows_used},
                   {"notes", results.notes}};
  std::string text = std::format("People: {}. Rows used: {} of {}. Intervals are 95%.\n",
                                 results.participants.size(), results.rows_used, results.rows_read);
  for (const auto& [name, title, table, is_by_participant] : make_fit_tables(results)) {
    document[name] = table_to_records(table);
    if (!table.rows.empty() && (by_participant || !is_by_participant)) {
      text += std::format("\n{}\n{}", title, format_table(drop_blank_columns(table)));
    }
  }
  for (const std::string& note : results.notes) {
    text += std::format("\n{}\n", note);
  }
  context.print_result(document, text);
}

void run_fit_command(FitArguments& arguments, Context& context) {
  arguments.request.options.seed = context.seed;
  arguments.request.force = context.force;
  print_fit_results(run_fit(arguments.request, context.console), arguments.by_participant, context);
}

}  // namespace

void add_fit_command(CLI::App& program, Context& context) {
  const auto arguments = std::make_shared<FitArguments>();
  CLI::App& command = add_command(program, context, "fit",
                                  "Summarise participants' responses, yours or another lab's",
                                  [arguments, &context] { run_fit_command(*arguments, context); });
  FitRequest& request = arguments->request;
  command
      .add_option("files", request.files,
                  "An experiment's store or export, jsPsych or PsychoPy files, or long tables")
      ->required();
  command.add_option("--out", request.output_directory, "A directory for the tables, as CSV");
  command.add_flag("--by-person", arguments->by_participant,
                   "Also print each participant's values");
  command.add_option("--resamples", request.options.resamples, "Bootstrap resamples")
      ->capture_default_str();
  add_import_options(command, request.import);
}

}  // namespace trompe::cli
