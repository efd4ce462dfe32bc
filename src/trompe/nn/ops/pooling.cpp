#include <algorithm>
#include <array>
#include <limits>

#include "trompe/core/parallel.hpp"
#include "trompe/nn/ops/operations.hpp"

namespace trompe {
namespace {

// Windows overlap, so threads share a pool's gradient by channels and not by positions.
constexpr std::size_t kPoolGradientChannels = 32;

class MaximumPool : public Operation {
 public:
  MaximumPool(const MapShape& input, const Window& window)
      : Operation(input.under(window)), window_(window) {}

  Activation forward(std::span<const Activation> inputs) const override {
    const auto [grid, windows] = find_distinct_windows(inputs[0].grid(), window_);
    return {grid, combine_tuples(windows, Combine::kMaximum, inputs)};
  }

  std::vector<Tensor> backward(std::span<const Activation> inputs, const Tensor& gradient,
                               GradientRule) const override {
    const Grid& grid = inputs[0].grid();
    const Tensor values = inputs[0].to_table();
    const Grid positions = Grid::all_distinct(grid.images(), grid.height(), grid.width());
    const Array<RowId> windows = find_distinct_windows(positions, window_).tuples;
    Tensor routed = Tensor::filled({grid.rows.size(), shape().channels}, 0);
    parallel_for_chunks(
        shape().channels, kPoolGradientChannels, [&](std::size_t begin, std::size_t end) {
          for (std::size_t output = 0; output < windows.extent(0); ++output) {
            const auto winners = find_first_maxima(values, grid, windows.row(output), begin, end);
            for (std::size_t channel = begin; channel < end; ++channel) {
              routed(winners[channel - begin], channel) += gradient(output, channel);
            }
          }
        });
    return {routed};
  }

 private:
  // For each channel in [begin, end), the position of the window's maximum. Flat figures are full
  // of ties. The first wins, as in PyTorch.
  static std::array<RowId, kPoolGradientChannels> find_first_maxima(const Tensor& values,
                                                                    const Grid& grid,
                                                                    std::span<const RowId> window,
                                                                    std::size_t begin,
                                                                    std::size_t end) {
    std::array<float, kPoolGradientChannels> maxima;
    maxima.fill(-std::numeric_limits<float>::infinity());
    std::array<RowId, kPoolGradientChannels> winners;
    winners.fill(std::ranges::max(window));
    for (const RowId position : window) {
      if (position != kPaddingRow) {
        update_maxima({&values(grid.rows[position], begin), end - begin}, position, maxima.data(),
                      winners.data());
      }
    }
    return winners;
  }

  Window window_;
};

class AveragePool : public Operation {
 public:
  AveragePool(const MapShape& input, const Window& window, Padding padding)
      : Operation(input.under(window)), window_(window), padding_(padding) {}

  Activation forward(std::span<const Activation> inputs) const override {
    const auto [grid, windows] = find_distinct_windows(inputs[0].grid(), window_);
    Tensor table = combine_tuples(windows, Combine::kAdd, inputs);
    for (std::size_t row = 0; row < grid.row_count; ++row) {
      divide_by_window_size(table.row(row), windows.row(row));
    }
    return {grid, table};
  }

  std::vector<Tensor> backward(std::span<const Activation> inputs, const Tensor& gradient,
                               GradientRule) const override {
    const auto [grid, windows] = find_distinct_windows(inputs[0].grid(), window_);
    Tensor averaged = gradient.clone();
    for (std::size_t position = 0; position < grid.rows.size(); ++position) {
      divide_by_window_size(averaged.row(position), windows.row(grid.rows[position]));
    }
    const Activation source = as_activation(averaged);
    return {combine_tuples(find_readers(inputs[0].grid(), window_), Combine::kAdd, {&source, 1})};
  }

 private:
  void divide_by_window_size(std::span<float> values, std::span<const RowId> window) const {
    const std::size_t ignored =
        padding_ == Padding::kIgnored ? std::ranges::count(window, kPaddingRow) : 0;
    const auto size = static_cast<float>(window.size() - ignored);
    for (float& value : values) {
      value /= size;
    }
  }

  Window window_;
  Padding padding_;
};

}  // namespace

OperationPointer make_maximum_pool(const MapShape& input, const Window& window) {
  return std::make_shared<MaximumPool>(input, window);
}

OperationPointer make_average_pool(const MapShape& input, const Window& window, Padding padding) {
  return std::make_shared<AveragePool>(input, window, padding);
}

}  // namespace trompe
