#include <algorithm>
#include <array>
#include <map>

#include "trompe/analysis/statistics.hpp"
#include "trompe/replication/analyses/layer_analysis.hpp"

namespace trompe {
namespace {

/// For each hue, the stimuli at depths 1, 2 and 3.
using StimuliByHue = std::map<double, std::array<std::size_t, 3>>;

StimuliByHue group_by_hue(const StudySet& set) {
  StimuliByHue hues;
  for (std::size_t stimulus = 0; stimulus < set.stimuli.size(); ++stimulus) {
    if (const auto depth = static_cast<std::size_t>(set.get_number(stimulus, "depth"))) {
      hues[set.get_number(stimulus, "hue")].at(depth - 1) = stimulus;
    }
  }
  return hues;
}

std::string rank_depths(const std::array<double, 3>& distances) {
  for (const std::string_view order : kRankingOrders) {
    const auto at_rank = [&](std::size_t rank) {
      return distances.at(order[rank] - '1');
    };
    if (at_rank(0) < at_rank(1) && at_rank(1) < at_rank(2)) {
      return std::string(order);
    }
  }
  return "tie";
}

/// For each hue, its mean distance to other hues at the same depth, divided by the mean distance
/// between its own depths.
std::vector<double> compute_hue_separations(const Tensor& matrix, const StimuliByHue& hues) {
  std::vector<double> ratios;
  for (const auto& [hue, depths] : hues) {
    std::vector<double> between_hues;
    std::vector<double> between_depths;
    for (std::size_t depth = 0; depth < depths.size(); ++depth) {
      between_depths.push_back(matrix(depths[depth], depths[(depth + 1) % depths.size()]));
      for (const auto& [other_hue, other_depths] : hues) {
        if (other_hue != hue) {
          between_hues.push_back(matrix(depths[depth], other_depths[depth]));
        }
      }
    }
    ratios.push_back(mean(between_hues) / mean(between_depths));
  }
  return ratios;
}

}  // namespace

void analyse_colour_orders(const StudySet& set, std::span<const Tensor> matrices,
                           LayerAnalysis& layer) {
  const LayerKey& key = layer.scale.key;
  const StimuliByHue hues = group_by_hue(set);
  for (const auto& [hue, depths] : hues) {
    // Every stimulus has an original, so these rows are in the order of the stimuli.
    std::array<double, 3> distances{};
    std::ranges::transform(depths, distances.begin(), [&](std::size_t stimulus) {
      return layer.partner_distances[stimulus].distance;
    });
    layer.colour_orders.push_back({key, hue, rank_depths(distances)});
  }
  for (const std::string_view order : kRankingOrders) {
    const std::size_t count =
        std::ranges::count(layer.colour_orders, order, &ColourOrderRow::order);
    const auto [low, high] = compute_wilson_interval(count, hues.size());
    layer.colour_order_counts.push_back({key, std::string(order), count, hues.size(),
                                         static_cast<double>(count) / hues.size(), low, high});
  }
  const std::vector<double> ratios = compute_hue_separations(matrices.front(), hues);
  const auto [low, high] = compute_t_interval(ratios);
  layer.hue_separation = {key, mean(ratios), low, high};
}

}  // namespace trompe
