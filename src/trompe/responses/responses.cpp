#include "trompe/responses/responses.hpp"

#include <format>
#include <set>
#include <tuple>

#include "trompe/core/format.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/responses/import/fields.hpp"
#include "trompe/stimuli/figure.hpp"

namespace trompe {

std::string describe_condition(const Condition& condition) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : condition) {
    if (const auto* number = std::get_if<double>(&value)) {
      parts.push_back(std::format("{}={:g}", name, *number));
    } else {
      parts.push_back(std::format("{}={}", name, std::get<std::string>(value)));
    }
  }
  return join(parts, ", ");
}

ParameterValues to_parameter_values(const Figure& figure, const Condition& condition) {
  Assignments assignments;
  for (const Parameter& parameter : figure.parameters) {
    if (const auto entry = condition.find(parameter.name); entry != condition.end()) {
      const auto* number = std::get_if<double>(&entry->second);
      assignments.push_back({parameter.name, number ? ParameterValue(*number)
                                                    : std::get<std::string>(entry->second)});
    }
  }
  return ParameterValues(figure.parameters, assignments);
}

void add_choice_counts(ChoiceResponse choice, double first_count, double second_count,
                       std::vector<ChoiceResponse>& choices) {
  for (const bool chose_first : {true, false}) {
    choice.chose_first = chose_first;
    choice.weight = chose_first ? first_count : second_count;
    if (choice.weight > 0) {
      choices.push_back(choice);
    }
  }
}

bool StimulusKey::is_figure(std::string_view name) const {
  return figure == name || figure == to_keyword(name);
}

bool StimulusKey::operator<(const StimulusKey& other) const {
  return std::tie(figure, condition) < std::tie(other.figure, other.condition);
}

std::vector<std::string> Responses::participants() const {
  std::set<std::string> names;
  const auto add = [&](const auto& responses) {
    for (const auto& response : responses) {
      names.insert(response.participant);
    }
  };
  add(settings);
  add(rankings);
  add(ratings);
  add(choices);
  for (const PerceptViewing& viewing : viewings) {
    names.insert(viewing.block.observer);
  }
  return {names.begin(), names.end()};
}

std::vector<PerceptBlock> Responses::list_percept_blocks() const {
  return transform_to_vector(viewings, &PerceptViewing::block);
}

}  // namespace trompe
