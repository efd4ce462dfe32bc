#include "trompe/replication/sets/figure_set.hpp"

#include <algorithm>
#include <format>

#include "trompe/core/enum_names.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/indices.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/replication/sets/set_responses.hpp"

namespace trompe {
namespace {

std::string describe_fixed_parameters(const ParameterValues& values, const StudySet& set) {
  std::vector<std::string> fixed;
  for (const auto& [name, value] : values.assignments()) {
    if (!std::ranges::contains(set.factors, name) && name != kSettingParameter) {
      fixed.push_back(std::format("{}={}", name, format_parameter_value(value)));
    }
  }
  return join(fixed, " ");
}

/// For the set's last stimulus.
void add_perceived_partners(StudySet& set, const Figure& figure, const Stimulus& drawn,
                            const SettingSummary* summary) {
  StudyStimulus& stimulus = set.stimuli.back();
  if (summary) {
    const bool is_pooled = summary->stimulus.condition.size() < set.factors.size();
    stimulus.response = summary->bias;
    stimulus.setting = summary->bias.mean;
    stimulus.setting_source = is_pooled ? SettingSource::kPooled : SettingSource::kHuman;
  } else if (figure.stand_in) {
    stimulus.setting = figure.stand_in->setting(drawn.values);
    stimulus.setting_source = SettingSource::kStandIn;
  } else {
    return;
  }
  const auto add = [&](double setting, MatrixKind kind) -> std::optional<std::size_t> {
    try {
      return set.add_image({std::format("{} {}", drawn.label, to_string(kind)),
                            make_perceived_stimulus(figure, drawn, setting).scene});
    } catch (const OffCanvasError&) {
      throw;
    } catch (const InputError& error) {
      set.partner_errors.push_back(
          std::format("the {} figure for {}: {}", to_string(kind), drawn.label, error.what()));
      return std::nullopt;
    }
  };
  stimulus.partner = add(*stimulus.setting, MatrixKind::kPerceived);
  if (!set.assumption) {
    stimulus.reversed = add(-*stimulus.setting, MatrixKind::kReversed);
  }
}

std::vector<std::size_t> select_stimuli(const StudySet& set, std::string_view factor,
                                        const Cell& level) {
  return select_indices(set.stimuli.size(),
                        [&](std::size_t index) { return set.get_level(index, factor) == level; });
}

bool has_partner(const StudyStimulus& stimulus) {
  return stimulus.partner.has_value();
}

/// Whether the set's conditions have all that its figure's analysis needs.
bool supports_analysis(const StudySet& set) {
  using Factors = std::vector<std::string>;
  const auto count = [&](std::string_view factor, const Cell& level) {
    return select_stimuli(set, factor, level).size();
  };
  if (!std::ranges::all_of(set.stimuli, has_partner) || !set.partner_errors.empty()) {
    return false;
  }
  switch (set.analysis.kind) {
    case AnalysisKind::kColourOrders:
      return set.factors == Factors{"hue", "depth"} && count("depth", 1.0) > 0 &&
             count("depth", 2.0) > 0 && count("depth", 3.0) > 0;
    case AnalysisKind::kGridCurves:
      return set.factors == Factors{"bars", "radius", "shade"} &&
             count("shade", set.get_level(0, "shade")) < set.stimuli.size();
    case AnalysisKind::kOppositeFins:
      return count("fins", "arrows") > 0 && count("fins", "tails") > 0;
    default:
      return true;
  }
}

void add_opposite_fin_matrices(StudySet& set) {
  const std::vector<std::size_t> tails = select_stimuli(set, "fins", "tails");
  for (const MatrixKind kind : {MatrixKind::kPerceived, MatrixKind::kTrue, MatrixKind::kReversed}) {
    if (kind == MatrixKind::kReversed && set.assumption) {
      continue;
    }
    set.add_matrix({.kind = kind,
                    .name = to_string(kind),
                    .title = std::format("at {} lengths", to_string(kind)),
                    .row_title = ">-< figure",
                    .column_title = "<-> figure",
                    .row_stimuli = tails,
                    .column_stimuli = select_stimuli(set, "fins", "arrows"),
                    .pairs = make_first_indices(tails.size())},
                   kind);
  }
}

void add_bar_colour_matrices(StudySet& set) {
  for (std::size_t index = 0; index < set.stimuli.size(); ++index) {
    const auto& bars = std::get<std::string>(set.get_level(index, "bars"));
    const std::vector<std::size_t> stimuli = select_stimuli(set, "bars", bars);
    if (stimuli.front() == index) {
      set.add_square_matrix({.kind = MatrixKind::kSubset,
                             .name = bars,
                             .title = bars + " bars",
                             .row_stimuli = stimuli});
    }
  }
}

void add_matrices(StudySet& set, MatrixKind partner_kind) {
  const AnalysisKind kind = set.analysis.kind;
  set.add_stimulus_matrix(kind == AnalysisKind::kColourOrders ||
                          std::ranges::none_of(set.stimuli, has_partner));
  if (kind == AnalysisKind::kOppositeFins) {
    add_opposite_fin_matrices(set);
  } else {
    set.add_partner_matrices(partner_kind, kind == AnalysisKind::kGeneral);
  }
  if (kind == AnalysisKind::kGridCurves) {
    add_bar_colour_matrices(set);
  }
}

StudySet build_set(const Figure& figure, const StimulusSet& drawn, const Responses& responses,
                   const std::optional<Assumption>& assumption) {
  require_set_size(drawn.stimuli.size(), "The set " + figure.name);
  StudySet set{.name = figure.name,
               .title = figure.title.empty() ? figure.name : figure.title,
               .description = figure.description,
               .analysis = figure.analysis,
               .factors = drawn.factors,
               .stand_in_source = figure.stand_in ? figure.stand_in->source : "",
               .assumption = assumption};
  set.fixed_parameters = describe_fixed_parameters(drawn.stimuli.front().values, set);
  for (const Parameter& parameter : figure.parameters) {
    set.units[parameter.name] = parameter.unit;
  }
  const bool has_setting = set.units.contains(std::string(kSettingParameter));

  const SetResponses set_responses(responses, drawn, set);
  for (const Stimulus& stimulus : drawn.stimuli) {
    const std::size_t index = set.stimuli.size();
    StudyStimulus& added = set.stimuli.emplace_back(
        StudyStimulus{stimulus.label, set.add_image({stimulus.label, stimulus.scene})});
    // An earlier stimulus may have added the same image as its partner.
    set.images[added.image].label = added.label;
    for (const std::string& factor : set.factors) {
      added.levels.push_back(parameter_to_cell(stimulus.values.at(factor)));
    }
    added.response = set_responses.find_rating_or_rank(index);
    if (has_setting) {
      add_perceived_partners(set, figure, stimulus, set_responses.find_setting(index));
    } else if (!figure.reference.empty()) {
      added.partner = set.add_image(
          {added.label + " reference", vary_stimulus(figure, stimulus, figure.reference).scene});
    }
  }
  if (!supports_analysis(set)) {
    set.analysis.kind = AnalysisKind::kGeneral;
  }
  add_matrices(set, has_setting ? MatrixKind::kPerceived : MatrixKind::kReference);
  return set;
}

}  // namespace

StudySet make_figure_set(const Figure& figure, const std::vector<Factor>& changes,
                         const Responses& responses, const std::optional<Assumption>& assumption) {
  const auto has_name = [](const auto& entries, std::string_view name) {
    return std::ranges::any_of(
        entries, [&](const auto& entry) { return canonicalize_name(entry.name) == name; });
  };
  if (has_name(changes, kSettingParameter)) {
    throw InputError(
        "The conditions of {} include 'setting', which would change the true figures. Give human "
        "settings as responses.",
        figure.name);
  }
  // Human settings can be large. The whole set then shares a canvas with room for them.
  const bool may_grow = has_name(figure.parameters, "canvas") && !has_name(changes, "canvas");
  std::vector<Factor> grown = changes;
  while (true) {
    const StimulusSet drawn = make_stimulus_set(figure, grown);
    try {
      StudySet set = build_set(figure, drawn, responses, assumption);
      set.has_changed_conditions = !changes.empty();
      return set;
    } catch (const OffCanvasError&) {
      if (!may_grow) {
        throw;
      }
      constexpr double kCanvasStep = 64;
      grown = changes;
      grown.push_back({"canvas", {drawn.stimuli.front().values.number("canvas") + kCanvasStep}});
    }
  }
}

}  // namespace trompe
