#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "trompe/experiment/manifest.hpp"

// What the pages exchange with the local server, and what a static site uploads.

namespace trompe {

inline constexpr std::size_t kMaxParticipantCodeLength = 64;

struct PlannedTrial {
  std::size_t block = 0;
  bool is_practice = false;
  /// An index into the block's conditions. In an adaptive trial it fixes only the track and the
  /// context, and the browser selects the level.
  std::size_t condition = 0;
  /// The start frame of each control, or the ranked drawings from left to right.
  std::vector<std::size_t> arrangement;
  TROMPE_FIELDS(block, is_practice, condition, arrangement)
};

struct DisplayState {
  CalibrationMethod method = CalibrationMethod::kTyped;
  double pixels_per_degree = 0;
  double distance_cm = 0;
  /// CSS pixels for each canvas pixel.
  double scale = 0;
  double pixel_ratio = 0;
  double window_width = 0;
  double window_height = 0;
  TROMPE_FIELDS(method, pixels_per_degree, distance_cm, scale, pixel_ratio, window_width,
                window_height)
};

struct PerceptChange {
  double time_ms = 0;
  /// An index into the task's percepts.
  std::size_t percept = 0;
  TROMPE_FIELDS(time_ms, percept)
};

/// An unscored response. Each kind of task uses one of `frames`, `order`, `choice` and `changes`.
struct TrialResponse {
  std::size_t position = 0;
  /// The condition that an adaptive trial showed.
  std::optional<std::size_t> condition;
  std::optional<std::vector<std::size_t>> frames;
  std::optional<std::vector<std::size_t>> order;
  std::optional<std::size_t> choice;
  std::optional<std::vector<PerceptChange>> changes;
  std::optional<double> rt_ms;
  std::size_t interruptions = 0;
  DisplayState display;
  TROMPE_FIELDS(position, condition, frames, order, choice, changes, rt_ms, interruptions, display)
};

struct Enrolment {
  std::string participant;
  bool consent = false;
  /// The index of the answer to each screening question.
  std::vector<std::size_t> screening;
  TROMPE_FIELDS(participant, consent, screening)
};

/// A participant's mean setting of one figure, and the published one for the same conditions.
struct FeedbackResult {
  std::string title;
  std::string description;
  std::string unit;
  std::size_t trial_count = 0;
  double bias = 0;
  std::optional<NumberRange> interval;
  double published = 0;
  std::string source;
  TROMPE_FIELDS(title, description, unit, trial_count, bias, interval, published, source)
};

struct SessionState {
  std::string participant;
  /// Empty if the participant was screened out.
  std::vector<PlannedTrial> plan;
  /// An entry for each completed trial. In an adaptive block it is the index of the response.
  std::vector<std::size_t> choices;
  std::vector<FeedbackResult> results;
  TROMPE_FIELDS(participant, plan, choices, results)
};

struct ResponseReceipt {
  /// The position of the session's next trial.
  std::size_t position = 0;
  TROMPE_FIELDS(position)
};

enum class SessionStatus { kRunning, kFinished, kScreenedOut };
constexpr auto get_enum_names(SessionStatus) {
  return std::array{"running", "finished", "screened out"};
}

/// A row of `trompe experiment status`.
struct SessionSummary {
  std::string participant;
  SessionStatus status = SessionStatus::kRunning;
  std::size_t answered = 0;
  std::size_t trials = 0;
  std::string started_at;
  std::string answered_at;
  TROMPE_FIELDS(participant, status, answered, trials, started_at, answered_at)
};

struct ExperimentProgress {
  std::string title;
  std::vector<SessionSummary> sessions;
  TROMPE_FIELDS(title, sessions)
};

struct ParticipantReference {
  std::string participant;
  TROMPE_FIELDS(participant)
};

struct SessionKey {
  std::string key;
  TROMPE_FIELDS(key)
};

struct ScreeningResponse {
  std::string name;
  std::string answer;
  TROMPE_FIELDS(name, answer)
};

struct LoggedTrial {
  PlannedTrial trial;
  BundleCondition condition;
  TrialResponse response;
  std::string answered_at;
  TROMPE_FIELDS(trial, condition, response, answered_at)
};

/// Some or all trials of a static site's session, with all that is needed to score them.
struct SessionLog {
  /// Identifies the format. DataPipe's validation requires a member with this name by default.
  std::string trial_type = "trompe-session";
  int format_version = kBundleFormat;
  std::string bundle;
  ExportSettings export_;
  std::string session;
  std::string participant;
  std::optional<std::string> prolific_study;
  std::optional<std::string> prolific_session;
  std::vector<ScreeningResponse> screening;
  std::size_t trial_count = 0;
  std::vector<LoggedTrial> trials;
  TROMPE_FIELDS(trial_type, format_version, bundle, export_, session, participant, prolific_study,
                prolific_session, screening, trial_count, trials)
};

struct SiteConfig {
  OnlineDesign online;
  /// The files with a list of `PlannedTrial`. A participant's code selects one.
  std::vector<std::string> orders;
  SessionLog empty_log;
  TROMPE_FIELDS(online, orders, empty_log)
};

/// The file experiment.json, which the participant's page loads first.
struct PageConfig {
  /// Separates the browser storage of experiments that share an origin.
  std::string storage_id;
  PageSettings settings;
  std::vector<BundleBlock> blocks;
  /// Absent on the local server.
  std::optional<SiteConfig> site;
  NumberRange screen_inches_range = kScreenInchesRange;
  NumberRange distance_cm_range = kDistanceCmRange;
  std::size_t max_code_length = kMaxParticipantCodeLength;
  TROMPE_FIELDS(storage_id, settings, blocks, site, screen_inches_range, distance_cm_range,
                max_code_length)
};

}  // namespace trompe
