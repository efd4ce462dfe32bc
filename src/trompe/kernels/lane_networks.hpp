#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "trompe/core/progress.hpp"

namespace trompe {

enum class UnitActivation { kRelu, kTunnelling, kSigmoid };

/// Patterns 0 and 1 are trained on, as classes 0 and 1. Pattern 2 is only shown.
constexpr std::size_t kLanePatterns = 3;
constexpr std::size_t kTrainedPatterns = 2;

/// Small dense networks without biases, which differ only in their initial weights. The first layer
/// is held as its sums for each pattern, which the patterns' inner products keep up to date
/// exactly.
struct LaneNetworkPlan {
  /// The units in each layer. The last is 1: the log odds of class 0.
  std::vector<std::size_t> widths;
  /// The learning rate of each layer; 0 freezes it.
  std::vector<double> rates;
  std::array<std::array<double, kLanePatterns>, kLanePatterns> inner_products{};
  UnitActivation activation = UnitActivation::kRelu;
  /// For the tunnelling activation.
  double barrier_thickness = 1;
  std::size_t epochs = 0;

  /// The length of one network's state: the first layer's sums as (pattern, unit), then each later
  /// layer's weights as (input, unit).
  std::size_t state_size() const;
  /// The number of `OutputRange`s of one network.
  std::size_t range_count() const;
};

/// Groups of this many networks fill the vectors of every instruction set.
constexpr std::size_t kLaneGroup = 8;

/// Trains a network from each state, in place, by descent on the cross-entropy after every sample.
/// Returns the probability of class 0, as (network, pattern). It is fastest on hundreds of
/// networks.
std::vector<double> train_lane_networks(const LaneNetworkPlan& plan, std::span<double> states,
                                        Progress& progress);

struct OutputRange {
  double min;
  double max;
};

/// The kernel of `train_lane_networks`, with a network in each vector lane and no unit pruned.
/// With ReLU, returns the range of each output during training, as (network, layer, trained
/// pattern, unit), for the hidden layers that feed another.
std::vector<OutputRange> train_in_lanes(const LaneNetworkPlan& plan, std::span<double> states,
                                        Progress& progress);

/// The probability of class 0, as (network, pattern).
std::vector<double> evaluate_in_lanes(const LaneNetworkPlan& plan, std::span<const double> states);

}  // namespace trompe
