#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "trompe/core/record.hpp"
#include "trompe/responses/choice_fits.hpp"

// What `trompe fit` reports. A field's name is a documented column.

namespace trompe {

struct ConditionKey {
  /// As the user's files spell it.
  std::string illusion;
  std::string condition;

  TROMPE_FIELDS(illusion, condition)
};

struct MeanSettingRow {
  ConditionKey key;
  std::size_t people = 0;
  std::size_t trials = 0;
  double bias = 0;
  double lo = 0;
  double hi = 0;
  std::string unit;
  SamplingUnit interval_over = SamplingUnit::kParticipants;

  TROMPE_FIELDS(key, people, trials, bias, lo, hi, unit, interval_over)
};

struct ParticipantSettingRow {
  ConditionKey key;
  std::string participant;
  double bias = 0;

  TROMPE_FIELDS(key, participant, bias)
};

struct RankingFractionsRow {
  ConditionKey key;
  std::size_t people = 0;
  std::size_t trials = 0;
  double order_123 = 0;
  double order_132 = 0;
  double order_213 = 0;
  double order_231 = 0;
  double order_312 = 0;
  double order_321 = 0;

  TROMPE_FIELDS(key, people, trials, order_123, order_132, order_213, order_231, order_312,
                order_321)
};

struct RatingFractionsRow {
  ConditionKey key;
  std::size_t people = 0;
  std::size_t trials = 0;
  double none = 0;
  double weak = 0;
  double clear = 0;
  double mean = 0;
  double lo = 0;
  double hi = 0;
  SamplingUnit interval_over = SamplingUnit::kParticipants;

  TROMPE_FIELDS(key, people, trials, none, weak, clear, mean, lo, hi, interval_over)
};

struct PooledFitRow {
  ConditionKey key;
  double strength = 0;
  std::size_t people = 0;
  std::size_t trials = 0;
  double pse = 0;
  /// Cells, so that an open end is written as `inf` and not as missing.
  Cell lo;
  Cell hi;
  double sigma = 0;
  double rt_ms = 0;
  SamplingUnit interval_over = SamplingUnit::kParticipants;
  std::string doubt;

  TROMPE_FIELDS(key, strength, people, trials, pse, lo, hi, sigma, rt_ms, interval_over, doubt)
};

struct ParticipantFitRow {
  ConditionKey key;
  double strength = 0;
  std::string participant;
  std::size_t trials = 0;
  double pse = 0;
  double sigma = 0;
  double rt_ms = 0;
  std::string doubt;

  TROMPE_FIELDS(key, strength, participant, trials, pse, sigma, rt_ms, doubt)
};

struct ProportionRow {
  ConditionKey key;
  double strength = 0;
  ChoiceProportion observed;

  TROMPE_FIELDS(key, strength, observed)
};

struct ExclusionRow {
  std::string reason;
  std::size_t rows = 0;

  TROMPE_FIELDS(reason, rows)
};

struct FitResults {
  std::vector<RankingFractionsRow> rankings;
  std::vector<RatingFractionsRow> ratings;
  std::vector<MeanSettingRow> settings;
  std::vector<MeanSettingRow> overall_settings;
  std::vector<ParticipantSettingRow> participant_settings;
  std::vector<PooledFitRow> pooled_fits;
  std::vector<ProportionRow> proportions;
  std::vector<ParticipantFitRow> participant_fits;
  std::vector<std::pair<ConditionKey, DwellAnalysis>> dwell_times;
  std::vector<ExclusionRow> exclusions;

  /// What a reader must know to use the numbers.
  std::vector<std::string> notes;
  std::vector<std::string> participants;
  std::size_t rows_read = 0;
  std::size_t rows_used = 0;
};

FitResults fit_responses(const Responses& responses, const ChoiceFitOptions& options = {},
                         Progress& progress = get_silent_progress());

}  // namespace trompe
