#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trompe/responses/responses.hpp"

// Each participant counts once in a summary, however many trials they did.

namespace trompe {

/// A mean with its 95% t interval, which is NaN where there is only one value.
struct HumanMean {
  double mean = 0;
  double lo = 0;
  double hi = 0;
  /// False when there was one participant, and the interval is over that participant's trials.
  bool is_over_participants = true;
  std::size_t trials = 0;
  /// Each participant's own mean.
  std::map<std::string, double> by_participant;
};

struct SettingSummary {
  StimulusKey stimulus;
  HumanMean bias;
};

struct RatingSummary {
  StimulusKey stimulus;
  HumanMean rating;
  /// Of none, weak and clear.
  std::array<std::size_t, 3> counts{};
  std::array<double, 3> fractions{};
};

constexpr std::array<std::string_view, 6> kRankingOrders = {"123", "132", "213",
                                                            "231", "312", "321"};

struct RankingSummary {
  StimulusKey stimulus;
  /// In the order of `kRankingOrders`.
  std::array<std::size_t, 6> counts{};
  std::array<double, 6> fractions{};
  /// The rank of depths 1, 2 and 3, where 1 is most like the original.
  std::array<HumanMean, 3> ranks;
};

/// Which of a condition's parameters to keep apart; the others are pooled. Absent keeps them all.
using KeptParameters = std::optional<std::vector<std::string>>;

/// Each of these has an entry for every figure and condition with a response, sorted.
std::vector<SettingSummary> summarise_settings(const Responses& responses,
                                               const KeptParameters& kept = std::nullopt);
std::vector<RatingSummary> summarise_ratings(const Responses& responses,
                                             const KeptParameters& kept = std::nullopt);
std::vector<RankingSummary> summarise_rankings(const Responses& responses,
                                               const KeptParameters& kept = std::nullopt);

/// The pooled standard deviation of one participant's repeated settings of one condition. Absent
/// when nobody set any of the figure's conditions twice.
std::optional<double> compute_within_participant_spread(const Responses& responses,
                                                        std::string_view figure);

}  // namespace trompe
