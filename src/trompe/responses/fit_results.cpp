#include "trompe/responses/fit_results.hpp"

#include <algorithm>
#include <format>

#include "trompe/core/names.hpp"
#include "trompe/responses/summaries.hpp"
#include "trompe/stimuli/figure.hpp"

namespace trompe {
namespace {

ConditionKey make_condition_key(const Responses& responses, const StimulusKey& stimulus) {
  const auto spelling = responses.spellings.find(stimulus.figure);
  const bool has_spelling = spelling != responses.spellings.end() && !spelling->second.empty();
  return {has_spelling ? spelling->second : stimulus.figure,
          describe_condition(stimulus.condition)};
}

SamplingUnit get_sampling_unit(const HumanMean& mean) {
  return mean.is_over_participants ? SamplingUnit::kParticipants : SamplingUnit::kTrials;
}

/// Null unless this is the name of a built-in figure that participants adjust.
const Figure* find_adjusted_figure(const std::string& name) {
  const std::vector<Figure>& figures = get_built_in_figures();
  const auto figure = std::ranges::find(figures, name, &Figure::name);
  const bool is_adjusted =
      figure != figures.end() &&
      std::ranges::contains(figure->parameters, kSettingParameter, &Parameter::name);
  return is_adjusted ? &*figure : nullptr;
}

/// The part of the condition that mirrors the figure. The other parameters may have values that
/// trompe cannot draw.
Condition select_mirror_parameters(const Figure& figure, Condition condition) {
  std::erase_if(condition, [&](const auto& entry) {
    const auto parameter = std::ranges::find(figure.parameters, entry.first, &Parameter::name);
    const auto mirrors = [&](const std::string& choice) {
      return get_setting_sign(figure, to_parameter_values(figure, {{entry.first, choice}})) < 0;
    };
    return parameter == figure.parameters.end() ||
           std::ranges::none_of(parameter->choices, mirrors);
  });
  return condition;
}

/// The settings of built-in figures, with the sign that they have in the default orientation.
/// Another lab's figure is omitted, since the signs of its conditions are unknown.
Responses unmirror_settings(const Responses& responses, std::vector<std::string>& notes) {
  Responses unmirrored;
  std::map<StimulusKey, double> signs;
  for (const SettingResponse& setting : responses.settings) {
    const Figure* figure = find_adjusted_figure(setting.stimulus.figure);
    if (figure == nullptr) {
      continue;
    }
    const auto [sign, is_new] = signs.try_emplace(setting.stimulus);
    if (is_new) {
      const Condition mirror = select_mirror_parameters(*figure, setting.stimulus.condition);
      sign->second = get_setting_sign(*figure, to_parameter_values(*figure, mirror));
      const std::string note = std::format(
          "{} mirrors {}, so the mean over all conditions reverses the sign of those settings.",
          describe_condition(mirror), figure->name);
      if (sign->second < 0 && !std::ranges::contains(notes, note)) {
        notes.push_back(note);
      }
    }
    unmirrored.settings.emplace_back(setting).bias *= sign->second;
  }
  return unmirrored;
}

void add_setting_results(const Responses& responses, FitResults& results) {
  const auto make_row = [&](const SettingSummary& summary) -> MeanSettingRow {
    const Figure* figure = find_adjusted_figure(summary.stimulus.figure);
    return {
        .key = make_condition_key(responses, summary.stimulus),
        .people = summary.bias.by_participant.size(),
        .trials = summary.bias.trials,
        .bias = summary.bias.mean,
        .lo = summary.bias.lo,
        .hi = summary.bias.hi,
        .unit = figure ? find_named("parameter", kSettingParameter, figure->parameters).unit : "",
        .interval_over = get_sampling_unit(summary.bias)};
  };
  for (const SettingSummary& summary : summarise_settings(responses)) {
    results.settings.push_back(make_row(summary));
    for (const auto& [participant, bias] : summary.bias.by_participant) {
      results.participant_settings.push_back({results.settings.back().key, participant, bias});
    }
  }
  const Responses unmirrored = unmirror_settings(responses, results.notes);
  for (const SettingSummary& summary : summarise_settings(unmirrored, std::vector<std::string>{})) {
    results.overall_settings.push_back(make_row(summary));
  }
}

void add_category_results(const Responses& responses, FitResults& results) {
  for (const auto& [stimulus, counts, fractions, ranks] : summarise_rankings(responses)) {
    results.rankings.push_back(
        {make_condition_key(responses, stimulus), ranks[0].by_participant.size(), ranks[0].trials,
         fractions[0], fractions[1], fractions[2], fractions[3], fractions[4], fractions[5]});
  }
  for (const auto& [stimulus, rating, counts, fractions] : summarise_ratings(responses)) {
    results.ratings.push_back({make_condition_key(responses, stimulus),
                               rating.by_participant.size(), rating.trials, fractions[0],
                               fractions[1], fractions[2], rating.mean, rating.lo, rating.hi,
                               get_sampling_unit(rating)});
  }
}

void add_choice_results(const Responses& responses, const ChoiceFits& fits, FitResults& results) {
  for (const ChoiceFit& fit : fits.pooled) {
    results.pooled_fits.push_back({make_condition_key(responses, fit.stimulus), fit.strength,
                                   fit.participant_count, fit.trial_count, fit.pse, fit.lo, fit.hi,
                                   fit.sigma, fit.median_reaction_ms, fit.sampling_unit,
                                   describe_warning(fit)});
    for (const ChoiceProportion& observed : fit.proportions) {
      results.proportions.push_back({results.pooled_fits.back().key, fit.strength, observed});
    }
  }
  for (const ChoiceFit& fit : fits.by_participant) {
    results.participant_fits.push_back({make_condition_key(responses, fit.stimulus), fit.strength,
                                        fit.participant, fit.trial_count, fit.pse, fit.sigma,
                                        fit.median_reaction_ms, describe_warning(fit)});
  }
  if (std::ranges::contains(fits.pooled, SamplingUnit::kTrials, &ChoiceFit::sampling_unit)) {
    results.notes.push_back(
        std::format("With fewer than {} people a PSE's interval is over trials. It describes only "
                    "those people, not people in general.",
                    kMinParticipantsToResample));
  }
  const std::size_t scored_count = std::ranges::count_if(fits.pooled, is_scored);
  if (scored_count < fits.pooled.size()) {
    results.notes.push_back(std::format("The data do not determine {} of the {} PSEs: see 'doubt'.",
                                        fits.pooled.size() - scored_count, fits.pooled.size()));
  }
}

void add_dwell_results(const Responses& responses, FitResults& results) {
  std::map<StimulusKey, std::vector<PerceptBlock>> groups;
  for (const PerceptViewing& viewing : responses.viewings) {
    groups[viewing.stimulus].push_back(viewing.block);
  }
  for (const auto& [stimulus, blocks] : groups) {
    results.dwell_times.emplace_back(make_condition_key(responses, stimulus),
                                     analyse_dwell_times(blocks));
  }
}

}  // namespace

FitResults fit_responses(const Responses& responses, const ChoiceFitOptions& options,
                         Progress& progress) {
  FitResults results{.notes = responses.notes,
                     .participants = responses.participants(),
                     .rows_read = responses.rows_read,
                     .rows_used = responses.rows_read};
  add_category_results(responses, results);
  add_setting_results(responses, results);
  add_choice_results(responses, fit_choices(responses, options, progress), results);
  add_dwell_results(responses, results);
  for (const auto& [reason, count] : responses.excluded_counts) {
    results.exclusions.push_back({reason, count});
    results.rows_used -= count;
  }
  return results;
}

}  // namespace trompe
