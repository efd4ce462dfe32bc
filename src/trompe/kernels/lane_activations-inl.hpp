// Highway includes this file once for each instruction set, so its guard toggles.
#if defined(TROMPE_LANE_ACTIVATIONS) == defined(HWY_TARGET_TOGGLE)
#ifdef TROMPE_LANE_ACTIVATIONS
#undef TROMPE_LANE_ACTIVATIONS
#else
#define TROMPE_LANE_ACTIVATIONS
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "trompe/kernels/lane_networks.hpp"

HWY_BEFORE_NAMESPACE();
namespace trompe::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using LaneTag = hn::CappedTag<double, kLaneGroup>;
using LaneVector = hn::Vec<LaneTag>;

HWY_INLINE LaneVector in_all_lanes(double value) {
  return hn::Set(LaneTag(), value);
}

HWY_INLINE LaneVector logistic(LaneVector input) {
  // Saturating here keeps gradients far from the subnormal numbers, which are slow.
  const LaneVector limit = in_all_lanes(200);
  const LaneVector one = in_all_lanes(1);
  const LaneVector bounded = hn::Min(hn::Max(input, hn::Neg(limit)), limit);
  const LaneVector result = hn::Div(one, hn::Add(one, hn::Exp(LaneTag(), hn::Neg(bounded))));
  // A network that has diverged must not yield a finite result.
  return hn::IfThenElse(hn::IsNaN(input), input, result);
}

// The chance that a particle of energy e = sum / 3 crosses a barrier of height 1 and thickness s:
// 4e / (4e + g²). With u = 1 - e, g is sinh(s√u) / √u below the top and sin(s√-u) / √-u above it.
HWY_INLINE void tunnel(LaneVector sum, double thickness, LaneVector& output, LaneVector& slope) {
  constexpr double kSumAtBarrierTop = 3;
  constexpr double kMaxSineArgument = 39'000;
  const LaneTag tag;
  const LaneVector one = in_all_lanes(1);
  const LaneVector half = in_all_lanes(0.5);
  const LaneVector energy = hn::Div(hn::Max(sum, hn::Zero(tag)), in_all_lanes(kSumAtBarrierTop));
  const LaneVector deficit = hn::Sub(one, energy);
  const LaneVector root = hn::Sqrt(hn::Abs(deficit));
  const LaneVector phase =
      hn::Min(hn::Mul(root, in_all_lanes(thickness)), in_all_lanes(kMaxSineArgument));

  const auto is_below = hn::Lt(energy, one);
  const LaneVector growth = hn::Exp(tag, hn::IfThenElseZero(is_below, phase));
  const LaneVector decay = hn::Div(one, growth);
  const LaneVector odd =
      hn::IfThenElse(is_below, hn::Mul(half, hn::Sub(growth, decay)), hn::Sin(tag, phase));
  const LaneVector even =
      hn::IfThenElse(is_below, hn::Mul(half, hn::Add(growth, decay)), hn::Cos(tag, phase));
  LaneVector gain = hn::Div(odd, root);
  LaneVector gain_slope =
      hn::Div(hn::MulSub(even, in_all_lanes(thickness), gain), hn::Add(deficit, deficit));

  // At the top both are 0 / 0, so their series in s²u take over.
  const LaneVector term = hn::Mul(deficit, in_all_lanes(thickness * thickness));
  const auto series = [&](double scale, double first, double second) HWY_ATTR {
    const LaneVector tail = hn::MulAdd(term, in_all_lanes(second), in_all_lanes(first));
    return hn::Mul(in_all_lanes(scale), hn::MulAdd(term, tail, one));
  };
  const auto is_at_top = hn::Lt(hn::Abs(term), in_all_lanes(1e-4));
  gain = hn::IfThenElse(is_at_top, series(thickness, 1.0 / 6, 1.0 / 120), gain);
  gain_slope = hn::IfThenElse(
      is_at_top, series(thickness * thickness * thickness / 6, 1.0 / 10, 1.0 / 280), gain_slope);

  const LaneVector flux = hn::Mul(in_all_lanes(4), energy);
  const LaneVector inverse = hn::Div(one, hn::MulAdd(gain, gain, flux));
  const LaneVector rise = hn::Mul(gain, hn::MulAdd(hn::Add(energy, energy), gain_slope, gain));
  output = hn::Mul(flux, inverse);
  slope = hn::IfThenElseZero(
      hn::Gt(sum, hn::Zero(tag)),
      hn::Mul(hn::Mul(rise, in_all_lanes(4 / kSumAtBarrierTop)), hn::Mul(inverse, inverse)));
}

/// Returns a sigmoid or tunnelling unit's output, and stores the derivative of that by its sum.
HWY_INLINE LaneVector activate(UnitActivation activation, LaneVector sum, double thickness,
                               double* slope) {
  const LaneTag tag;
  LaneVector value;
  LaneVector derivative;
  if (activation == UnitActivation::kSigmoid) {
    value = logistic(sum);
    derivative = hn::NegMulAdd(value, value, value);
  } else {
    tunnel(sum, thickness, value, derivative);
  }
  hn::Store(derivative, tag, slope);
  return value;
}

}  // namespace trompe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
