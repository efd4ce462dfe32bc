#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/progress.hpp"
#include "trompe/core/record.hpp"
#include "trompe/responses/responses.hpp"

namespace trompe {

/// With fewer participants, the bootstrap resamples trials and describes only those participants.
constexpr std::size_t kMinParticipantsToResample = 5;

struct ChoiceFitOptions {
  std::size_t resamples = 2000;
  std::uint64_t seed = 0;
  bool fits_each_participant = true;
};

/// The unit over which an interval is computed.
enum class SamplingUnit { kParticipants, kTrials };
constexpr auto get_enum_names(SamplingUnit /*unit*/) {
  return std::array{"people", "trials"};
}

/// Why the data do not determine a PSE. A fit has the first that applies.
enum class FitWarning {
  kNone,
  kNotRising,
  kNoContext,
  kWeakDependence,
  kOutOfRange,
  kStep,
  kNoNearbyLevel,
  kWideInterval,
};

/// The trials at one difference, or in one bin of differences, with negative contexts mirrored.
struct ChoiceProportion {
  double difference = 0;
  double trials = 0;
  /// Of first responses.
  double proportion = 0;

  TROMPE_FIELDS(difference, trials, proportion)
};

/// The psychometric function of one figure at one strength, |context|.
struct ChoiceFit {
  StimulusKey stimulus;
  double strength = 0;
  /// Empty for the pooled fit.
  std::string participant;
  std::size_t participant_count = 0;
  std::size_t trial_count = 0;

  /// NaN where the responses do not rise with the difference.
  double pse = 0;
  /// A pooled fit's 95% bootstrap interval. An end that the data leave open is infinite.
  double lo = 0;
  double hi = 0;
  SamplingUnit sampling_unit = SamplingUnit::kTrials;
  /// NaN also for a step.
  double sigma = 0;
  /// For a step, the differences on either side of it.
  Interval pse_range;
  FitWarning warning = FitWarning::kNone;
  /// NaN without reaction times.
  double median_reaction_ms = 0;
  /// By rising difference.
  std::vector<ChoiceProportion> proportions;
};

struct ChoiceFits {
  std::vector<ChoiceFit> pooled;
  std::vector<ChoiceFit> by_participant;
};

/// Sorted by figure, condition, strength and participant.
ChoiceFits fit_choices(const Responses& responses, const ChoiceFitOptions& options = {},
                       Progress& progress = get_silent_progress());

/// The one rule for whether models are scored against a human fit, whatever its source.
inline bool is_scored(const ChoiceFit& fit) {
  return fit.warning == FitWarning::kNone;
}

/// The fitted probability of the first response.
double predict_choice(double difference, double pse, double sigma);

/// The warning as a clause; empty if there is none.
std::string describe_warning(const ChoiceFit& fit);

}  // namespace trompe
