#include "trompe/responses/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "trompe/analysis/statistics.hpp"

namespace trompe {
namespace {

template <typename Response>
using ResponsesByParticipant = std::map<std::string, std::vector<const Response*>>;

template <typename Response>
std::map<StimulusKey, ResponsesByParticipant<Response>> group_responses(
    const std::vector<Response>& responses, const KeptParameters& kept) {
  std::map<StimulusKey, ResponsesByParticipant<Response>> groups;
  for (const Response& response : responses) {
    StimulusKey stimulus = response.stimulus;
    std::erase_if(stimulus.condition, [&](const auto& entry) {
      return kept && std::ranges::count(*kept, entry.first) == 0;
    });
    groups[stimulus][response.participant].push_back(&response);
  }
  return groups;
}

template <typename Response, typename Value>
HumanMean average_over_participants(const ResponsesByParticipant<Response>& participants,
                                    const Value& get_value) {
  HumanMean result;
  std::vector<double> means;
  std::vector<double> values;
  for (const auto& [participant, responses] : participants) {
    values.clear();
    for (const Response* response : responses) {
      values.push_back(get_value(*response));
    }
    means.push_back(mean(values));
    result.by_participant[participant] = means.back();
    result.trials += values.size();
  }
  result.mean = mean(means);
  result.is_over_participants = participants.size() > 1;
  const Interval interval = compute_t_interval(result.is_over_participants ? means : values);
  result.lo = interval.low;
  result.hi = interval.high;
  return result;
}

template <typename Summary, typename Response, typename Category>
void count_categories(Summary& summary, const ResponsesByParticipant<Response>& participants,
                      const Category& get_category) {
  for (const auto& [participant, responses] : participants) {
    for (const Response* response : responses) {
      const std::size_t category = get_category(*response);
      ++summary.counts.at(category);
      summary.fractions[category] += 1.0 / (responses.size() * participants.size());
    }
  }
}

}  // namespace

std::vector<SettingSummary> summarise_settings(const Responses& responses,
                                               const KeptParameters& kept) {
  std::vector<SettingSummary> summaries;
  for (const auto& [stimulus, participants] : group_responses(responses.settings, kept)) {
    summaries.push_back(
        {stimulus, average_over_participants(participants, std::mem_fn(&SettingResponse::bias))});
  }
  return summaries;
}

std::vector<RatingSummary> summarise_ratings(const Responses& responses,
                                             const KeptParameters& kept) {
  const auto get_rating = [](const RatingResponse& response) {
    return response.rating;
  };
  std::vector<RatingSummary> summaries;
  for (const auto& [stimulus, participants] : group_responses(responses.ratings, kept)) {
    summaries.push_back({stimulus, average_over_participants(participants, get_rating)});
    count_categories(summaries.back(), participants, get_rating);
  }
  return summaries;
}

std::vector<RankingSummary> summarise_rankings(const Responses& responses,
                                               const KeptParameters& kept) {
  std::vector<RankingSummary> summaries;
  for (const auto& [stimulus, participants] : group_responses(responses.rankings, kept)) {
    RankingSummary& summary = summaries.emplace_back(RankingSummary{.stimulus = stimulus});
    count_categories(summary, participants, [](const RankingResponse& response) {
      return std::ranges::find(kRankingOrders, response.order) - kRankingOrders.begin();
    });
    for (std::size_t depth = 0; depth < summary.ranks.size(); ++depth) {
      summary.ranks[depth] =
          average_over_participants(participants, [&](const RankingResponse& response) {
            return response.order.find(static_cast<char>('1' + depth)) + 1;
          });
    }
  }
  return summaries;
}

std::optional<double> compute_within_participant_spread(const Responses& responses,
                                                        std::string_view figure) {
  double sum_of_squares = 0;
  std::size_t degrees_of_freedom = 0;
  for (const auto& [stimulus, participants] : group_responses(responses.settings, std::nullopt)) {
    if (!stimulus.is_figure(figure)) {
      continue;
    }
    const HumanMean bias =
        average_over_participants(participants, std::mem_fn(&SettingResponse::bias));
    for (const auto& [participant, settings] : participants) {
      for (const SettingResponse* setting : settings) {
        sum_of_squares += std::pow(setting->bias - bias.by_participant.at(participant), 2);
      }
    }
    degrees_of_freedom += bias.trials - participants.size();
  }
  if (degrees_of_freedom == 0) {
    return std::nullopt;
  }
  return std::sqrt(sum_of_squares / degrees_of_freedom);
}

}  // namespace trompe
