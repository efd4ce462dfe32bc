#include <array>

#include "trompe/core/parallel.hpp"
#include "trompe/kernels/multiply.hpp"
#include "trompe/nn/ops/operations.hpp"

namespace trompe {
namespace {

// A multiple of the dense kernel's window counts.
constexpr std::size_t kLinearTaskOutputs = 96;
// So many rows and columns of weights stay in the second-level cache while all images use them.
constexpr std::size_t kLinearGradientRows = 16;
constexpr std::size_t kLinearGradientColumns = 1024;

// The weights can be hundreds of megabytes and serve only a few images at a time, so they are used
// as they lie in the file, and it is the images that are packed.
class Linear : public Operation {
 public:
  Linear(const MapShape& input, std::size_t outputs, WeightReader weights)
      : Operation({outputs, 1, 1}),
        channels_(input.channels),
        positions_(input.height * input.width),
        weights_(std::move(weights)) {}

  void load() const override { weights_.get(); }

  Activation forward(std::span<const Activation> inputs) const override {
    const std::size_t images = inputs[0].grid().images();
    const std::size_t outputs = shape().channels;
    const Tensor flattened =
        transpose_each(inputs[0].gather(inputs[0].grid().rows.values()), positions_, channels_);
    const PackedWeights packed(WeightView::of_matrix(flattened.data(), images, columns()));
    const InputRows weight_rows{weights_.get().data(), columns()};
    const Array<RowId> rows = consecutive_rows(0, outputs);

    // Few enough rows of weights at a time for the processor to follow each as a stream.
    const std::size_t tile_outputs = get_dense_window_count(packed.strips().front());
    Tensor products({outputs, packed.padded_outputs()});
    parallel_for_chunks(outputs, kLinearTaskOutputs, [&](std::size_t begin, std::size_t end) {
      for (; begin < end; begin += tile_outputs) {
        for (const WeightStrip& strip : packed.strips()) {
          multiply_strip(strip, weight_rows, &rows[begin], std::min(tile_outputs, end - begin),
                         &products(begin, 0), packed.padded_outputs());
        }
      }
    });
    const Tensor table = transpose_each(products, outputs, packed.padded_outputs());
    return {Grid::all_distinct(images, 1, 1), table.reshaped({images, outputs})};
  }

  std::vector<Tensor> backward(std::span<const Activation>, const Tensor& gradient,
                               GradientRule) const override {
    const std::size_t images = gradient.extent(0);
    const std::size_t outputs = shape().channels;
    const std::span<const float> weights = weights_.get().values();
    Tensor flattened = Tensor::filled({images, columns()}, 0);
    parallel_for_chunks(columns(), kLinearGradientColumns, [&](std::size_t begin, std::size_t end) {
      for (std::size_t first = 0; first < outputs; first += kLinearGradientRows) {
        for (std::size_t image = 0; image < images; ++image) {
          std::array<WeightedRow, kLinearGradientRows> rows;
          std::size_t count = 0;
          for (std::size_t output = first; output < std::min(outputs, first + rows.size());
               ++output) {
            rows[count] = {&weights[output * columns() + begin], gradient(image, output)};
            count += gradient(image, output) != 0 ? 1 : 0;
          }
          if (count > 0) {
            add_weighted_rows({rows.data(), count}, {&flattened(image, begin), end - begin});
          }
        }
      }
    });
    return {transpose_each(flattened, channels_, positions_)};
  }

 private:
  std::size_t columns() const { return channels_ * positions_; }

  // Takes `values` as a stack of height × width matrices.
  static Tensor transpose_each(const Tensor& values, std::size_t height, std::size_t width) {
    Tensor transposed({values.size() / height, height});
    for (std::size_t start = 0; start < values.size(); start += height * width) {
      for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
          transposed[start + x * height + y] = values[start + y * width + x];
        }
      }
    }
    return transposed;
  }

  std::size_t channels_;
  std::size_t positions_;
  Lazy<Tensor> weights_;
};

}  // namespace

OperationPointer make_linear(const MapShape& input, std::size_t outputs, WeightReader weights) {
  return std::make_shared<Linear>(input, outputs, std::move(weights));
}

}  // namespace trompe
