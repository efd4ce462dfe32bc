// About half of a trained network's ReLU units are inactive for both patterns. Their terms are
// exact zeros, so training without them gives the same bits at a third of the arithmetic, provided
// that they stay inactive. Interval bounds prove that afterwards; where they do not, the network is
// trained again with those units.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <ranges>
#include <utility>

#include "trompe/core/indices.hpp"
#include "trompe/kernels/instruction_sets.hpp"
#include "trompe/kernels/lane_networks.hpp"

namespace trompe {
namespace {

struct PruningStage {
  std::size_t first_epoch;
  /// A unit this close to its threshold is kept, which saves most second attempts.
  double activity_margin;
};

// Most units that ever change sides do so in the first few large steps, which are not pruned. The
// steps then shrink, and the margin with them.
constexpr std::array<PruningStage, 2> kPruningStages = {{{16, 0.6}, {200, 0.15}}};
constexpr std::size_t kMinExactlySortedNetworks = 800;

using UnitIndices = std::vector<std::vector<std::size_t>>;

/// Which units of one network take part in training, layer by layer.
class UnitSelection {
 public:
  /// Keeps the units whose sum for a trained pattern is above `-margin`. An inactive unit of the
  /// first layer can never change, so there the margin is 0.
  UnitSelection(const LaneNetworkPlan& plan, std::span<double> state, double margin)
      : plan_(&plan), state_(state) {
    for (const std::size_t width : plan.widths) {
      is_kept_.emplace_back(width, is_kept_.size() + 1 == plan.widths.size());
    }
    for (std::size_t pattern = 0; pattern < kTrainedPatterns; ++pattern) {
      std::vector sums(std::from_range, state.subspan(pattern * plan.widths[0], plan.widths[0]));
      const double* weights = state.data() + kLanePatterns * plan.widths[0];
      for (std::size_t layer = 0; layer + 1 < plan.widths.size(); ++layer) {
        std::vector<double> next_sums(plan.widths[layer + 1]);
        for (std::size_t unit = 0; unit < sums.size(); ++unit, weights += next_sums.size()) {
          is_kept_[layer][unit] |= !(sums[unit] <= (layer == 0 ? 0 : -margin));
          const double output = std::max(sums[unit], 0.0);
          for (std::size_t next = 0; next < next_sums.size(); ++next) {
            next_sums[next] += output * weights[next];
          }
        }
        sums = std::move(next_sums);
      }
    }
  }

  std::span<double> state() const { return state_; }
  std::size_t count_kept(std::size_t layer) const {
    return std::ranges::count(is_kept_[layer], true);
  }

  void keep_all() {
    for (std::vector<std::uint8_t>& layer : is_kept_) {
      layer.assign(layer.size(), true);
    }
  }

  /// The kept units in their order, after keeping as many others as `widths` has room for.
  UnitIndices select_units(const std::vector<std::size_t>& widths) {
    UnitIndices units(widths.size());
    for (std::size_t layer = 0; layer < widths.size(); ++layer) {
      units[layer].reserve(widths[layer]);
      std::size_t spare_count = widths[layer] - count_kept(layer);
      for (std::size_t unit = 0; unit < is_kept_[layer].size(); ++unit) {
        if (!is_kept_[layer][unit] && spare_count > 0) {
          is_kept_[layer][unit] = true;
          --spare_count;
        }
        if (is_kept_[layer][unit]) {
          units[layer].push_back(unit);
        }
      }
    }
    return units;
  }

  /// Keeps each unit whose sum can be positive while `units` have outputs in `ranges`.
  /// Returns whether it added any.
  bool keep_reachable_units(const UnitIndices& units, const OutputRange* ranges) {
    bool has_added = false;
    const double* weights = state_.data() + kLanePatterns * plan_->widths[0];
    for (std::size_t layer = 1; layer + 1 < is_kept_.size(); ++layer) {
      const std::size_t width = plan_->widths[layer];
      for (std::size_t pattern = 0; pattern < kTrainedPatterns; ++pattern) {
        for (std::size_t unit = 0; unit < width; ++unit) {
          if (!is_kept_[layer][unit] &&
              !(bound_sum(weights + unit, width, units[layer - 1], ranges) <= 0)) {
            is_kept_[layer][unit] = true;
            has_added = true;
          }
        }
        ranges += units[layer - 1].size();
      }
      weights += plan_->widths[layer - 1] * width;
    }
    return has_added;
  }

  std::array<std::size_t, 3> sort_key{};

 private:
  static double bound_sum(const double* weights, std::size_t stride,
                          const std::vector<std::size_t>& inputs, const OutputRange* ranges) {
    constexpr double kRoundingAllowance = 1e-12;
    double bound = 0;
    for (const std::size_t input : inputs) {
      const double weight = weights[input * stride];
      const auto [min, max] = *ranges++;
      bound += std::max(weight * min, weight * max) + kRoundingAllowance * std::abs(weight) * max;
    }
    return bound;
  }

  const LaneNetworkPlan* plan_;
  std::span<double> state_;
  std::vector<std::vector<std::uint8_t>> is_kept_;
};

/// Calls `visit` on each entry of a full state that the pruned network has, in order.
template <typename Visitor>
void for_each_kept_entry(const LaneNetworkPlan& plan, const UnitIndices& units, double* state,
                         const Visitor& visit) {
  static const std::vector<std::size_t> kPatterns = make_first_indices(kLanePatterns);
  for (std::size_t layer = 0; layer < units.size(); ++layer) {
    for (const std::size_t input : layer == 0 ? kPatterns : units[layer - 1]) {
      double* weights = state + input * plan.widths[layer];
      for (const std::size_t unit : units[layer]) {
        visit(weights[unit]);
      }
    }
    state += (layer == 0 ? kLanePatterns : plan.widths[layer - 1]) * plan.widths[layer];
  }
}

/// Trains networks side by side, and appends to `retries` those that need more units.
void train_pruned_group(const LaneNetworkPlan& plan, std::span<UnitSelection> group,
                        std::vector<UnitSelection>& retries, Progress& progress) {
  LaneNetworkPlan pruned = plan;
  for (std::size_t layer = 0; layer < plan.widths.size(); ++layer) {
    pruned.widths[layer] = 1;
    for (const UnitSelection& network : group) {
      pruned.widths[layer] = std::max(pruned.widths[layer], network.count_kept(layer));
    }
  }
  std::vector<UnitIndices> units;
  std::vector<double> states(group.size() * pruned.state_size());
  double* next = states.data();
  for (UnitSelection& network : group) {
    for_each_kept_entry(plan, units.emplace_back(network.select_units(pruned.widths)),
                        network.state().data(), [&](double entry) { *next++ = entry; });
  }
  const std::vector<OutputRange> ranges = train_in_lanes(pruned, states, progress);

  for (std::size_t index = 0; index < group.size(); ++index) {
    UnitSelection& network = group[index];
    const auto trained =
        std::span(states).subspan(index * pruned.state_size(), pruned.state_size());
    const auto is_finite = [](double value) {
      return std::isfinite(value);
    };
    if (pruned.widths != plan.widths && !std::ranges::all_of(trained, is_finite)) {
      // Zero times infinity is not zero, so a network that diverges needs all its units.
      network.keep_all();
      retries.push_back(network);
    } else if (network.keep_reachable_units(units[index],
                                            ranges.data() + index * pruned.range_count())) {
      retries.push_back(network);
    } else {
      const double* value = trained.data();
      for_each_kept_entry(plan, units[index], network.state().data(),
                          [&](double& entry) { entry = *value++; });
    }
  }
}

void train_pruned(const LaneNetworkPlan& plan, std::span<double> states, double margin,
                  Progress& progress) {
  std::vector<UnitSelection> pending;
  for (std::size_t first = 0; first < states.size(); first += plan.state_size()) {
    pending.emplace_back(plan, states.subspan(first, plan.state_size()), margin);
  }
  const std::size_t group_size = std::clamp<std::size_t>(vector_lanes() / 2, 1, kLaneGroup);
  while (!pending.empty()) {
    // A group is as wide as its widest member, so similar networks go together.
    const std::size_t bin_size = pending.size() < kMinExactlySortedNetworks ? 2 : 1;
    for (UnitSelection& network : pending) {
      const std::size_t last = plan.widths.size() - 2;
      network.sort_key = {network.count_kept(last / 2) / bin_size, network.count_kept(0) / bin_size,
                          network.count_kept(last)};
    }
    std::ranges::sort(pending, {}, &UnitSelection::sort_key);
    std::vector<UnitSelection> retries;
    for (const auto group : std::span(pending) | std::views::chunk(group_size)) {
      train_pruned_group(plan, group, retries, progress);
    }
    pending = std::move(retries);
  }
}

}  // namespace

std::vector<double> train_lane_networks(const LaneNetworkPlan& plan, std::span<double> states,
                                        Progress& progress) {
  // A stage that is not much longer than all before it does not repay its preparation.
  const auto is_worthwhile = [&](const PruningStage& stage) {
    return plan.activation == UnitActivation::kRelu && plan.epochs > 2 * stage.first_epoch;
  };
  LaneNetworkPlan stage_plan = plan;
  std::optional<double> margin;
  std::size_t finished_epochs = 0;
  const auto train_until = [&](std::size_t end_epoch) {
    stage_plan.epochs = end_epoch - std::exchange(finished_epochs, end_epoch);
    if (margin) {
      train_pruned(stage_plan, states, *margin, progress);
    } else {
      train_in_lanes(stage_plan, states, progress);
    }
  };
  for (const PruningStage& stage : kPruningStages | std::views::filter(is_worthwhile)) {
    train_until(stage.first_epoch);
    margin = stage.activity_margin;
  }
  train_until(plan.epochs);
  return evaluate_in_lanes(plan, states);
}

}  // namespace trompe
