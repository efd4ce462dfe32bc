#include "trompe/responses/import/percepts.hpp"

#include <algorithm>
#include <set>

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/responses/import/exclusion_reason.hpp"

namespace trompe {
namespace {

bool marks_end_of_viewing(const std::string& word) {
  return is_one_of(word, {"end", "stop", "end-of-block", "end-of-the-block", "block-end"});
}

}  // namespace

PerceptReader::PerceptReader(const TrialTable& trials, std::span<const std::string> clear_percepts)
    : trials_(trials),
      clear_percepts_(clear_percepts),
      has_durations_(trials.has(Field::kDuration) || trials.has(Field::kDurationMs)) {
  for (std::size_t row = 1; row < trials.get_row_count() && !has_long_trials_; ++row) {
    const std::string trial = trials.get_text(row, Field::kTrial);
    has_long_trials_ = trials.has(Field::kPercept) && !trial.empty() &&
                       trial == trials.get_text(row - 1, Field::kTrial);
  }
}

std::optional<double> PerceptReader::get_seconds(std::size_t row, Field seconds_field,
                                                 Field milliseconds_field) const {
  const auto milliseconds = trials_.get_number(row, milliseconds_field);
  return milliseconds ? *milliseconds / 1000 : trials_.get_number(row, seconds_field);
}

bool PerceptReader::is_report(std::size_t row) const {
  return trials_.has(Field::kPercept) &&
         ((has_durations_ && get_seconds(row, Field::kDuration, Field::kDurationMs)) ||
          (!has_durations_ && get_seconds(row, Field::kTime, Field::kTimeMs)));
}

std::string PerceptReader::get_clear_percept(std::size_t row) const {
  const std::string word = trials_.get_text(row, Field::kPercept);
  const bool is_mixed =
      clear_percepts_.empty()
          ? is_one_of(word, {"mixed", "unclear", "neither", "both", "piecemeal", "transition"})
          : !std::ranges::contains(clear_percepts_, to_keyword(word), to_keyword);
  return is_mixed ? "" : to_keyword(word);
}

void PerceptReader::add(std::size_t row, const std::string& participant,
                        const StimulusKey& stimulus) {
  const Key key{participant, stimulus, trials_.get_text(row, Field::kSession),
                trials_.get_text(row, Field::kBlock),
                has_long_trials_ ? trials_.get_text(row, Field::kTrial) : ""};
  const auto open = open_viewings_.find(key);
  bool continues = open != open_viewings_.end();
  if (continues) {
    const std::size_t previous = viewings_[open->second].second.back();
    const auto time = get_seconds(row, Field::kTime, Field::kTimeMs);
    const bool clock_restarted = time && time < get_seconds(previous, Field::kTime, Field::kTimeMs);
    const bool has_ended = marks_end_of_viewing(trials_.get_text(previous, Field::kPercept));
    if (clock_restarted && !has_ended && (trials_.has(Field::kBlock) || has_long_trials_)) {
      throw InputError(
          "{}: the time goes back within one viewing. Sort the rows by time, or name the column "
          "that tells viewings apart, as in --column block=NAME.",
          trials_.locate(row, Field::kPercept));
    }
    continues = !clock_restarted && !has_ended;
  }
  if (!continues) {
    open_viewings_[key] = viewings_.size();
    viewings_.push_back({key, {}});
  }
  viewings_[open_viewings_[key]].second.push_back(row);
}

PerceptBlock PerceptReader::read_viewing(std::span<const std::size_t> rows,
                                         Responses& responses) const {
  PerceptBlock block;
  std::set<std::string> percepts;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::size_t row = rows[index];
    if (marks_end_of_viewing(trials_.get_text(row, Field::kPercept))) {
      ++responses.excluded_counts[to_string(ExclusionReason::kEndMarker)];
      break;
    }
    const std::string percept = get_clear_percept(row);
    if (!percept.empty()) {
      percepts.insert(percept);
    }
    if (percepts.size() > 2 && clear_percepts_.empty()) {
      throw InputError("{}: which of '{}' are clear percepts? Name them, as in --answers a,b.",
                       trials_.locate(row, Field::kPercept), join(percepts, "', '"));
    }
    double duration = 0;
    if (has_durations_) {
      duration = *get_seconds(row, Field::kDuration, Field::kDurationMs);
    } else if (index + 1 < rows.size()) {
      duration = *get_seconds(rows[index + 1], Field::kTime, Field::kTimeMs) -
                 *get_seconds(row, Field::kTime, Field::kTimeMs);
    }
    if (duration < 0) {
      throw InputError("{}: this phase has a negative duration, {} s.",
                       trials_.locate(row, Field::kPercept), duration);
    }
    // A key that is held down reports the same percept again and again.
    if (!has_durations_ && index > 0 && percept == get_clear_percept(rows[index - 1])) {
      block.phases.back().duration += duration;
    } else {
      block.phases.push_back({.duration = duration, .is_mixed = percept.empty()});
    }
  }
  return block;
}

void PerceptReader::finish(Responses& responses) const {
  for (const auto& [key, rows] : viewings_) {
    PerceptBlock block = read_viewing(rows, responses);
    if (block.phases.empty()) {
      continue;
    }
    ++responses.excluded_counts[to_string(ExclusionReason::kTruncatedPhase)];
    block.observer = std::get<0>(key);
    responses.viewings.push_back({std::get<1>(key), std::move(block)});
  }
}

}  // namespace trompe
