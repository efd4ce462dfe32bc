#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "trompe/responses/import/trial_table.hpp"

namespace trompe {

/// Gathers a table's percept reports into viewings. A row is a phase with its duration, or the time
/// at which a percept began.
class PerceptReader {
 public:
  /// `clear_percepts` may be empty: then every word but "mixed" and its like is a clear percept.
  PerceptReader(const TrialTable& trials, std::span<const std::string> clear_percepts);

  bool is_report(std::size_t row) const;
  void add(std::size_t row, const std::string& participant, const StimulusKey& stimulus);
  void finish(Responses& responses) const;

 private:
  using Key = std::tuple<std::string, StimulusKey, std::string, std::string, std::string>;

  std::optional<double> get_seconds(std::size_t row, Field seconds_field,
                                    Field milliseconds_field) const;
  /// Empty for a mixed phase.
  std::string get_clear_percept(std::size_t row) const;
  PerceptBlock read_viewing(std::span<const std::size_t> rows, Responses& responses) const;

  const TrialTable& trials_;
  std::span<const std::string> clear_percepts_;
  bool has_durations_;
  /// Whether a trial is a viewing, and not a single report.
  bool has_long_trials_ = false;
  /// The rows of each viewing, and whose they are.
  std::vector<std::pair<Key, std::vector<std::size_t>>> viewings_;
  std::map<Key, std::size_t> open_viewings_;
};

}  // namespace trompe
