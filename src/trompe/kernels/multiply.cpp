#include "trompe/kernels/multiply.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "trompe/core/rounding.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trompe/kernels/multiply.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace trompe::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

constexpr simd::ScalableTag<float> kTag;
using Vector = simd::Vec<decltype(kTag)>;
constexpr std::size_t kLanes = MaxLanes(kTag);
constexpr std::size_t kLineFloats = 16;

// The dense kernel's sums take three quarters of the registers.
constexpr bool kHas32Registers = HWY_ARCH_ARM_A64 || kLanes == 16;
constexpr std::size_t kDenseSums = kHas32Registers ? 24 : 12;
constexpr std::size_t kMaxDenseVectors = kHas32Registers ? 4 : 3;
// More rows than this would run out of registers for their addresses.
constexpr std::size_t kMaxDenseRows = 8;

constexpr std::size_t get_dense_row_count(std::size_t vectors) {
  return std::min(kMaxDenseRows, kDenseSums / vectors);
}

// The weights of one pass stay in the first-level cache, which processors with AVX-512 have larger.
constexpr std::size_t kPassFloats = (kLanes == 16 ? 32 : 24) * 1024 / sizeof(float);
constexpr std::size_t kMaxSegments = 8;

// Consecutive channels of one tap: at most 64 when zeros are skipped.
struct Segment {
  std::size_t tap;
  std::size_t first_channel;
  std::size_t channels;
  const float* weights;
};

// One sweep over the windows. It resumes the sums where the pass before left them.
struct Pass {
  InputRows input;
  const RowId* windows;
  std::size_t count;
  std::size_t taps;
  std::size_t width;
  std::span<const Segment> segments;
  // Null on the first pass. Rows are `width` apart.
  const float* earlier_sums;
  float* sums;
  std::size_t sums_stride;
  // The next pass's weights are fetched from memory a little at a time during this one.
  const float* next_weights;
  std::size_t prefetched_lines_per_window;
};

HWY_INLINE void prefetch_weights(const Pass& pass, std::size_t window, std::size_t windows) {
  const float* start = pass.next_weights + window * pass.prefetched_lines_per_window * kLineFloats;
  for (std::size_t line = 0; line < windows * pass.prefetched_lines_per_window; ++line) {
    __builtin_prefetch(start + line * kLineFloats, 0, 2);
  }
}

template <std::size_t kVectors>
HWY_INLINE void resume_sums(const Pass& pass, std::size_t window, std::size_t column,
                            Vector (&sums)[kVectors]) {
#pragma GCC unroll 16
  for (std::size_t vector = 0; vector < kVectors; ++vector) {
    const std::size_t offset = window * pass.width + column + vector * kLanes;
    sums[vector] =
        pass.earlier_sums == nullptr ? Zero(kTag) : Load(kTag, pass.earlier_sums + offset);
  }
}

template <std::size_t kVectors>
HWY_INLINE void store_sums(const Pass& pass, std::size_t window, std::size_t column,
                           const Vector (&sums)[kVectors]) {
#pragma GCC unroll 16
  for (std::size_t vector = 0; vector < kVectors; ++vector) {
    StoreU(sums[vector], kTag, pass.sums + window * pass.sums_stride + column + vector * kLanes);
  }
}

template <std::size_t kVectors>
HWY_INLINE void add_products(float value, const float* weights, Vector (&sums)[kVectors]) {
  const Vector factor = Set(kTag, value);
#pragma GCC unroll 16
  for (std::size_t vector = 0; vector < kVectors; ++vector) {
    sums[vector] = MulAdd(factor, Load(kTag, weights + vector * kLanes), sums[vector]);
  }
}

// What one window reads of one segment.
struct Visit {
  std::uint64_t mask;
  const float* values;
};

// The end of each mask is a mispredicted branch. Looking everything up beforehand leaves little to
// do between that and the next product.
void list_visits(const Pass& pass, Visit* visits) {
  const auto stride = static_cast<std::ptrdiff_t>(pass.input.stride);
  const auto mask_stride = static_cast<std::ptrdiff_t>(pass.input.mask_stride);
  for (const Segment& segment : pass.segments) {
    const float* values = pass.input.values + segment.first_channel;
    const std::uint64_t* masks = pass.input.masks + segment.first_channel / kMaskChannels;
    for (std::size_t window = 0; window < pass.count; ++window) {
      const RowId row = pass.windows[window * pass.taps + segment.tap];
      visits[window * pass.segments.size()] = {masks[row * mask_stride], values + row * stride};
    }
    ++visits;
  }
}

// One window at a time, visiting only the channels in its mask.
template <std::size_t kVectors>
void sparse_pass(const Pass pass) {
  constexpr std::size_t kVisitsAhead = 4;
  Visit visits[kMaxTileWindows * kMaxSegments + kVisitsAhead];
  list_visits(pass, visits);
  std::fill_n(visits + pass.count * pass.segments.size(), kVisitsAhead, visits[0]);

  const Visit* next = visits;
  Visit visit = *next++;
  for (std::size_t window = 0; window < pass.count; ++window) {
    Vector sums[kVectors];
    resume_sums(pass, window, 0, sums);
    for (const Segment& segment : pass.segments) {
      const Visit following = *next;
#pragma GCC unroll 4
      for (std::size_t channel = 0; channel < kMaskChannels; channel += kLineFloats) {
        __builtin_prefetch(next[kVisitsAhead - 1].values + channel);
      }
      for (; visit.mask != 0; visit.mask &= visit.mask - 1) {
        const std::size_t channel = hwy::Num0BitsBelowLS1Bit_Nonzero64(visit.mask);
        add_products(visit.values[channel], segment.weights + channel * kVectors * kLanes, sums);
      }
      visit = following;
      ++next;
    }
    store_sums(pass, window, 0, sums);
    prefetch_weights(pass, window, 1);
  }
}

// Several windows at a time, so that each weight, once loaded, serves them all.
template <std::size_t kVectors>
void dense_pass(const Pass pass, std::size_t column) {
  constexpr std::size_t kRows = get_dense_row_count(kVectors);
  const auto stride = static_cast<std::ptrdiff_t>(pass.input.stride);
  for (std::size_t first = 0; first < pass.count; first += kRows) {
    // Past the end, the last window is computed again and not stored.
    const auto window = [&](std::size_t row) {
      return std::min(first + row, pass.count - 1);
    };
    prefetch_weights(pass, first, column == 0 ? kRows : 0);
    Vector sums[kRows][kVectors];
#pragma GCC unroll 16
    for (std::size_t row = 0; row < kRows; ++row) {
      resume_sums(pass, window(row), column, sums[row]);
    }
    for (const Segment& segment : pass.segments) {
      const float* values[kRows];
#pragma GCC unroll 16
      for (std::size_t row = 0; row < kRows; ++row) {
        const RowId input_row = pass.windows[window(row) * pass.taps + segment.tap];
        values[row] = pass.input.values + input_row * stride + segment.first_channel;
      }
      const float* weights = segment.weights + column;
      for (std::size_t channel = 0; channel < segment.channels; ++channel) {
#pragma GCC unroll 16
        for (std::size_t row = 0; row < kRows; ++row) {
          add_products(values[row][channel], weights, sums[row]);
        }
        weights += pass.width;
      }
    }
#pragma GCC unroll 16
    for (std::size_t row = 0; row < kRows; ++row) {
      if (first + row < pass.count) {
        store_sums(pass, first + row, column, sums[row]);
      }
    }
  }
}

template <std::size_t... kIndices>
constexpr auto list_sparse_passes(std::index_sequence<kIndices...>) {
  return std::array{sparse_pass<kIndices + 1>...};
}

template <std::size_t... kIndices>
constexpr auto list_dense_passes(std::index_sequence<kIndices...>) {
  return std::array{dense_pass<kIndices + 1>...};
}

void run_pass(const Pass& pass, bool skips_zeros) {
  static constexpr auto kSparse = list_sparse_passes(std::make_index_sequence<kMaxStripVectors>());
  static constexpr auto kDense = list_dense_passes(std::make_index_sequence<kMaxDenseVectors>());
  const std::size_t vectors = pass.width / kLanes;
  if (skips_zeros) {
    kSparse[vectors - 1](pass);
    return;
  }
  const std::size_t chunk_count = divide_rounding_up(vectors, kMaxDenseVectors);
  for (std::size_t chunk = 0; chunk < chunk_count; ++chunk) {
    const std::size_t first = chunk * vectors / chunk_count;
    const std::size_t end = (chunk + 1) * vectors / chunk_count;
    kDense[end - first - 1](pass, first * kLanes);
  }
}

// Measured cycles for each channel. The dense kernel does two vectors a cycle. The sparse one does
// nearly as well on wide strips, waits for its sums on narrow ones, and pays for each mask.
bool is_skipping_faster(const WeightStrip& strip, const InputRows& input) {
  if (input.masks == nullptr || strip.first_channel % kMaskChannels != 0) {
    return false;
  }
  const double dense_cycles = 0.5 * static_cast<double>(strip.width) / kLanes;
  const double sparse_cycles = input.density * std::max(2.9, dense_cycles + 0.8) + 0.45;
  return sparse_cycles < dense_cycles;
}

}  // namespace

void multiply_strip_kernel(const WeightStrip& strip, const InputRows& input, const RowId* windows,
                           std::size_t count, float* output, std::size_t output_stride) {
  HWY_ALIGN float running_sums[kMaxTileWindows * kMaxStripVectors * kLanes];
  std::array<Segment, kMaxSegments> segments;
  Pass pass{input, windows, count, strip.taps, strip.width};
  const bool skips_zeros = is_skipping_faster(strip, input);
  const std::size_t dense_segments = divide_rounding_up(strip.channels * strip.width, kPassFloats);
  const std::size_t segment_channels =
      skips_zeros ? kMaskChannels : divide_rounding_up(strip.channels, dense_segments);

  const float* weights = strip.values;
  std::size_t tap = 0;
  std::size_t channel = 0;
  while (tap < strip.taps) {
    const float* pass_start = weights;
    std::size_t segment_count = 0;
    while (tap < strip.taps && segment_count < kMaxSegments) {
      const std::size_t channels = std::min(segment_channels, strip.channels - channel);
      if (segment_count > 0 && weights + channels * strip.width > pass_start + kPassFloats) {
        break;
      }
      segments[segment_count++] = {tap, strip.first_channel + channel, channels, weights};
      weights += channels * strip.width;
      channel = (channel + channels) % strip.channels;
      tap += channel == 0 ? 1 : 0;
    }
    const bool is_last = tap == strip.taps;
    pass.segments = {segments.data(), segment_count};
    pass.sums = is_last ? output + strip.first_output : running_sums;
    pass.sums_stride = is_last ? output_stride : strip.width;
    pass.next_weights = weights;
    const auto pass_floats = static_cast<std::size_t>(weights - pass_start);
    pass.prefetched_lines_per_window = divide_rounding_up(pass_floats, kLineFloats * count);
    run_pass(pass, skips_zeros);
    pass.earlier_sums = running_sums;
  }
}

std::size_t get_dense_window_count_kernel(const WeightStrip& strip) {
  return get_dense_row_count(std::min(strip.width / kLanes, kMaxDenseVectors));
}

std::size_t mark_nonzero_kernel(const float* values, std::size_t stride, std::size_t count,
                                std::size_t channels, std::uint64_t* masks) {
  std::size_t marked = 0;
  for (std::size_t row = 0; row < count; ++row, values += stride) {
    for (std::size_t first = 0; first < channels; first += kMaskChannels) {
      const std::size_t length = std::min(kMaskChannels, channels - first);
      std::uint64_t mask = 0;
      for (std::size_t channel = 0; channel < length; channel += kLanes) {
        std::uint64_t bits = 0;
        // `Ne` would be false for NaN, which must not be skipped.
        const auto is_nonzero = Not(Eq(LoadU(kTag, values + first + channel), Zero(kTag)));
        StoreMaskBits(kTag, is_nonzero, reinterpret_cast<std::uint8_t*>(&bits));
        mask |= bits << channel;
      }
      mask &= ~std::uint64_t{0} >> (kMaskChannels - length);
      marked += hwy::PopCount(mask);
      *masks++ = mask;
    }
  }
  return marked;
}

}  // namespace trompe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trompe {

HWY_EXPORT(multiply_strip_kernel);
HWY_EXPORT(mark_nonzero_kernel);
HWY_EXPORT(get_dense_window_count_kernel);

std::size_t get_dense_window_count(const WeightStrip& strip) {
  return HWY_DYNAMIC_DISPATCH(get_dense_window_count_kernel)(strip);
}

std::size_t mark_nonzero(const float* values, std::size_t stride, std::size_t count,
                         std::size_t channels, std::uint64_t* masks) {
  return HWY_DYNAMIC_DISPATCH(mark_nonzero_kernel)(values, stride, count, channels, masks);
}

void multiply_strip(const WeightStrip& strip, const InputRows& input, const RowId* windows,
                    std::size_t count, float* output, std::size_t output_stride) {
  HWY_DYNAMIC_DISPATCH(multiply_strip_kernel)(strip, input, windows, count, output, output_stride);
}

}  // namespace trompe
#endif
