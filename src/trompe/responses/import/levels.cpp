#include "trompe/responses/import/levels.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace trompe {
namespace {

/// From each magnitude that occurs to the magnitude that replaces it.
using LevelMap = std::map<double, double>;

constexpr int kMaxDecimals = 12;

double round_to_decimals(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

int count_decimals(double value) {
  int decimals = 0;
  while (decimals < kMaxDecimals && round_to_decimals(value, decimals) != value) {
    ++decimals;
  }
  return decimals;
}

/// Merges runs of nearly equal levels into the one with the fewest decimals.
void merge_floating_point_errors(LevelMap& levels) {
  constexpr double kSinglePrecisionError = 2e-7;
  const double zero_tolerance = 1e-12 * levels.rbegin()->first;
  for (auto begin = levels.begin(); begin != levels.end();) {
    const auto end =
        levels.upper_bound(begin->first * (1 + kSinglePrecisionError) + zero_tolerance);
    const auto shortest = std::ranges::min_element(
        begin, end, {}, [](const auto& level) { return count_decimals(level.first); });
    const double value = shortest->first <= zero_tolerance ? 0 : shortest->first;
    for (; begin != end; ++begin) {
      begin->second = value;
    }
  }
}

/// Merges a level with 2 or more decimals into one with 6 or more that rounds to it. Shorter pairs,
/// such as 0.3 and 0.33, or 0.03 and 0.03125, may well be distinct levels.
void merge_truncated_decimals(LevelMap& levels) {
  constexpr int kMinRoundedDecimals = 2;
  constexpr int kMinComputedDecimals = 6;
  LevelMap replacements;
  for (const auto& [level, value] : levels) {
    const int decimal_count = count_decimals(value);
    for (int decimals = kMinRoundedDecimals;
         decimal_count >= kMinComputedDecimals && decimals < decimal_count; ++decimals) {
      const double rounded = round_to_decimals(value, decimals);
      if (count_decimals(rounded) == decimals && rounded * std::pow(10.0, decimals) >= 10) {
        replacements[rounded] = value;
      }
    }
  }
  for (auto& [level, value] : levels) {
    while (replacements.contains(value)) {
      value = replacements.at(value);
    }
  }
}

enum class LevelKind { kDifference, kContext, kParameter };

/// Calls `visit(key, level)` for every numeric level. Levels with one key are comparable.
template <typename Visitor>
void visit_levels(Responses& responses, const Visitor& visit) {
  const auto visit_condition = [&](StimulusKey& stimulus) {
    for (auto& [name, value] : stimulus.condition) {
      if (auto* number = std::get_if<double>(&value)) {
        visit(std::tuple(LevelKind::kParameter, stimulus.figure, name), *number);
      }
    }
  };
  const auto visit_conditions = [&](auto& entries) {
    std::ranges::for_each(entries, [&](auto& entry) { visit_condition(entry.stimulus); });
  };
  visit_conditions(responses.settings);
  visit_conditions(responses.rankings);
  visit_conditions(responses.ratings);
  visit_conditions(responses.choices);
  visit_conditions(responses.viewings);
  for (ChoiceResponse& choice : responses.choices) {
    visit(std::tuple(LevelKind::kContext, choice.stimulus.figure, std::string()), choice.context);
    visit(std::tuple(LevelKind::kDifference, choice.stimulus.figure, std::string()),
          choice.difference);
  }
}

}  // namespace

void merge_rounded_levels(Responses& responses) {
  std::map<std::tuple<LevelKind, std::string, std::string>, LevelMap> groups;
  visit_levels(responses, [&](const auto& key, double level) { groups[key][std::abs(level)]; });
  for (auto& [key, levels] : groups) {
    const LevelKind kind = std::get<LevelKind>(key);
    merge_floating_point_errors(levels);
    // Differences may be continuous, and nearby ones need no merging to be fitted together.
    if (kind != LevelKind::kDifference) {
      merge_truncated_decimals(levels);
    }
  }
  visit_levels(responses, [&](const auto& key, double& level) {
    // Adding 0 turns -0 into 0.
    level = std::copysign(groups.at(key).at(std::abs(level)), level) + 0.0;
  });
}

}  // namespace trompe
