#include "trompe/responses/choice_fits.hpp"

#include <algorithm>
#include <cmath>
#include <flat_set>
#include <format>
#include <ranges>
#include <utility>

#include "trompe/analysis/probit.hpp"
#include "trompe/analysis/psychometric.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/validation.hpp"
#include "trompe/responses/adaptive_sigma.hpp"

namespace trompe {
namespace {

using ChoiceGroup = std::vector<const ChoiceResponse*>;

/// A trial at -c is the mirror image of one at +c, so both signs lie on one function.
std::vector<BinaryTrial> fold_contexts(const ChoiceGroup& choices) {
  std::vector<BinaryTrial> trials;
  std::map<std::string, std::size_t> clusters;
  for (const ChoiceResponse* choice : choices) {
    const bool is_mirrored = choice->context < 0;
    trials.push_back(
        {.level = is_mirrored ? -choice->difference : choice->difference,
         .yes = choice->chose_first != is_mirrored,
         .cluster = clusters.try_emplace(choice->participant, clusters.size()).first->second,
         .weight = choice->weight});
  }
  return trials;
}

std::vector<ChoiceProportion> bin_proportions(std::span<const BinaryTrial> trials) {
  constexpr std::size_t kMaxBinCount = 25;
  const std::flat_set levels(std::from_range, std::views::transform(trials, &BinaryTrial::level));
  std::vector<ChoiceProportion> bins(std::min(levels.size(), kMaxBinCount));
  for (const BinaryTrial& trial : trials) {
    const std::size_t index = levels.find(trial.level) - levels.begin();
    ChoiceProportion& bin = bins[index * bins.size() / levels.size()];
    bin.trials += trial.weight;
    bin.difference += trial.weight / bin.trials * (trial.level - bin.difference);
    bin.proportion += trial.weight / bin.trials * ((trial.yes ? 1 : 0) - bin.proportion);
  }
  return bins;
}

FitWarning find_warning(const ChoiceFit& fit, const PsychometricFit& curve,
                        std::span<const BinaryTrial> trials) {
  constexpr double kChiSquareAt95Percent = 3.84;
  const auto [min_trial, max_trial] = std::ranges::minmax(trials, {}, &BinaryTrial::level);
  if (curve.shape == PsychometricShape::kNotRising) {
    return FitWarning::kNotRising;
  }
  if (fit.strength == 0) {
    return FitWarning::kNoContext;
  }
  if (curve.evidence < kChiSquareAt95Percent) {
    return FitWarning::kWeakDependence;
  }
  if (fit.pse < min_trial.level || fit.pse > max_trial.level) {
    return FitWarning::kOutOfRange;
  }
  if (curve.shape == PsychometricShape::kStep) {
    return FitWarning::kStep;
  }
  const auto is_near = [&](const BinaryTrial& trial) {
    return std::abs(trial.level - fit.pse) < 2 * fit.sigma;
  };
  if (std::ranges::none_of(trials, is_near)) {
    return FitWarning::kNoNearbyLevel;
  }
  const bool is_wide = fit.hi - fit.lo > (max_trial.level - min_trial.level) / 2;
  return is_wide ? FitWarning::kWideInterval : FitWarning::kNone;
}

/// The fit has no interval if `bootstrap` is null.
ChoiceFit fit_choice_group(const ChoiceGroup& choices, const ChoiceFitOptions* bootstrap,
                           Progress& progress) {
  double total_weight = 0;
  std::vector<double> reaction_times;
  for (const ChoiceResponse* choice : choices) {
    total_weight += choice->weight;
    if (choice->reaction_ms) {
      reaction_times.push_back(*choice->reaction_ms);
    }
  }
  const std::vector<BinaryTrial> trials = fold_contexts(choices);
  const PsychometricFit curve = fit_psychometric(trials);
  ChoiceFit fit{
      .stimulus = choices[0]->stimulus,
      .strength = std::abs(choices[0]->context),
      .participant_count = std::ranges::max(trials, {}, &BinaryTrial::cluster).cluster + 1,
      .trial_count = static_cast<std::size_t>(std::round(total_weight)),
      .pse = curve.pse,
      .lo = NAN,
      .hi = NAN,
      .sigma = curve.sigma,
      .pse_range = curve.pse_range,
      .median_reaction_ms = median(reaction_times),
      .proportions = bin_proportions(trials)};
  if (curve.shape == PsychometricShape::kSloped && fit.participant_count > 1) {
    fit.sigma = estimate_adaptive_sigma(trials).value_or(curve.sigma);
  }
  if (fit.participant_count >= kMinParticipantsToResample) {
    fit.sampling_unit = SamplingUnit::kParticipants;
  }
  if (bootstrap != nullptr && curve.shape != PsychometricShape::kNotRising) {
    const PseBootstrapOptions options{
        .resamples = bootstrap->resamples,
        .resamples_clusters = fit.sampling_unit == SamplingUnit::kParticipants,
        .seed = bootstrap->seed,
        .stream = std::format("{} {}", fit.stimulus.figure, fit.strength)};
    const Interval interval = bootstrap_pse(trials, options, progress);
    fit.lo = interval.low;
    fit.hi = interval.high;
  }
  fit.warning = find_warning(fit, curve, trials);
  return fit;
}

}  // namespace

ChoiceFits fit_choices(const Responses& responses, const ChoiceFitOptions& options,
                       Progress& progress) {
  constexpr std::size_t kMinResamples = 100;
  constexpr std::size_t kMaxResamples = 1'000'000;
  require_in_range("resamples", options.resamples, kMinResamples, kMaxResamples);
  std::map<std::pair<StimulusKey, double>, std::map<std::string, ChoiceGroup>> groups;
  for (const ChoiceResponse& choice : responses.choices) {
    groups[{choice.stimulus, std::abs(choice.context)}][choice.participant].push_back(&choice);
  }
  std::vector<ChoiceGroup> pools;
  std::vector<const ChoiceGroup*> individuals;
  for (const auto& [key, participants] : groups) {
    ChoiceGroup& pool = pools.emplace_back();
    for (const auto& [participant, choices] : participants) {
      pool.append_range(choices);
      if (options.fits_each_participant) {
        individuals.push_back(&choices);
      }
    }
  }

  ChoiceFits fits{std::vector<ChoiceFit>(pools.size()), std::vector<ChoiceFit>(individuals.size())};
  Task task(progress, "Fitting", pools.size() + individuals.size());
  parallel_for(pools.size(), [&](std::size_t index) {
    fits.pooled[index] = fit_choice_group(pools[index], &options, progress);
    task.advance();
  });
  parallel_for(individuals.size(), [&](std::size_t index) {
    fits.by_participant[index] = fit_choice_group(*individuals[index], nullptr, progress);
    fits.by_participant[index].participant = individuals[index]->front()->participant;
    task.advance();
  });
  return fits;
}

double predict_choice(double difference, double pse, double sigma) {
  return compute_probit_probability((difference - pse) / sigma);
}

std::string describe_warning(const ChoiceFit& fit) {
  switch (fit.warning) {
    case FitWarning::kNone:
      return "";
    case FitWarning::kNotRising:
      return "the answers do not rise with the difference";
    case FitWarning::kNoContext:
      return "with no context, this is only a preference for one side";
    case FitWarning::kWeakDependence:
      return "the answers hardly depend on the difference";
    case FitWarning::kOutOfRange:
      return "it lies outside the differences shown";
    case FitWarning::kStep:
      return std::format("the answers jump somewhere between {:.3g} and {:.3g}", fit.pse_range.low,
                         fit.pse_range.high);
    case FitWarning::kNoNearbyLevel:
      return "none of the differences shown lies near it";
    case FitWarning::kWideInterval:
      return "its interval spans over half of the differences shown";
  }
  std::unreachable();
}

}  // namespace trompe
