#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/indices.hpp"
#include "trompe/replication/analyses/layer_analysis.hpp"

namespace trompe {
namespace {

/// By bar colour and radius, the distances from the lightest dots (μ1) to the darkest.
using GridCurves = std::map<std::string, std::map<double, std::vector<double>>>;

/// The fraction of the variance within bar colours that lies between the radii's means.
double compute_size_effect(const GridCurves& all_curves) {
  double between_sizes = 0;
  double total = 0;
  for (const auto& [bars, curves] : all_curves) {
    if (curves.size() < 2) {
      return NAN;
    }
    const std::vector all(std::from_range, curves | std::views::values | std::views::join);
    total += std::pow(compute_standard_deviation(all), 2) * (all.size() - 1);
    for (const auto& [radius, curve] : curves) {
      between_sizes += curve.size() * std::pow(mean(curve) - mean(all), 2);
    }
  }
  return between_sizes / total;
}

Proportion count_turning_curves(const GridCurves::mapped_type& curves) {
  const std::size_t count = std::ranges::count_if(std::views::values(curves), does_curve_turn_down);
  return {count, curves.size()};
}

}  // namespace

bool does_curve_turn_down(std::span<const double> curve) {
  double maximum = 0;
  for (const double value : curve) {
    if (maximum > 0 && value <= (1 - kMinCurveFall) * maximum) {
      return true;
    }
    maximum = std::max(maximum, value);
  }
  return false;
}

void analyse_grid_curves(const StudySet& set, std::span<const Tensor> matrices,
                         LayerAnalysis& layer) {
  const LayerKey& key = layer.scale.key;
  std::vector<std::size_t> stimuli = make_first_indices(set.stimuli.size());
  std::ranges::stable_sort(stimuli, std::greater(),
                           [&](std::size_t stimulus) { return set.get_number(stimulus, "shade"); });
  GridCurves all_curves;
  GridCurves own_curves;
  std::map<std::pair<std::string, double>, std::size_t> lightest;
  for (const std::size_t stimulus : stimuli) {
    const auto& bars = std::get<std::string>(set.get_level(stimulus, "bars"));
    const double radius = set.get_number(stimulus, "radius");
    // Every stimulus has a reference, so these rows are in the order of the stimuli.
    const PartnerDistanceRow& to_reference = layer.partner_distances[stimulus];
    all_curves[bars][radius].push_back(to_reference.distance);
    const std::size_t own_reference = lightest.try_emplace({bars, radius}, stimulus).first->second;
    const double own_distance = matrices.front()(stimulus, own_reference);
    own_curves[bars][radius].push_back(own_distance);
    if (key.metric == Metric::kEuclidean) {
      layer.grid_curves.push_back({key, bars, radius, set.get_number(stimulus, "shade"),
                                   to_reference.relative, layer.to_relative(own_distance)});
    }
  }
  for (const auto& [bars, curves] : all_curves) {
    const Proportion turns = count_turning_curves(curves);
    const Proportion own_turns = count_turning_curves(own_curves.at(bars));
    layer.grid_turns.push_back({key, bars, turns.count, turns.total, turns.get_fraction(),
                                own_turns.count, own_turns.get_fraction()});
  }
  layer.grid_size_effect = {key, compute_size_effect(all_curves)};
}

}  // namespace trompe
