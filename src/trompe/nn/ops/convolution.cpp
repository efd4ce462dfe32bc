#include <algorithm>

#include "trompe/nn/ops/operations.hpp"
#include "trompe/nn/window_product.hpp"

namespace trompe {
namespace {

// Up to this many outputs, a strip is too narrow for skipping zeros to pay...
constexpr std::size_t kNarrowOutputs = 48;
// ...and from this many channels on, a product is worth a trip through memory.
constexpr std::size_t kChannelsWorthSpreading = 64;

constexpr std::size_t kMinSparseChannels = 16;

class Convolution : public Operation {
 public:
  Convolution(const MapShape& input, const ConvolutionSettings& settings, WeightReader weights)
      : Operation(MapShape{settings.outputs, input.height, input.width, input.prefix_tokens}.under(
            settings.window)),
        channels_(input.channels),
        window_(settings.window),
        groups_(settings.groups),
        density_(settings.density),
        read_weights_(std::move(weights)) {}

  std::size_t multiply_adds() const override {
    return shape().channels * shape().positions() * window_.taps() * channels_ / groups_;
  }

  void load() const override { forward_.get(); }

  Activation forward(std::span<const Activation> inputs) const override {
    const auto [grid, windows] = find_distinct_windows(inputs[0].grid(), window_);
    return Activation(grid, forward_.get().apply(inputs[0], windows)).sliced(0, shape().channels);
  }

  const WindowProduct* get_pointwise_product() const override {
    return window_.is_pointwise() ? &forward_.get() : nullptr;
  }

  std::vector<Tensor> backward(std::span<const Activation> inputs, const Tensor& gradient,
                               GradientRule) const override {
    const Activation upstream = as_activation(gradient);
    if (is_patchwise()) {
      return {
          scatter_patches(backward_.get().multiply_rows(upstream, upstream.grid().rows.values()),
                          inputs[0].grid())};
    }
    const Array<RowId> readers = find_readers(inputs[0].grid(), window_);
    return {drop_padding_columns(backward_.get().apply(upstream, readers), channels_)};
  }

 private:
  /// Whether windows tile the input, so that each position is read by at most one tap.
  bool is_patchwise() const {
    const auto tiles = [](const WindowAxis& axis) {
      return axis.size > 1 && axis.stride == axis.size && axis.padding == 0;
    };
    return groups_ == 1 && tiles(window_.vertical) && tiles(window_.horizontal);
  }

  /// `patches` has a row for each window, whose columns are (tap, channel).
  Tensor scatter_patches(const Tensor& patches, const Grid& input) const {
    const std::size_t patch_height = window_.vertical.size;
    const std::size_t patch_width = window_.horizontal.size;
    const std::size_t line_size = patch_width * channels_;
    Tensor result = Tensor::filled({input.images(), input.height(), input.width(), channels_}, 0);
    for (std::size_t patch = 0; patch < patches.extent(0); ++patch) {
      const std::size_t image = patch / shape().positions();
      const std::size_t top = patch % shape().positions() / shape().width * patch_height;
      const std::size_t left = patch % shape().width * patch_width;
      for (std::size_t y = 0; y < patch_height; ++y) {
        std::copy_n(&patches(patch, y * line_size), line_size, &result(image, top + y, left, 0));
      }
    }
    return result.reshaped({input.rows.size(), channels_});
  }

  bool has_sparse_input(std::size_t group_channels) const {
    return density_ == InputDensity::kSparse &&
           (groups_ > 1 || group_channels >= kMinSparseChannels);
  }

  bool is_narrow(std::size_t channels, std::size_t outputs) const {
    return window_.taps() > 1 && outputs <= kNarrowOutputs && channels >= kChannelsWorthSpreading;
  }

  WindowProduct pack_forward() const {
    const Tensor weights = read_weights_();
    const std::size_t taps = window_.taps();
    const std::size_t group_channels = channels_ / groups_;
    WeightView view{weights.data(), {},   taps,    1,
                    group_channels, taps, groups_, has_sparse_input(group_channels)};
    for (std::size_t output = 0; output < shape().channels; ++output) {
      view.output_offsets.push_back(output * group_channels * taps);
    }
    return {view, groups_ == 1 && is_narrow(channels_, shape().channels)};
  }

  // The same weights, with outputs and channels exchanged within each group.
  WindowProduct pack_backward() const {
    const Tensor weights = read_weights_();
    const std::size_t taps = window_.taps();
    const std::size_t group_channels = channels_ / groups_;
    const std::size_t group_outputs = shape().channels / groups_;
    WeightView view{weights.data(), {},
                    taps,           1,
                    group_outputs,  group_channels * taps,
                    groups_,        has_sparse_input(group_outputs)};
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      const std::size_t group_start = channel / group_channels * group_outputs * group_channels;
      view.output_offsets.push_back((group_start + channel % group_channels) * taps);
    }
    // Under a stride most taps of a position have no reader.
    const bool is_strided = window_.vertical.stride * window_.horizontal.stride > 1;
    return {view, groups_ == 1 && (is_strided || is_narrow(shape().channels, channels_))};
  }

  std::size_t channels_;
  Window window_;
  std::size_t groups_;
  InputDensity density_;
  WeightReader read_weights_;
  Lazy<WindowProduct> forward_{[this] { return pack_forward(); }};
  Lazy<WindowProduct> backward_{[this] { return pack_backward(); }};
};

}  // namespace

OperationPointer make_convolution(const MapShape& input, const ConvolutionSettings& settings,
                                  WeightReader weights) {
  return std::make_shared<Convolution>(input, settings, std::move(weights));
}

}  // namespace trompe
