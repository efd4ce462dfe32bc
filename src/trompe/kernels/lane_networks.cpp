#include "trompe/kernels/lane_networks.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <utility>

#include "trompe/core/array.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trompe/kernels/lane_networks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "trompe/kernels/lane_layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trompe::HWY_NAMESPACE {
namespace {

// The outputs of this many samples are kept, so that their ranges are written less often.
constexpr std::size_t kKeptSamples = 4 * kTrainedPatterns;

class LaneGroup {
 public:
  /// Lanes past the last state repeat it.
  LaneGroup(const LaneNetworkPlan& plan, std::span<const double> states)
      : plan_(plan),
        weights_({plan.state_size(), kLanes}),
        ranges_({plan.range_count(), 2, kLanes}),
        outputs_({kKeptSamples, std::ranges::fold_left(plan.widths, 0UZ, std::plus()), kLanes}),
        deltas_({kTrainedPatterns, outputs_.extent(1), kLanes}) {
    const std::size_t state_size = plan.state_size();
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double* state = &states[std::min(lane, states.size() / state_size - 1) * state_size];
      for (std::size_t entry = 0; entry < state_size; ++entry) {
        weights_[entry * kLanes + lane] = state[entry];
      }
    }
    for (std::size_t index = 0; index < plan.range_count(); ++index) {
      store(in_all_lanes(std::numeric_limits<double>::infinity()), ranges_.data(), 2 * index);
      store(in_all_lanes(0), ranges_.data(), 2 * index + 1);
    }
    for (std::size_t sample = 0; sample < kKeptSamples; ++sample) {
      add_layers(sample);
    }
  }

  void export_lane(std::size_t lane, double* state, OutputRange* ranges) const {
    for (std::size_t entry = 0; entry < weights_.extent(0); ++entry) {
      state[entry] = weights_[entry * kLanes + lane];
    }
    for (std::size_t index = 0; index < ranges_.extent(0); ++index) {
      ranges[index] = {ranges_(index, 0, lane), ranges_(index, 1, lane)};
    }
  }

  /// The probability of class 0.
  LaneVector evaluate(std::size_t pattern) { return logistic(forward<false>(layers_[0], pattern)); }

  void train_epoch(std::size_t epoch) {
    const std::size_t sample = kTrainedPatterns * epoch % kKeptSamples;
    train_first_sample(layers_[sample]);
    train_second_sample(layers_[sample + 1]);
    const std::size_t sample_count = sample + kTrainedPatterns;
    // Only ReLU networks are pruned, so no other needs its ranges.
    if (plan_.activation == UnitActivation::kRelu &&
        (sample_count == kKeptSamples || epoch + 1 == plan_.epochs)) {
      record_ranges(sample_count);
    }
  }

 private:
  void add_layers(std::size_t sample) {
    const std::size_t pattern = sample % kTrainedPatterns;
    Signals signals = {&outputs_(sample, 0, 0), &deltas_(pattern, 0, 0)};
    double* weights = weights_.data();
    std::size_t inputs = kLanePatterns;
    layers_[sample].reserve(plan_.widths.size());
    for (std::size_t index = 0; index < plan_.widths.size(); ++index) {
      const std::size_t width = plan_.widths[index];
      const bool is_hidden = index + 1 < plan_.widths.size();
      layers_[sample].push_back(
          {.width = width,
           .rate = plan_.rates[index],
           .is_rectified = is_hidden && plan_.activation == UnitActivation::kRelu,
           .weights = weights,
           .current = signals,
           .pending = pattern == 0 ? Signals() : layers_[sample - 1][index].current,
           .pending_error = pending_error_.data(),
           .output_blocks = BlockSizes::split(width, kMaxSumBlock),
           .input_blocks = BlockSizes::split(inputs, kMaxSumBlock),
           .update_blocks = BlockSizes::split(inputs, kMaxUpdateBlock)});
      weights += inputs * width * kLanes;
      signals.outputs += width * kLanes;
      signals.deltas += width * kLanes;
      inputs = width;
    }
  }

  LaneVector get_first_layer_step(std::size_t trained_pattern, std::size_t pattern) const {
    const LaneVector step =
        in_all_lanes(plan_.rates.front() * plan_.inner_products[trained_pattern][pattern]);
    return trained_pattern == 0 ? hn::Mul(step, load(pending_error_.data(), 0)) : step;
  }

  void update_first_layer(const Layer layer) const {
    LaneVector pending_steps[kLanePatterns];
    LaneVector steps[kLanePatterns];
    for (std::size_t pattern = 0; pattern < kLanePatterns; ++pattern) {
      pending_steps[pattern] = get_first_layer_step(0, pattern);
      steps[pattern] = get_first_layer_step(1, pattern);
    }
    for (std::size_t unit = 0; unit < layer.width; ++unit) {
      const LaneVector pending_delta = load(layer.pending.deltas, unit);
      const LaneVector delta = load(layer.current.deltas, unit);
#pragma GCC unroll 3
      for (std::size_t pattern = 0; pattern < kLanePatterns; ++pattern) {
        const std::size_t entry = pattern * layer.width + unit;
        const LaneVector sum =
            hn::NegMulAdd(pending_steps[pattern], pending_delta, load(layer.weights, entry));
        store(hn::NegMulAdd(steps[pattern], delta, sum), layer.weights, entry);
      }
    }
  }

  /// The log odds of class 0.
  template <bool kHasPendingUpdate>
  HWY_INLINE LaneVector forward(std::span<const Layer> layers, std::size_t pattern) const {
    const Layer first = layers.front();
    const LaneVector step = get_first_layer_step(0, pattern);
    for (std::size_t unit = 0; unit < first.width; ++unit) {
      LaneVector sum = load(first.weights, pattern * first.width + unit);
      if constexpr (kHasPendingUpdate) {
        sum = hn::NegMulAdd(step, load(first.pending.deltas, unit), sum);
      }
      store(first.is_rectified ? rectify(sum) : sum, first.current.outputs, unit);
    }
    for (std::size_t index = 1; index < layers.size(); ++index) {
      if (!first.is_rectified) {
        activate_layer(layers[index - 1]);
      }
      const Layer& layer = layers[index];
      constexpr auto kSizes = std::make_index_sequence<kMaxSumBlock>();
      if constexpr (kHasPendingUpdate) {
        run_blocks<SumSecondSample>(kSizes, layers[index - 1], layer, layer.output_blocks,
                                    layer.width);
      } else {
        run_blocks<SumFirstSample>(kSizes, layers[index - 1], layer, layer.output_blocks,
                                   layer.width);
      }
    }
    return load(layers.back().current.outputs, 0);
  }

  void activate_layer(const Layer& layer) const {
    const auto [outputs, slopes] = layer.current;
    for (std::size_t unit = 0; unit < layer.width; ++unit) {
      const LaneVector output = activate(plan_.activation, load(outputs, unit),
                                         plan_.barrier_thickness, slopes + unit * kLanes);
      store(output, outputs, unit);
    }
  }

  void train_first_sample(std::span<const Layer> layers) {
    // The deltas are proportional to the error, so their pass need not wait for it.
    store(logistic(hn::Neg(forward<false>(layers, 0))), pending_error_.data(), 0);
    store(in_all_lanes(-1), layers.back().current.deltas, 0);
    for (std::size_t index = layers.size() - 1; index > 0; --index) {
      run_blocks<PassDeltas>(std::make_index_sequence<kMaxSumBlock>(), layers[index - 1],
                             layers[index], layers[index].input_blocks, layers[index - 1].width);
    }
  }

  void train_second_sample(std::span<const Layer> layers) const {
    store(logistic(forward<true>(layers, 1)), layers.back().current.deltas, 0);
    for (std::size_t index = layers.size() - 1; index > 0; --index) {
      run_blocks<UpdateWeights>(std::make_index_sequence<kMaxUpdateBlock>(), layers[index - 1],
                                layers[index], layers[index].update_blocks,
                                layers[index - 1].width);
    }
    update_first_layer(layers.front());
  }

  /// Widens the ranges by the first `sample_count` kept samples.
  void record_ranges(std::size_t sample_count) {
    const std::size_t unit_count = outputs_.extent(1);
    const double* outputs = outputs_.data();
    double* range = ranges_.data();
    for (const std::size_t width : std::span(plan_.widths).first(plan_.widths.size() - 2)) {
      for (std::size_t pattern = 0; pattern < kTrainedPatterns; ++pattern) {
        for (std::size_t unit = 0; unit < width; ++unit, range += 2 * kLanes) {
          LaneVector min = load(range, 0);
          LaneVector max = load(range, 1);
#pragma GCC unroll 4
          for (std::size_t sample = pattern; sample < kKeptSamples; sample += kTrainedPatterns) {
            const std::size_t kept = sample < sample_count ? sample : pattern;
            min = hn::Min(min, load(outputs, kept * unit_count + unit));
            max = hn::Max(max, load(outputs, kept * unit_count + unit));
          }
          store(min, range, 0);
          store(max, range, 1);
        }
      }
      outputs += width * kLanes;
    }
  }

  const LaneNetworkPlan& plan_;
  Matrix weights_;
  Matrix ranges_;
  Matrix outputs_;
  Matrix deltas_;
  Matrix pending_error_ = Matrix::filled({kLanes}, 0);
  /// For each kept sample, the same weights with its own signals.
  std::array<std::vector<Layer>, kKeptSamples> layers_;
};

// Calls `visit(group, first, count)` on the networks in groups of `kLanes`.
template <typename Visitor>
void for_each_group(const LaneNetworkPlan& plan, std::span<const double> states,
                    const Visitor& visit) {
  const std::size_t count = states.size() / plan.state_size();
  for (std::size_t first = 0; first < count; first += kLanes) {
    visit(LaneGroup(plan, states.subspan(first * plan.state_size())), first,
          std::min(kLanes, count - first));
  }
}

}  // namespace

std::vector<OutputRange> train_kernel(const LaneNetworkPlan& plan, std::span<double> states,
                                      Progress& progress) {
  constexpr std::size_t kEpochsBetweenChecks = 64;
  std::vector<OutputRange> ranges(states.size() / plan.state_size() * plan.range_count());
  for_each_group(plan, states, [&](LaneGroup group, std::size_t first, std::size_t count) HWY_ATTR {
    for (std::size_t epoch = 0; epoch < plan.epochs; ++epoch) {
      if (epoch % kEpochsBetweenChecks == 0) {
        progress.throw_if_cancelled();
      }
      group.train_epoch(epoch);
    }
    for (std::size_t lane = 0; lane < count; ++lane) {
      group.export_lane(lane, &states[(first + lane) * plan.state_size()],
                        ranges.data() + (first + lane) * plan.range_count());
    }
  });
  return ranges;
}

std::vector<double> evaluate_kernel(const LaneNetworkPlan& plan, std::span<const double> states) {
  std::vector<double> results(states.size() / plan.state_size() * kLanePatterns);
  for_each_group(plan, states, [&](LaneGroup group, std::size_t first, std::size_t count) HWY_ATTR {
    for (std::size_t pattern = 0; pattern < kLanePatterns; ++pattern) {
      HWY_ALIGN double probabilities[kLanes];
      store(group.evaluate(pattern), probabilities, 0);
      for (std::size_t lane = 0; lane < count; ++lane) {
        results[(first + lane) * kLanePatterns + pattern] = probabilities[lane];
      }
    }
  });
  return results;
}

}  // namespace trompe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trompe {

HWY_EXPORT(train_kernel);
HWY_EXPORT(evaluate_kernel);

std::size_t LaneNetworkPlan::state_size() const {
  std::size_t size = 0;
  std::size_t inputs = kLanePatterns;
  for (const std::size_t width : widths) {
    size += inputs * width;
    inputs = width;
  }
  return size;
}

std::size_t LaneNetworkPlan::range_count() const {
  return kTrainedPatterns *
         std::ranges::fold_left(widths.begin(), widths.end() - 2, 0UZ, std::plus());
}

std::vector<OutputRange> train_in_lanes(const LaneNetworkPlan& plan, std::span<double> states,
                                        Progress& progress) {
  return HWY_DYNAMIC_DISPATCH(train_kernel)(plan, states, progress);
}

std::vector<double> evaluate_in_lanes(const LaneNetworkPlan& plan, std::span<const double> states) {
  return HWY_DYNAMIC_DISPATCH(evaluate_kernel)(plan, states);
}

}  // namespace trompe
#endif
