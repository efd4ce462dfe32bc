#include "trompe/core/names.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/indices.hpp"
#include "trompe/core/unicode.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMaxChoicesListed = 40;
constexpr std::size_t kMaxNameLength = 200;

std::size_t compute_edit_distance(std::string_view first, std::string_view second) {
  std::vector<std::size_t> costs = make_first_indices(second.size() + 1);
  for (const char character : first) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t column = 1; column < costs.size(); ++column) {
      const std::size_t replaced = diagonal + (character == second[column - 1] ? 0 : 1);
      diagonal = costs[column];
      costs[column] = std::min({replaced, costs[column] + 1, costs[column - 1] + 1});
    }
  }
  return costs.back();
}

std::string suggest_nearest(std::string_view name, std::span<const std::string> choices) {
  const std::string requested = canonicalize_name(name);
  const auto distance = [&](const std::string& choice) {
    // A name in a group, such as 2afc/ponzo, is often typed without it.
    const std::string full_name = canonicalize_name(choice);
    return std::min(compute_edit_distance(requested, full_name),
                    compute_edit_distance(requested, full_name.substr(full_name.rfind('/') + 1)));
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest == choices.end() || distance(*nearest) > (requested.size() + 1) / 2) {
    return "";
  }
  return std::format(" Did you mean '{}'?", *nearest);
}

}  // namespace

std::string canonicalize_name(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"_", "-"},          {" ", "-"},       {"\u2010", "-"},     {"\u2013", "-"}, {"\u2014", "-"},
      {"ä", "a"},          {"ö", "o"},       {"ü", "u"},          {"ue", "u"},     {"oe", "o"},
      {"color", "colour"}, {"gray", "grey"}, {"center", "centre"}};
  std::string canonical = fold_case(name);
  for (const auto& [written, meant] : kSpellings) {
    boost::algorithm::replace_all(canonical, written, meant);
  }
  return canonical;
}

std::optional<std::size_t> match_name(std::string_view name, std::span<const std::string> choices) {
  auto match = std::ranges::find(choices, name);
  if (match == choices.end()) {
    match = std::ranges::find(choices, canonicalize_name(name), canonicalize_name);
  }
  if (match == choices.end()) {
    return std::nullopt;
  }
  return match - choices.begin();
}

std::size_t find_name(std::string_view kind, std::string_view name,
                      std::span<const std::string> choices) {
  if (const auto index = match_name(name, choices)) {
    return *index;
  }
  const std::string_view shown = name.substr(0, kMaxNameLength);
  const auto listed = choices.first(std::min(choices.size(), kMaxChoicesListed));
  throw InputError("There is no {} '{}'.{} The choices are: {}{}", kind, shown,
                   suggest_nearest(shown, choices), join(listed, ", "),
                   listed.size() < choices.size() ? ", …" : ".");
}

}  // namespace trompe
