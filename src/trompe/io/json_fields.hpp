#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "trompe/core/json.hpp"

namespace trompe {

/// Checked access to an object that a user or a browser wrote. A member of the wrong type or out of
/// range is an `InputError`, and so is a missing one that has no fallback.
class JsonFields {
 public:
  /// The object must outlive this. `location` names it in messages.
  JsonFields(const Json& object, std::string location);

  bool has(const std::string& key) const;
  const Json& at(const std::string& key) const;
  const Json& list(const std::string& key, std::size_t max_size) const;

  double number(const std::string& key, double min, double max,
                std::optional<double> fallback = std::nullopt) const;
  std::optional<double> optional_number(const std::string& key, double min, double max) const;
  std::size_t count(const std::string& key, std::size_t min, std::size_t max,
                    std::optional<std::size_t> fallback = std::nullopt) const;
  bool truth(const std::string& key, std::optional<bool> fallback = std::nullopt) const;
  std::string text(const std::string& key,
                   const std::optional<std::string>& fallback = std::nullopt) const;
  /// One text stands for a list of one. Empty if the member is missing.
  std::vector<std::string> texts(const std::string& key) const;

 private:
  [[noreturn]] void reject(const std::string& key, const std::string& expected) const;

  const Json& object_;
  std::string location_;
};

}  // namespace trompe
