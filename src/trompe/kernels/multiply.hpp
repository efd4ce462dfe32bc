#pragma once

#include <cstddef>
#include <cstdint>

#include "trompe/kernels/packed_weights.hpp"
#include "trompe/kernels/rows.hpp"

namespace trompe {

/// The channels that one word of a mask covers.
constexpr std::size_t kMaskChannels = 64;

/// The most windows in one call. Their sums stay in the second-level cache, and there are enough of
/// them to pay for bringing each block of weights into the first.
constexpr std::size_t kMaxTileWindows = 256;

/// The rows that a product reads. Where windows hold padding, row -1 must exist and be zero.
struct InputRows {
  const float* values = nullptr;
  std::size_t stride = 0;
  /// Optional: a bit for each channel that is not zero.
  const std::uint64_t* masks = nullptr;
  std::size_t mask_stride = 0;
  /// The fraction of those bits that are set.
  double density = 1;
};

/// Writes the masks of `count` rows, and returns how many bits it set. It may read a vector past
/// the end of each row.
std::size_t mark_nonzero(const float* values, std::size_t stride, std::size_t count,
                         std::size_t channels, std::uint64_t* masks);

/// The number of windows that a product without masks takes at a time. Fewer cost as much.
std::size_t get_dense_window_count(const WeightStrip& strip);

/// For each of `count` windows, which name an input row for each tap, writes the strip's columns of
/// one output row. Zeros are skipped where that is faster. Every sum takes its products in the same
/// order, tap by tap and channel by channel, so the result is the same either way.
void multiply_strip(const WeightStrip& strip, const InputRows& input, const RowId* windows,
                    std::size_t count, float* output, std::size_t output_stride);

}  // namespace trompe
