#include "trompe/io/json_fields.hpp"

#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "trompe/core/error.hpp"

namespace trompe {

JsonFields::JsonFields(const Json& object, std::string location)
    : object_(object), location_(std::move(location)) {
  if (!object.is_object()) {
    throw InputError("{} must be a table of named values.", location_);
  }
}

void JsonFields::reject(const std::string& key, const std::string& expected) const {
  throw InputError("{}: '{}' must be {}.", location_, key, expected);
}

bool JsonFields::has(const std::string& key) const {
  return object_.contains(key) && !object_.at(key).is_null();
}

const Json& JsonFields::at(const std::string& key) const {
  if (!has(key)) {
    reject(key, "given");
  }
  return object_.at(key);
}

const Json& JsonFields::list(const std::string& key, std::size_t max_size) const {
  if (!at(key).is_array() || at(key).size() > max_size) {
    reject(key, std::format("a list of at most {} entries", max_size));
  }
  return at(key);
}

double JsonFields::number(const std::string& key, double min, double max,
                          std::optional<double> fallback) const {
  if (fallback && !has(key)) {
    return *fallback;
  }
  const double value = at(key).is_number() ? at(key).get<double>() : NAN;
  if (!(value >= min && value <= max)) {
    reject(key, std::format("a number from {} to {}", min, max));
  }
  return value;
}

std::optional<double> JsonFields::optional_number(const std::string& key, double min,
                                                  double max) const {
  return has(key) ? std::optional(number(key, min, max)) : std::nullopt;
}

std::size_t JsonFields::count(const std::string& key, std::size_t min, std::size_t max,
                              std::optional<std::size_t> fallback) const {
  const double value = number(key, min, max, fallback);
  if (value != std::floor(value)) {
    reject(key, "an integer");
  }
  return static_cast<std::size_t>(value);
}

bool JsonFields::truth(const std::string& key, std::optional<bool> fallback) const {
  if (fallback && !has(key)) {
    return *fallback;
  }
  if (!at(key).is_boolean()) {
    reject(key, "true or false");
  }
  return at(key).get<bool>();
}

std::string JsonFields::text(const std::string& key,
                             const std::optional<std::string>& fallback) const {
  if (fallback && !has(key)) {
    return *fallback;
  }
  if (!at(key).is_string()) {
    reject(key, "text, in quotes");
  }
  return at(key).get<std::string>();
}

std::vector<std::string> JsonFields::texts(const std::string& key) const {
  std::vector<std::string> values;
  if (!has(key)) {
    return values;
  }
  for (const Json& value : at(key)) {
    if (!value.is_string()) {
      reject(key, "a list of texts, each in quotes");
    }
    values.push_back(value.get<std::string>());
  }
  return values;
}

}  // namespace trompe
