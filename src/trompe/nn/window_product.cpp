#include "trompe/nn/window_product.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "trompe/core/parallel.hpp"
#include "trompe/core/rounding.hpp"
#include "trompe/nn/prepared_rows.hpp"

namespace trompe {
namespace {

constexpr std::size_t kColourChannels = 3;
// A task for each narrow strip would cost more to schedule than it gains.
constexpr std::size_t kMinTaskOutputs = 64;

WeightView spread_taps_over_outputs(const WeightView& weights) {
  WeightView spread = weights;
  spread.taps = 1;
  spread.output_offsets.clear();
  for (std::size_t tap = 0; tap < weights.taps; ++tap) {
    for (const std::size_t offset : weights.output_offsets) {
      spread.output_offsets.push_back(offset + tap * weights.tap_stride);
    }
  }
  return spread;
}

const RowId* get_tile_rows() {
  static const Array<RowId> rows = consecutive_rows(0, kMaxTileWindows);
  return rows.data();
}

void multiply_tile(const PackedWeights& weights, const InputRows& input, const RowId* windows,
                   std::size_t count, float* output) {
  const std::vector<WeightStrip>& strips = weights.strips();
  const std::size_t strips_per_task = divide_rounding_up(kMinTaskOutputs, strips[0].width);
  parallel_for_chunks(strips.size(), strips_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t strip = begin; strip < end; ++strip) {
      multiply_strip(strips[strip], input, windows, count, output, weights.padded_outputs());
    }
  });
}

// Three channels a tap are too few for the kernel's inner loop, so each window is first copied
// into one row. The order of summation is the same.
void multiply_colour_tile(const PackedWeights& weights, const InputRows& input,
                          const RowId* windows, std::size_t count, float* output) {
  const std::size_t taps = weights.strips()[0].taps;
  const std::size_t length = taps * kColourChannels;
  Tensor unfolded({count * length + 1});
  for (std::size_t index = 0; index < count * taps; ++index) {
    const float* pixel = input.values + windows[index] * std::ptrdiff_t{kColourChannels};
    // Four floats are one move. The next pixel overwrites the fourth.
    std::memcpy(&unfolded[index * kColourChannels], pixel, 4 * sizeof(float));
  }
  for (WeightStrip strip : weights.strips()) {
    strip.taps = 1;
    strip.channels = length;
    multiply_strip(strip, {unfolded.data(), length}, get_tile_rows(), count, output,
                   weights.padded_outputs());
  }
}

}  // namespace

WindowProduct::WindowProduct(const WeightView& weights, bool by_taps)
    : weights_(by_taps ? spread_taps_over_outputs(weights) : weights),
      outputs_(weights.output_offsets.size()),
      by_taps_(by_taps),
      may_skip_zeros_(weights.groups == 1 && weights.has_sparse_input) {}

Tensor WindowProduct::apply(const Activation& input, const Array<RowId>& windows) const {
  const std::size_t taps = windows.extent(1);
  if (by_taps_) {
    const Tensor table = multiply_rows(input, consecutive_rows(0, input.row_count()).values());
    const Activation products(input.grid(), table);
    std::vector<Activation> tap_products;
    for (std::size_t tap = 0; tap < taps; ++tap) {
      tap_products.push_back(products.sliced(tap * outputs_, outputs_));
    }
    return combine_tuples(windows, Combine::kAdd, tap_products);
  }
  if (taps == 1 && std::ranges::count(windows.values(), kPaddingRow) == 0) {
    return multiply_rows(input, windows.values());
  }
  return multiply_windows(input, windows);
}

Tensor WindowProduct::multiply_rows(const Activation& input, std::span<const RowId> rows) const {
  return multiply_shared_rows(std::array{this}, input, rows).front();
}

// No row serves two tiles here, so each tile prepares its own while they are in the cache.
std::vector<Tensor> WindowProduct::multiply_shared_rows(
    std::span<const WindowProduct* const> products, const Activation& input,
    std::span<const RowId> rows) {
  std::vector<Tensor> tables;
  for (const WindowProduct* product : products) {
    tables.emplace_back(Shape{rows.size(), product->weights_.padded_outputs()});
  }
  const bool marks_zeros = std::ranges::all_of(products, &WindowProduct::may_skip_zeros_);
  for_each_tile(rows.size(), [&](std::size_t begin, std::size_t end) {
    const PreparedRows prepared(input, rows.subspan(begin, end - begin), marks_zeros);
    parallel_for(products.size(), [&](std::size_t index) {
      multiply_tile(products[index]->weights_, prepared.view(), get_tile_rows(), end - begin,
                    &tables[index](begin, 0));
    });
  });
  return tables;
}

Tensor WindowProduct::multiply_windows(const Activation& input, const Array<RowId>& windows) const {
  const PreparedRows prepared(input, may_skip_zeros_);
  const bool is_colour =
      input.channels() == kColourChannels && weights_.strips()[0].channels == kColourChannels;
  const auto multiply = is_colour ? multiply_colour_tile : multiply_tile;
  Tensor table({windows.extent(0), weights_.padded_outputs()});
  for_each_tile(windows.extent(0), [&](std::size_t begin, std::size_t end) {
    multiply(weights_, prepared.view(), &windows(begin, 0), end - begin, &table(begin, 0));
  });
  return table;
}

}  // namespace trompe
