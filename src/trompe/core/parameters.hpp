#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "trompe/core/json.hpp"
#include "trompe/core/table.hpp"

namespace trompe {

/// A number, or one of a parameter's choices.
using ParameterValue = std::variant<double, std::string>;

/// The one declaration from which help, validation, Python access and the manual all come.
struct Parameter {
  std::string name;
  std::string unit;
  ParameterValue default_value;
  double minimum = 0;
  double maximum = 0;
  /// When there are any, the value is one of these and the range is unused.
  std::vector<std::string> choices;
  bool is_integer = false;
  /// The default is not published: it was read from an image, or chosen.
  bool is_assumed = false;
  std::string help;
};

struct Assignment {
  std::string name;
  /// Text is read as a number where the parameter takes one.
  ParameterValue value;

  bool operator==(const Assignment&) const = default;
};

using Assignments = std::vector<Assignment>;

/// A valid value for every declared parameter, in the order of declaration.
class ParameterValues {
 public:
  ParameterValues() = default;
  /// Defaults, replaced by the assignments in turn. Throws on an unknown name or a bad value.
  explicit ParameterValues(std::span<const Parameter> declared, const Assignments& given = {});

  const ParameterValue& at(std::string_view name) const;
  double number(std::string_view name) const;
  const std::string& choice(std::string_view name) const;
  const Assignments& assignments() const { return values_; }

  bool operator==(const ParameterValues&) const = default;

 private:
  Assignments values_;
};

/// From "name=value".
Assignment parse_assignment(std::string_view text);

/// The shortest text that reads back as the same value.
std::string format_parameter_value(const ParameterValue& value);
Cell parameter_to_cell(const ParameterValue& value);

/// Such as "0 to 90" or "arrows, tails".
std::string describe_range(const Parameter& parameter);

/// A row for each parameter: name, default, unit, range, assumed, help.
Table list_parameters(std::span<const Parameter> declared);

/// An object with a member for each parameter.
Json parameters_to_json(const ParameterValues& values);
Assignments assignments_from_json(const Json& object);

}  // namespace trompe
