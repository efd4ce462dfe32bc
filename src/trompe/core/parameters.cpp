#include "trompe/core/parameters.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/names.hpp"
#include "trompe/core/parse_number.hpp"

namespace trompe {
namespace {

double parse_parameter_number(const Parameter& parameter, std::string_view text) {
  const std::string_view digits = text.starts_with('+') ? text.substr(1) : text;
  const std::optional<double> number = parse_number<double>(digits);
  if (!number) {
    throw InputError("'{:.100}' is not a number. Give {} as one from {}, with a decimal point.",
                     text, parameter.name, describe_range(parameter));
  }
  return *number;
}

ParameterValue validate_parameter(const Parameter& parameter, const ParameterValue& value) {
  if (!parameter.choices.empty()) {
    return parameter.choices[find_name(std::format("value of {} called", parameter.name),
                                       format_parameter_value(value), parameter.choices)];
  }
  const auto* text = std::get_if<std::string>(&value);
  const double number = text ? parse_parameter_number(parameter, *text) : std::get<double>(value);
  if (!(number >= parameter.minimum && number <= parameter.maximum)) {
    throw InputError("{}={} is out of range. Give a value from {}{}{}.", parameter.name, number,
                     describe_range(parameter), parameter.unit.empty() ? "" : " ", parameter.unit);
  }
  if (parameter.is_integer && number != std::round(number)) {
    throw InputError("{}={} is not an integer. Give one from {}.", parameter.name, number,
                     describe_range(parameter));
  }
  return number + 0.0;  // Makes -0 and 0 one value, with one label.
}

}  // namespace

ParameterValues::ParameterValues(std::span<const Parameter> declared, const Assignments& given) {
  for (const Parameter& parameter : declared) {
    values_.push_back({parameter.name, validate_parameter(parameter, parameter.default_value)});
  }
  for (const auto& [name, value] : given) {
    const Parameter& parameter = find_named("parameter", name, declared);
    values_[&parameter - declared.data()].value = validate_parameter(parameter, value);
  }
}

const ParameterValue& ParameterValues::at(std::string_view name) const {
  const auto match = std::ranges::find(values_, name, &Assignment::name);
  return match != values_.end() ? match->value : find_named("parameter", name, values_).value;
}

double ParameterValues::number(std::string_view name) const {
  if (const auto* number = std::get_if<double>(&at(name))) {
    return *number;
  }
  throw InputError("The parameter '{}' is a choice, but is used as a number.", name);
}

const std::string& ParameterValues::choice(std::string_view name) const {
  if (const auto* choice = std::get_if<std::string>(&at(name))) {
    return *choice;
  }
  throw InputError("The parameter '{}' is a number, but is used as a choice.", name);
}

Assignment parse_assignment(std::string_view text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos || sign == 0) {
    throw InputError("'{:.100}' sets no parameter. Write it as name=value.", text);
  }
  return {std::string(text.substr(0, sign)), std::string(text.substr(sign + 1))};
}

std::string format_parameter_value(const ParameterValue& value) {
  return std::visit([](const auto& held) { return format_value(held); }, value);
}

Cell parameter_to_cell(const ParameterValue& value) {
  return std::visit([](const auto& held) { return Cell(held); }, value);
}

std::string describe_range(const Parameter& parameter) {
  if (parameter.choices.empty()) {
    return std::format("{} to {}", parameter.minimum, parameter.maximum);
  }
  return join(parameter.choices, ", ");
}

Table list_parameters(std::span<const Parameter> declared) {
  Table table{.columns = {"name", "default", "unit", "range", "assumed", "help"}};
  for (const Parameter& parameter : declared) {
    table.add_row({parameter.name, parameter_to_cell(parameter.default_value), parameter.unit,
                   describe_range(parameter), parameter.is_assumed, parameter.help});
  }
  return table;
}

Json parameters_to_json(const ParameterValues& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values.assignments()) {
    object[name] = cell_to_json(parameter_to_cell(value));
  }
  return object;
}

Assignments assignments_from_json(const Json& object) {
  Assignments assignments;
  for (const auto& [name, value] : object.items()) {
    if (value.is_number()) {
      assignments.push_back({name, value.get<double>()});
    } else if (value.is_string()) {
      assignments.push_back({name, value.get<std::string>()});
    } else {
      throw InputError("The parameter '{}' must be a number or text, not {}.", name,
                       value.type_name());
    }
  }
  return assignments;
}

}  // namespace trompe
