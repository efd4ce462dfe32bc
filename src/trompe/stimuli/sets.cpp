#include "trompe/stimuli/sets.hpp"

#include <algorithm>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMaxStimuliInSet = 10'000;

std::vector<Factor> merge_factors(const Figure& figure, const std::vector<Factor>& changes) {
  std::vector<Factor> factors = figure.factors;
  for (const Factor& change : changes) {
    const std::string& name = find_named("parameter", change.name, figure.parameters).name;
    auto entry = std::ranges::find(factors, name, &Factor::name);
    if (entry == factors.end()) {
      entry = factors.insert(entry, {name});
    }
    entry->levels = change.levels;
  }
  return factors;
}

std::size_t count_combinations(const Figure& figure, const std::vector<Factor>& factors) {
  std::size_t count = 1;
  for (const Factor& factor : factors) {
    if (factor.levels.empty()) {
      throw InputError("{} is given no value of {}. Give at least one.", figure.name, factor.name);
    }
    count *= factor.levels.size();
    if (count > kMaxStimuliInSet) {
      throw InputError("The set of {} would have over {} stimuli. Give fewer values.", figure.name,
                       kMaxStimuliInSet);
    }
  }
  return count;
}

std::string label_stimulus(const StimulusSet& set, const ParameterValues& values) {
  std::string label;
  for (const std::string& factor : set.factors) {
    const ParameterValue& value = values.at(factor);
    const auto* number = std::get_if<double>(&value);
    label += std::format("{}{}={}", label.empty() ? "" : " ", factor,
                         number ? std::format("{:.6g}", *number) : std::get<std::string>(value));
  }
  return label.empty() ? set.figure : label;
}

}  // namespace

StimulusSet make_stimulus_set(const Figure& figure, const std::vector<Factor>& changes) {
  const std::vector<Factor> factors = merge_factors(figure, changes);
  const std::size_t count = count_combinations(figure, factors);
  StimulusSet set{.figure = figure.name};
  for (const Factor& factor : factors) {
    // A published factor stays a column even when it is held at one level.
    if (factor.levels.size() > 1 || set.factors.size() < figure.factors.size()) {
      set.factors.push_back(factor.name);
    }
  }
  for (std::size_t index = 0; index < count; ++index) {
    Assignments assignments;
    std::size_t period = count;
    for (const Factor& factor : factors) {
      period /= factor.levels.size();
      assignments.push_back({factor.name, factor.levels[index / period % factor.levels.size()]});
    }
    const ParameterValues values(figure.parameters, assignments);
    set.stimuli.push_back({label_stimulus(set, values), values, draw_figure(figure, values)});
  }
  return set;
}

Stimulus vary_stimulus(const Figure& figure, const Stimulus& stimulus, const Assignments& changes) {
  Assignments assignments = stimulus.values.assignments();
  assignments.append_range(changes);
  const ParameterValues values(figure.parameters, assignments);
  return {stimulus.label, values, draw_figure(figure, values)};
}

Stimulus make_perceived_stimulus(const Figure& figure, const Stimulus& stimulus, double setting) {
  return vary_stimulus(figure, stimulus, {{std::string(kSettingParameter), setting}});
}

Table list_conditions(const StimulusSet& set) {
  Table table{.columns = {"label"}};
  table.columns.append_range(set.factors);
  for (const Stimulus& stimulus : set.stimuli) {
    std::vector<Cell> row = {stimulus.label};
    for (const std::string& factor : set.factors) {
      row.push_back(parameter_to_cell(stimulus.values.at(factor)));
    }
    table.add_row(std::move(row));
  }
  return table;
}

}  // namespace trompe
