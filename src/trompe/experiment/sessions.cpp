#include "trompe/experiment/sessions.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "trompe/analysis/statistics.hpp"
#include "trompe/experiment/plan.hpp"
#include "trompe/experiment/record_json.hpp"
#include "trompe/experiment/scoring.hpp"
#include "trompe/io/cell_text.hpp"

namespace trompe {
namespace {

/// A code must survive a spreadsheet's cell unchanged, and cannot be an email address.
void require_participant_code(const std::string& code) {
  const auto is_allowed = [](unsigned char character) {
    return character < 128 &&
           (std::isalnum(character) != 0 || character == '-' || character == '_');
  };
  if (code.empty() || code.size() > kMaxParticipantCodeLength || code[0] == '-' ||
      !std::ranges::all_of(code, is_allowed)) {
    throw InputError("A participant code is 1 to {} letters (A to Z), digits, - or _.",
                     kMaxParticipantCodeLength);
  }
  if (is_missing_word(code)) {
    throw InputError("Tables read '{}' as a missing value. Please use another code.", code);
  }
}

/// An adaptive trial may show any level of the planned track and context.
const BundleCondition& get_shown_condition(const BundleBlock& block, const PlannedTrial& trial,
                                           const TrialResponse& response) {
  const BundleCondition& planned = block.conditions[trial.condition];
  if (!planned.adaptive || trial.is_practice) {
    return planned;
  }
  if (const std::size_t index = response.condition.value_or(block.conditions.size());
      index < block.conditions.size()) {
    const auto& level = block.conditions[index].adaptive;
    if (level && level->track == planned.adaptive->track &&
        level->is_mirrored == planned.adaptive->is_mirrored) {
      return block.conditions[index];
    }
  }
  throw InputError("'condition' must be a level of the trial's adaptive track.");
}

/// A result for each built-in figure that was adjusted in `trials`, which are one participant's.
std::vector<FeedbackResult> compute_feedback(const ExportSettings& settings,
                                             std::span<const StoredTrial> trials) {
  struct Biases {
    std::vector<double> measured;
    std::vector<double> published;
  };
  const std::vector<Figure>& figures = get_built_in_figures();
  std::map<std::string, Biases> by_figure;
  for (const StoredTrial& trial : trials) {
    const auto bias = parse_as_json<TrialResult>(trial.result, "result").bias;
    const auto figure = std::ranges::find(figures, settings.figures.at(trial.block), &Figure::name);
    if (bias && !trial.is_practice && figure != figures.end() && figure->stand_in) {
      const ParameterValues values(figure->parameters,
                                   assignments_from_json(Json::parse(trial.parameters)));
      const double sign = get_setting_sign(*figure, values);
      by_figure[figure->name].measured.push_back(sign * *bias);
      by_figure[figure->name].published.push_back(sign * figure->stand_in->setting(values));
    }
  }
  std::vector<FeedbackResult> results;
  for (const auto& [name, biases] : by_figure) {
    const Figure& figure = find_figure(name);
    const auto [low, high] = compute_t_interval(biases.measured);
    results.push_back(
        {.title = figure.title,
         .description = figure.description,
         .unit = find_named("parameter", kSettingParameter, figure.parameters).unit,
         .trial_count = biases.measured.size(),
         .bias = mean(biases.measured),
         .interval = std::isfinite(low) ? std::optional(NumberRange{low, high}) : std::nullopt,
         .published = mean(biases.published),
         .source = figure.stand_in->source});
  }
  return results;
}

}  // namespace

SessionManager::SessionManager(ExperimentStore& store, const BundleManifest& manifest,
                               std::uint64_t seed)
    : store_(store), manifest_(manifest), seed_(seed) {
  for (const BundleBlock& block : manifest.blocks) {
    auto& indices = condition_indices_.emplace_back();
    for (std::size_t index = 0; index < block.conditions.size(); ++index) {
      indices.try_emplace(block.conditions[index].parameters, index);
    }
  }
}

bool SessionManager::begin_session(const std::string& key, const Enrolment& enrolment) const {
  if (!enrolment.consent) {
    throw InputError("A session cannot begin without consent.");
  }
  require_participant_code(enrolment.participant);
  const std::vector<ScreeningQuestion>& questions = manifest_.page.questions;
  Json screening = Json::object();
  bool is_eligible = true;
  for (std::size_t index = 0; index < questions.size(); ++index) {
    const ScreeningQuestion& question = questions[index];
    if (enrolment.screening.size() != questions.size() ||
        enrolment.screening[index] >= question.answers.size()) {
      throw InputError("'screening' must answer each of the {} questions.", questions.size());
    }
    const std::string& answer = question.answers[enrolment.screening[index]];
    screening[question.name] = answer;
    is_eligible &= question.accept.empty() || std::ranges::contains(question.accept, answer);
  }

  std::vector<StoredTrial> plan;
  if (is_eligible) {
    for (const PlannedTrial& trial : plan_trials(manifest_, seed_, enrolment.participant)) {
      plan.push_back({plan.size(), trial.block, trial.is_practice,
                      manifest_.blocks[trial.block].conditions[trial.condition].parameters,
                      trial.arrangement});
    }
  }
  // The letter keeps a spreadsheet from reading an id such as 12e45 as a number.
  return store_.begin_session(
      key, {"s" + generate_token().substr(0, 16), enrolment.participant, screening.dump()}, plan);
}

PlannedTrial SessionManager::get_planned_trial(const StoredTrial& trial) const {
  return {trial.block, trial.is_practice, condition_indices_.at(trial.block).at(trial.parameters),
          trial.arrangement};
}

SessionState SessionManager::read_state(const ExperimentSession& session) const {
  SessionState state{session.participant};
  const std::vector<StoredTrial> trials = store_.read_trials(session);
  for (const StoredTrial& trial : trials) {
    state.plan.push_back(get_planned_trial(trial));
    if (!trial.result.empty()) {
      const bool chose_second = manifest_.blocks[trial.block].adaptive_model &&
                                parse_as_json<TrialResult>(trial.result, "result").chose_first == 0;
      state.choices.push_back(chose_second ? 1 : 0);
    }
  }
  if (manifest_.page.show_results && session.get_status() == SessionStatus::kFinished) {
    state.results = compute_feedback(manifest_.export_, trials);
  }
  return state;
}

ResponseReceipt SessionManager::save_response(const ExperimentSession& session,
                                              const TrialResponse& response) const {
  if (response.position > session.completed_count) {
    throw InputError("'position' must be at most {}, got {}.", session.completed_count,
                     response.position);
  }
  auto trial = store_.find_trial(session, response.position);
  if (!trial || response.position < session.completed_count) {
    return {session.completed_count};
  }
  const PlannedTrial planned = get_planned_trial(*trial);
  const BundleCondition& condition =
      get_shown_condition(manifest_.blocks[trial->block], planned, response);
  trial->parameters = condition.parameters;
  trial->result = format_as_json(score_response(condition, planned, response));
  store_.save_result(session, *trial);
  return {response.position + 1};
}

}  // namespace trompe
