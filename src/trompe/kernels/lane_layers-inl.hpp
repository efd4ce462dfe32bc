// The forward and backward pass of one dense layer, with a network in each vector lane.
//
// A store costs as much as a multiply-add, so weights are written once an epoch. Until then, the
// update from the epoch's first sample is pending: it has rank one, and the second sample corrects
// for it.

// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(TROMPE_LANE_LAYERS) == defined(HWY_TARGET_TOGGLE)
#ifdef TROMPE_LANE_LAYERS
#undef TROMPE_LANE_LAYERS
#else
#define TROMPE_LANE_LAYERS
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <utility>

#include "trompe/core/rounding.hpp"
#include "trompe/kernels/lane_activations-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trompe::HWY_NAMESPACE {

constexpr std::size_t kLanes = hn::MaxLanes(LaneTag());

// Every array holds a vector for each entry, with a network in each lane.
HWY_INLINE LaneVector load(const double* entries, std::size_t index) {
  return hn::Load(LaneTag(), entries + index * kLanes);
}

HWY_INLINE void store(LaneVector value, double* entries, std::size_t index) {
  hn::Store(value, LaneTag(), entries + index * kLanes);
}

// The most sums, or errors with their two steps, that fit in 16 registers.
constexpr std::size_t kMaxSumBlock = 12;
constexpr std::size_t kMaxUpdateBlock = 4;

// Blocks of nearly equal size, since a small one would wait for its additions.
struct BlockSizes {
  std::size_t size = 0;
  /// The units in the leading blocks, which are larger by one.
  std::size_t larger_units = 0;

  static BlockSizes split(std::size_t width, std::size_t max_size) {
    const std::size_t count = divide_rounding_up(width, max_size);
    return {width / count, width % count * (width / count + 1)};
  }
};

struct Signals {
  double* outputs = nullptr;
  /// After a backward pass, the loss's derivative by each sum. After a forward pass, the slope of
  /// any activation but ReLU.
  double* deltas = nullptr;
};

struct Layer {
  std::size_t width = 0;
  double rate = 0;
  bool is_rectified = false;
  /// In the first layer, the sums for each pattern.
  double* weights = nullptr;
  Signals current;
  /// Those of the sample whose update is pending, if there is one.
  Signals pending;
  /// The factor that the pending deltas lack.
  const double* pending_error = nullptr;
  BlockSizes output_blocks;
  BlockSizes input_blocks;
  BlockSizes update_blocks;

  HWY_INLINE LaneVector get_pending_rate() const {
    return hn::Mul(load(pending_error, 0), in_all_lanes(rate));
  }
};

HWY_INLINE LaneVector rectify(LaneVector sum) {
  return hn::IfThenElseZero(hn::Gt(sum, hn::Zero(LaneTag())), sum);
}

template <std::size_t kBlock>
HWY_INLINE void clear(LaneVector (&sums)[kBlock]) {
#pragma GCC unroll 16
  for (LaneVector& sum : sums) {
    sum = hn::Zero(LaneTag());
  }
}

// A vector store may alias anything, so these loops take copies of what they read from a layer.
template <std::size_t kBlock>
HWY_INLINE void store_deltas(const LaneVector (&errors)[kBlock], const Signals signals,
                             bool is_rectified, std::size_t first) {
#pragma GCC unroll 16
  for (std::size_t unit = 0; unit < kBlock; ++unit) {
    const auto is_active = hn::Gt(load(signals.outputs, first + unit), hn::Zero(LaneTag()));
    store(is_rectified ? hn::IfThenElseZero(is_active, errors[unit])
                       : hn::Mul(errors[unit], load(signals.deltas, first + unit)),
          signals.deltas, first + unit);
  }
}

// The sums of the units in [first, end), `kBlock` at a time so that their additions overlap. A
// ReLU is applied here; any other activation is left to the caller.
template <std::size_t kBlock, bool kHasPendingUpdate>
struct SumInputs {
  static void run(const Layer& below, const Layer& layer, std::size_t first, std::size_t end) {
    const double* inputs = below.current.outputs;
    const double* pending_deltas = layer.pending.deltas;
    const double* pending_inputs = below.pending.outputs;
    const bool is_rectified = layer.is_rectified;
    const LaneVector pending_rate = layer.get_pending_rate();
    double* outputs = layer.current.outputs;
    for (; first < end; first += kBlock) {
      LaneVector sums[kBlock];
      clear(sums);
      LaneVector overlap = hn::Zero(LaneTag());
      const double* weights = layer.weights + first * kLanes;
      for (std::size_t input = 0; input < below.width; ++input) {
        const LaneVector value = load(inputs, input);
        if constexpr (kHasPendingUpdate) {
          overlap = hn::MulAdd(load(pending_inputs, input), value, overlap);
        }
#pragma GCC unroll 16
        for (std::size_t unit = 0; unit < kBlock; ++unit) {
          sums[unit] = hn::MulAdd(load(weights, unit), value, sums[unit]);
        }
        weights += layer.width * kLanes;
      }
      const LaneVector step = hn::Mul(overlap, pending_rate);
#pragma GCC unroll 16
      for (std::size_t unit = 0; unit < kBlock; ++unit) {
        LaneVector sum = sums[unit];
        if constexpr (kHasPendingUpdate) {
          sum = hn::NegMulAdd(step, load(pending_deltas, first + unit), sum);
        }
        store(is_rectified ? rectify(sum) : sum, outputs, first + unit);
      }
    }
  }
};

template <std::size_t kBlock>
using SumFirstSample = SumInputs<kBlock, false>;
template <std::size_t kBlock>
using SumSecondSample = SumInputs<kBlock, true>;

// Passes the deltas of an epoch's first sample down to the inputs in [first, end).
template <std::size_t kBlock>
struct PassDeltas {
  static void run(const Layer& below, const Layer& layer, std::size_t first, std::size_t end) {
    const std::size_t width = layer.width;
    for (; first < end; first += kBlock) {
      LaneVector errors[kBlock];
      clear(errors);
      const double* weights = layer.weights + first * width * kLanes;
      for (std::size_t unit = 0; unit < width; ++unit, weights += kLanes) {
        const LaneVector delta = load(layer.current.deltas, unit);
#pragma GCC unroll 16
        for (std::size_t input = 0; input < kBlock; ++input) {
          errors[input] = hn::MulAdd(load(weights, input * width), delta, errors[input]);
        }
      }
      store_deltas(errors, below.current, below.is_rectified, first);
    }
  }
};

// Passes the second sample's deltas down and applies both updates, in one visit to each weight.
template <std::size_t kBlock>
struct UpdateWeights {
  static void run(const Layer& below, const Layer& layer, std::size_t first, std::size_t end) {
    const std::size_t width = layer.width;
    const double* deltas = layer.current.deltas;
    const double* pending_deltas = layer.pending.deltas;
    for (; first < end; first += kBlock) {
      LaneVector errors[kBlock];
      LaneVector steps[kBlock];
      LaneVector pending_steps[kBlock];
      clear(errors);
      const LaneVector rate = in_all_lanes(layer.rate);
      const LaneVector pending_rate = layer.get_pending_rate();
#pragma GCC unroll 16
      for (std::size_t input = 0; input < kBlock; ++input) {
        steps[input] = hn::Mul(load(below.current.outputs, first + input), rate);
        pending_steps[input] = hn::Mul(load(below.pending.outputs, first + input), pending_rate);
      }
      double* weights = layer.weights + first * width * kLanes;
      for (std::size_t unit = 0; unit < width; ++unit, weights += kLanes) {
        const LaneVector delta = load(deltas, unit);
        const LaneVector pending_delta = load(pending_deltas, unit);
#pragma GCC unroll 16
        for (std::size_t input = 0; input < kBlock; ++input) {
          const LaneVector weight =
              hn::NegMulAdd(pending_steps[input], pending_delta, load(weights, input * width));
          errors[input] = hn::MulAdd(weight, delta, errors[input]);
          store(hn::NegMulAdd(steps[input], delta, weight), weights, input * width);
        }
      }
      store_deltas(errors, below.current, below.is_rectified, first);
    }
  }
};

template <template <std::size_t> typename Step, std::size_t... kIndices>
HWY_INLINE void run_blocks(std::index_sequence<kIndices...>, const Layer& below, const Layer& layer,
                           BlockSizes blocks, std::size_t count) {
  static constexpr std::array kSteps = {Step<kIndices + 1>::run...};
  if (blocks.larger_units > 0) {
    kSteps[blocks.size](below, layer, 0, blocks.larger_units);
  }
  kSteps[blocks.size - 1](below, layer, blocks.larger_units, count);
}

}  // namespace trompe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
