#include "trompe/analysis/pooling.hpp"

#include <vector>

#include "trompe/core/rounding.hpp"
#include "trompe/kernels/rows.hpp"

namespace trompe {

Tensor pool_features(const FeatureMap& features, std::size_t max_size) {
  const std::size_t height = std::min(max_size, features.height());
  const std::size_t width = std::min(max_size, features.width());
  Tensor pooled = Tensor::filled({height, width, features.channels()}, 0);
  std::vector<WeightedRow> window;
  for (std::size_t row = 0; row < height; ++row) {
    const std::size_t top = row * features.height() / height;
    const std::size_t bottom = divide_rounding_up((row + 1) * features.height(), height);
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t left = column * features.width() / width;
      const std::size_t right = divide_rounding_up((column + 1) * features.width(), width);
      const float weight = 1 / static_cast<float>((bottom - top) * (right - left));
      window.clear();
      for (std::size_t y = top; y < bottom; ++y) {
        for (std::size_t x = left; x < right; ++x) {
          window.push_back({features.at(y, x).data(), weight});
        }
      }
      add_weighted_rows(window, {&pooled(row, column, 0), features.channels()});
    }
  }
  return pooled;
}

}  // namespace trompe
