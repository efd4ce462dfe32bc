#include "trompe/experiment/export.hpp"

#include <format>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/experiment/record_json.hpp"
#include "trompe/experiment/scoring.hpp"
#include "trompe/responses/export_format.hpp"

namespace trompe {
namespace {

const std::vector<std::string> kIdentityColumns = {"participant", "session",  "trial",
                                                   "block",       "illusion", "practice"};
const std::vector<std::string> kResponseColumns = {
    "bias",        "bias_deg", "start",    "upper_tilt", "lower_tilt",  "ranking",
    "arrangement", "rating",   "strength", "response",   "chose_first", "correct",
    "percept",     "time",     "duration", "rt_ms"};

std::vector<std::string> list_leading_columns(const std::vector<std::string>& parameter_names) {
  std::vector<std::string> columns = kIdentityColumns;
  columns.append_range(parameter_names);
  columns.append_range(kResponseColumns);
  return columns;
}

/// Names the first rule that the session violates. `results` are those of its trials that are not
/// practice.
std::optional<std::string> find_exclusion_reason(const ExclusionRules& rules,
                                                 const ExperimentSession& session,
                                                 std::span<const TrialResult> results) {
  std::vector<double> catch_scores;
  std::vector<double> reaction_times;
  double interruption_count = 0;
  for (const TrialResult& result : results) {
    if (result.catch_ && result.correct) {
      catch_scores.push_back(*result.correct);
    }
    if (result.rt_ms) {
      reaction_times.push_back(*result.rt_ms);
    }
    interruption_count += static_cast<double>(result.interruptions);
  }
  if (rules.require_finished && session.get_status() != SessionStatus::kFinished) {
    return "unfinished session";
  }
  // Without data a statistic is NaN, which violates no rule.
  if (rules.min_catch_accuracy && mean(catch_scores) < *rules.min_catch_accuracy - 1e-9) {
    return std::format("catch accuracy below {}", format_number(*rules.min_catch_accuracy));
  }
  if (rules.min_median_rt_ms && median(reaction_times) < *rules.min_median_rt_ms) {
    return std::format("median reaction time below {} ms", format_number(*rules.min_median_rt_ms));
  }
  if (rules.max_interruptions && interruption_count > *rules.max_interruptions) {
    return std::format("more than {} interruptions", format_number(*rules.max_interruptions));
  }
  return std::nullopt;
}

}  // namespace

const std::vector<std::string>& list_fixed_export_columns() {
  static const std::vector<std::string> columns = [] {
    auto names = list_leading_columns(split_field_names(TrialResult::kFieldNames));
    names.insert(names.end(), {"answered_at", "monitor", kSessionStatusColumn, kExcludedColumn,
                               kExportFormatColumn});
    return names;
  }();
  return columns;
}

ExportBuilder::ExportBuilder(const std::vector<std::string>& parameter_names)
    : table_("The export", list_leading_columns(parameter_names)) {}

void ExportBuilder::add_session(const ExportSettings& settings, const ExperimentSession& session,
                                std::span<const StoredTrial> trials, const Json& extra_columns) {
  std::vector<Json> records;
  std::vector<TrialResult> results;
  for (const StoredTrial& trial : trials) {
    if (trial.result.empty()) {
      continue;
    }
    Json& record = records.emplace_back(Json{{"participant", session.participant},
                                             {"session", session.id},
                                             {"trial", trial.position + 1},
                                             {"block", trial.block + 1},
                                             {"illusion", settings.figures.at(trial.block)},
                                             {"practice", trial.is_practice ? 1 : 0}});
    record.update(parse_json(trial.parameters, "A trial's parameters"));
    const Json result = parse_json(trial.result, "A trial's result");
    record.update(result);
    record["answered_at"] = trial.answered_at;
    if (!trial.is_practice) {
      results.push_back(value_from_json<TrialResult>(result, "result"));
    }
  }

  Json session_columns = {{"monitor", settings.monitor}};
  const Json screening = parse_json(session.screening, "The screening answers");
  for (const auto& [name, answer] : screening.items()) {
    session_columns["screening_" + name] = answer;
  }
  session_columns.update(extra_columns);
  session_columns[kSessionStatusColumn] = to_string(session.get_status());
  const auto reason = find_exclusion_reason(settings.exclusion, session, results);
  session_columns[kExcludedColumn] = reason ? Json(*reason) : Json();
  session_columns[kExportFormatColumn] = kExportFormat;

  for (Json& record : records) {
    record.update(session_columns);
    const Json phases = record.value("phases", Json::array({Json::object()}));
    record.erase("phases");
    for (const Json& phase : phases) {
      record.update(phase);
      table_.add(record);
    }
  }
}

Table export_trials(const ExperimentStore& store) {
  const ExportSettings settings = store.read_export_settings();
  ExportBuilder builder(settings.parameter_names);
  for (const ExperimentSession& session : store.read_sessions()) {
    builder.add_session(settings, session, store.read_trials(session), Json::object());
  }
  return builder.finish();
}

std::vector<SessionSummary> summarise_sessions(const ExperimentStore& store) {
  return transform_to_vector(store.read_sessions(), [](const ExperimentSession& session) {
    return SessionSummary{session.participant, session.get_status(), session.completed_count,
                          session.trial_count, session.started_at,   session.answered_at};
  });
}

}  // namespace trompe
