#include "trompe/replication/sets/set_responses.hpp"

#include <algorithm>
#include <cmath>

#include "trompe/core/names.hpp"

namespace trompe {
namespace {

bool is_same_level(const Cell& first, const Cell& second) {
  if (first.index() != second.index()) {
    return false;
  }
  if (const auto* text = std::get_if<std::string>(&first)) {
    return canonicalize_name(*text) == canonicalize_name(std::get<std::string>(second));
  }
  return std::abs(std::get<double>(first) - std::get<double>(second)) <= kLevelRounding;
}

/// Whether a stimulus matches `condition` in every parameter of the figure, fixed ones included.
bool has_condition(const StudySet& set, const StimulusSet& drawn, Condition condition) {
  // The canvas is only a margin, and it grows to hold large settings.
  std::erase_if(condition, [&](const auto& entry) {
    const std::string& name = entry.first;
    return !set.units.contains(name) || name == "canvas" || name == kSettingParameter;
  });
  return std::ranges::any_of(drawn.stimuli, [&](const Stimulus& stimulus) {
    return std::ranges::all_of(condition, [&](const auto& entry) {
      return is_same_level(entry.second, parameter_to_cell(stimulus.values.at(entry.first)));
    });
  });
}

template <typename Response>
std::vector<Response> select_responses(const std::vector<Response>& responses,
                                       const StimulusSet& drawn, StudySet& set) {
  std::vector<Response> selected;
  std::map<StimulusKey, bool> is_in_set;
  for (const Response& response : responses) {
    if (!response.stimulus.is_figure(set.name)) {
      continue;
    }
    const auto [entry, is_new] = is_in_set.try_emplace(response.stimulus);
    if (is_new) {
      entry->second = has_condition(set, drawn, response.stimulus.condition);
    }
    if (entry->second) {
      selected.push_back(response);
    } else {
      set.unused_conditions.insert(describe_condition(response.stimulus.condition));
    }
  }
  return selected;
}

/// Of the summaries that match the stimulus, the one that specifies the most factors.
template <typename Summary>
const Summary* find_summary(const std::vector<Summary>& summaries, const StudySet& set,
                            std::size_t stimulus) {
  const auto matches = [&](const auto& entry) {
    return is_same_level(entry.second, set.get_level(stimulus, entry.first));
  };
  const Summary* best = nullptr;
  for (const Summary& summary : summaries) {
    const Condition& condition = summary.stimulus.condition;
    if (std::ranges::all_of(condition, matches) &&
        (!best || condition.size() > best->stimulus.condition.size())) {
      best = &summary;
    }
  }
  return best;
}

}  // namespace

SetResponses::SetResponses(const Responses& responses, const StimulusSet& drawn, StudySet& set)
    : set_(set) {
  const Responses selected{.settings = select_responses(responses.settings, drawn, set),
                           .rankings = select_responses(responses.rankings, drawn, set),
                           .ratings = select_responses(responses.ratings, drawn, set)};
  settings_ = summarise_settings(selected, set.factors);
  ratings_ = summarise_ratings(selected, set.factors);
  rankings_ = summarise_rankings(selected, set.factors);
  const std::size_t count =
      std::ranges::count_if(selected.rankings, is_human_order, &RankingResponse::order);
  set.human_orders = {count, selected.rankings.size()};
}

const SettingSummary* SetResponses::find_setting(std::size_t stimulus) const {
  return find_summary(settings_, set_, stimulus);
}

std::optional<HumanMean> SetResponses::find_rating_or_rank(std::size_t stimulus) const {
  if (const RatingSummary* summary = find_summary(ratings_, set_, stimulus)) {
    return summary->rating;
  }
  const RankingSummary* summary = find_summary(rankings_, set_, stimulus);
  if (summary && std::ranges::contains(set_.factors, "depth")) {
    if (const auto depth = static_cast<std::size_t>(set_.get_number(stimulus, "depth"))) {
      return summary->ranks.at(depth - 1);
    }
  }
  return std::nullopt;
}

}  // namespace trompe
