#include "trompe/kernels/row_functions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trompe/kernels/row_functions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "trompe/kernels/vector_loops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace trompe::HWY_NAMESPACE {
namespace {

constexpr float kLog2E = std::numbers::log2e_v<float>;
// Smaller powers of two would lead to subnormal products, which are slow.
constexpr float kMinExponent = -60;
constexpr float kQuickGeluSlope = 1.702F;
// Beyond this, the normal distribution's tail is below 1e-9.
constexpr float kMaxGeluMagnitude = 6;

// The coefficients start with the highest degree.
template <typename Tag, std::size_t kCount>
HWY_INLINE auto evaluate_polynomial(Tag tag, simd::Vec<Tag> x,
                                    const std::array<float, kCount>& coefficients) {
  auto sum = Set(tag, coefficients[0]);
#pragma GCC unroll 8
  for (std::size_t index = 1; index < kCount; ++index) {
    sum = MulAdd(sum, x, Set(tag, coefficients[index]));
  }
  return sum;
}

// 2^x for x in [kMinExponent, 0].
template <typename Tag>
HWY_INLINE auto compute_exp2(Tag tag, simd::Vec<Tag> x) {
  // A minimax fit on [-0.5, 0.5], with a relative error of 9e-8.
  constexpr std::array kCoefficients = {0.00132647423F, 0.00967151798F, 0.0555073376F,
                                        0.24022242F,    0.693146978F,   1.0F};
  // Adding this rounds x to an integer, and leaves its biased exponent in the lowest bits.
  const auto rounder = Set(tag, 0x1.8p23F + 127);
  const auto shifted = Add(x, rounder);
  const auto power = simd::ShiftLeft<23>(BitCast(simd::RebindToSigned<Tag>(), shifted));
  const auto fraction = Sub(x, Sub(shifted, rounder));
  return Mul(evaluate_polynomial(tag, fraction, kCoefficients), BitCast(tag, power));
}

// log2 Φ(-magnitude), for a magnitude in [0, kMaxGeluMagnitude].
template <typename Tag>
HWY_INLINE auto compute_log2_normal_tail(Tag tag, simd::Vec<Tag> magnitude) {
  // A minimax fit, for an absolute error of 7e-8 in Φ and in x Φ(x).
  constexpr std::array kCoefficients = {
      6.46521336e-06F, -3.61653005e-05F, -0.000479527264F, 0.00747764265F,
      -0.0527530081F,  -0.459136238F,    -1.15111166F,     -1.0F};
  return evaluate_polynomial(tag, magnitude, kCoefficients);
}

template <typename Tag>
HWY_INLINE auto compute_quick_gate(Tag tag, simd::Vec<Tag> x) {
  const auto exponent = Mul(Abs(x), Set(tag, -kQuickGeluSlope * kLog2E));
  const auto decay = compute_exp2(tag, Max(exponent, Set(tag, kMinExponent)));
  const auto one = Set(tag, 1.0F);
  return Div(IfThenElse(Lt(x, Zero(tag)), decay, one), Add(one, decay));
}

template <typename Tag>
HWY_INLINE auto compute_gelu_slope(Tag tag, GeluKind kind, simd::Vec<Tag> x) {
  if (kind == GeluKind::kQuick) {
    const auto gate = compute_quick_gate(tag, x);
    return MulAdd(Mul(x, Set(tag, kQuickGeluSlope)), NegMulAdd(gate, gate, gate), gate);
  }
  constexpr float kPeakDensity = std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>;
  const auto magnitude = Min(Abs(x), Set(tag, kMaxGeluMagnitude));
  const auto bell = compute_exp2(tag, Mul(Mul(magnitude, magnitude), Set(tag, -kLog2E / 2)));
  // The slope at -magnitude. The two sides add up to 1.
  const auto tail = compute_exp2(tag, compute_log2_normal_tail(tag, magnitude));
  const auto left = NegMulAdd(Mul(magnitude, Set(tag, kPeakDensity)), bell, tail);
  return IfThenElse(Lt(x, Zero(tag)), left, Sub(Set(tag, 1.0F), left));
}

HWY_INLINE float sum_products(const float* first, const float* second, std::size_t count) {
  return sum_terms(count, [=](auto tag, std::size_t index) HWY_ATTR {
    return Mul(LoadU(tag, first + index), LoadU(tag, second + index));
  });
}

HWY_INLINE float compute_mean(const float* values, std::size_t count) {
  const float sum = sum_terms(
      count, [=](auto tag, std::size_t index) HWY_ATTR { return LoadU(tag, values + index); });
  return sum / static_cast<float>(count);
}

HWY_INLINE void scale_values(float* values, std::size_t count, float factor) {
  for_each_vector(count, [=](auto tag, std::size_t index) HWY_ATTR {
    StoreU(Mul(LoadU(tag, values + index), Set(tag, factor)), tag, values + index);
  });
}

HWY_INLINE float find_maximum(const float* values, std::size_t count) {
  const simd::ScalableTag<float> tag;
  if (count < Lanes(tag)) {
    return *std::max_element(values, values + count);
  }
  auto maximum = LoadU(tag, values + count - Lanes(tag));
  for (std::size_t index = 0; index + Lanes(tag) < count; index += Lanes(tag)) {
    maximum = Max(maximum, LoadU(tag, values + index));
  }
  return GetLane(MaxOfLanes(tag, maximum));
}

}  // namespace

void apply_gelu_kernel(GeluKind kind, float* values, std::size_t count) {
  if (kind == GeluKind::kQuick) {
    for_each_vector(count, [=](auto tag, std::size_t index) HWY_ATTR {
      const auto x = LoadU(tag, values + index);
      StoreU(Mul(x, compute_quick_gate(tag, x)), tag, values + index);
    });
    return;
  }
  // One loop would be a chain of dependent operations too long for the processor to overlap.
  constexpr std::size_t kChunkSize = 512;
  float exponents[kChunkSize];
  for (std::size_t first = 0; first < count; first += kChunkSize, values += kChunkSize) {
    const std::size_t size = std::min(kChunkSize, count - first);
    for_each_vector(size, [&exponents, values](auto tag, std::size_t index) HWY_ATTR {
      const auto magnitude = Min(Abs(LoadU(tag, values + index)), Set(tag, kMaxGeluMagnitude));
      StoreU(compute_log2_normal_tail(tag, magnitude), tag, exponents + index);
    });
    for_each_vector(size, [&exponents, values](auto tag, std::size_t index) HWY_ATTR {
      const auto x = LoadU(tag, values + index);
      const auto magnitude = Min(Abs(x), Set(tag, kMaxGeluMagnitude));
      const auto tail = compute_exp2(tag, LoadU(tag, exponents + index));
      StoreU(NegMulAdd(magnitude, tail, clamp_below(x, Zero(tag))), tag, values + index);
    });
  }
}

void backpropagate_gelu_kernel(GeluKind kind, float* inputs, std::size_t count,
                               const float* gradient) {
  for_each_vector(count, [=](auto tag, std::size_t index) HWY_ATTR {
    const auto slope = compute_gelu_slope(tag, kind, LoadU(tag, inputs + index));
    StoreU(Mul(slope, LoadU(tag, gradient + index)), tag, inputs + index);
  });
}

float standardise_kernel(float* row, std::size_t count, float epsilon) {
  const float mean = compute_mean(row, count);
  const float squares = sum_terms(count, [=](auto tag, std::size_t index) HWY_ATTR {
    const auto centred = Sub(LoadU(tag, row + index), Set(tag, mean));
    StoreU(centred, tag, row + index);
    return Mul(centred, centred);
  });
  const float factor = std::isfinite(squares)
                           ? 1 / std::sqrt(squares / static_cast<float>(count) + epsilon)
                           : std::numeric_limits<float>::quiet_NaN();
  scale_values(row, count, factor);
  return factor;
}

void backpropagate_standardisation_kernel(float* row, std::size_t count, float epsilon,
                                          const float* gradient) {
  const float factor = standardise_kernel(row, count, epsilon);
  const float mean = compute_mean(gradient, count);
  const float projection = sum_products(row, gradient, count) / static_cast<float>(count);
  for_each_vector(count, [=](auto tag, std::size_t index) HWY_ATTR {
    const auto centred = Sub(LoadU(tag, gradient + index), Set(tag, mean));
    const auto residual = NegMulAdd(LoadU(tag, row + index), Set(tag, projection), centred);
    StoreU(Mul(residual, Set(tag, factor)), tag, row + index);
  });
}

void apply_softmax_kernel(float* row, std::size_t count, float scale) {
  const float maximum = find_maximum(row, count);
  const float sum = sum_terms(count, [=](auto tag, std::size_t index) HWY_ATTR {
    const auto gap = Sub(LoadU(tag, row + index), Set(tag, maximum));
    const auto exponent = Mul(gap, Set(tag, scale * kLog2E));
    const auto power = compute_exp2(tag, clamp_below(exponent, Set(tag, kMinExponent)));
    StoreU(power, tag, row + index);
    return power;
  });
  scale_values(row, count, 1 / sum);
}

void backpropagate_softmax_kernel(float* gradient, std::size_t count, float scale,
                                  const float* output) {
  const float mean = sum_products(gradient, output, count);
  for_each_vector(count, [=](auto tag, std::size_t index) HWY_ATTR {
    const auto centred = Sub(LoadU(tag, gradient + index), Set(tag, mean));
    StoreU(Mul(centred, Mul(LoadU(tag, output + index), Set(tag, scale))), tag, gradient + index);
  });
}

}  // namespace trompe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trompe {

HWY_EXPORT(apply_gelu_kernel);
HWY_EXPORT(backpropagate_gelu_kernel);
HWY_EXPORT(standardise_kernel);
HWY_EXPORT(backpropagate_standardisation_kernel);
HWY_EXPORT(apply_softmax_kernel);
HWY_EXPORT(backpropagate_softmax_kernel);

void apply_gelu(GeluKind kind, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(apply_gelu_kernel)(kind, values.data(), values.size());
}

void backpropagate_gelu(GeluKind kind, std::span<float> inputs, const float* gradient) {
  HWY_DYNAMIC_DISPATCH(backpropagate_gelu_kernel)(kind, inputs.data(), inputs.size(), gradient);
}

float standardise_row(std::span<float> row, float epsilon) {
  return HWY_DYNAMIC_DISPATCH(standardise_kernel)(row.data(), row.size(), epsilon);
}

void backpropagate_standardisation(std::span<float> input, float epsilon, const float* gradient) {
  const auto kernel = HWY_DYNAMIC_DISPATCH(backpropagate_standardisation_kernel);
  kernel(input.data(), input.size(), epsilon, gradient);
}

void apply_softmax(std::span<float> row, float scale) {
  HWY_DYNAMIC_DISPATCH(apply_softmax_kernel)(row.data(), row.size(), scale);
}

void backpropagate_softmax(std::span<float> gradient, float scale, const float* output) {
  const auto kernel = HWY_DYNAMIC_DISPATCH(backpropagate_softmax_kernel);
  kernel(gradient.data(), gradient.size(), scale, output);
}

}  // namespace trompe
#endif
