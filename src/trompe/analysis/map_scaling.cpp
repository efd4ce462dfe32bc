#include "trompe/analysis/map_scaling.hpp"

#include <vector>

namespace trompe {
namespace {

constexpr float kMinMapRange = 1e-7F;

// Where a pixel's centre falls between the centres of two cells.
struct CellPair {
  std::size_t first;
  std::size_t second;
  float second_weight;

  float blend(float first_value, float second_value) const {
    return first_value + second_weight * (second_value - first_value);
  }
};

std::vector<CellPair> locate_pixels(std::size_t cells, std::size_t pixels) {
  std::vector<CellPair> pairs;
  pairs.reserve(pixels);
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    const double centre = (static_cast<double>(pixel) + 0.5) * cells / pixels - 0.5;
    const double location = std::clamp(centre, 0.0, static_cast<double>(cells - 1));
    const auto first = static_cast<std::size_t>(location);
    pairs.push_back({first, std::min(first + 1, cells - 1), static_cast<float>(location - first)});
  }
  return pairs;
}

Tensor shift_and_divide(const Tensor& map, float origin, float divisor) {
  Tensor scaled(map.shape());
  for (std::size_t index = 0; index < map.size(); ++index) {
    scaled[index] = (map[index] - origin) / divisor;
  }
  return scaled;
}

}  // namespace

Tensor resize_bilinearly(const Tensor& map, std::size_t size) {
  const std::size_t height = map.extent(0);
  const std::size_t channels = map.rank() == 3 ? map.extent(2) : 1;
  const std::vector<CellPair> columns = locate_pixels(map.extent(1), size);
  Tensor widened({height, size * channels});
  for (std::size_t y = 0; y < height; ++y) {
    const std::span<const float> cells = map.row(y);
    float* pixel = widened.row(y).data();
    for (const CellPair& pair : columns) {
      for (std::size_t channel = 0; channel < channels; ++channel) {
        *pixel++ = pair.blend(cells[pair.first * channels + channel],
                              cells[pair.second * channels + channel]);
      }
    }
  }

  Shape shape = map.shape();
  shape[0] = shape[1] = size;
  Tensor resized(shape);
  float* pixel = resized.data();
  for (const CellPair& pair : locate_pixels(height, size)) {
    const std::span<const float> upper = widened.row(pair.first);
    const std::span<const float> lower = widened.row(pair.second);
    for (std::size_t index = 0; index < upper.size(); ++index) {
      *pixel++ = pair.blend(upper[index], lower[index]);
    }
  }
  return resized;
}

Matrix gather_bilinearly(const Tensor& pixels, std::size_t height, std::size_t width) {
  const std::vector<CellPair> rows = locate_pixels(height, pixels.extent(0));
  const std::vector<CellPair> columns = locate_pixels(width, pixels.extent(1));
  Matrix shortened = Matrix::filled({height, columns.size()}, 0);
  for (std::size_t y = 0; y < rows.size(); ++y) {
    const auto [first, second, weight] = rows[y];
    const std::span<const float> values = pixels.row(y);
    const std::span<double> upper = shortened.row(first);
    const std::span<double> lower = shortened.row(second);
    for (std::size_t x = 0; x < values.size(); ++x) {
      upper[x] += (1.0 - weight) * values[x];
      lower[x] += double{weight} * values[x];
    }
  }
  Matrix cells = Matrix::filled({height, width}, 0);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < columns.size(); ++x) {
      const auto [first, second, weight] = columns[x];
      cells(y, first) += (1.0 - weight) * shortened(y, x);
      cells(y, second) += weight * shortened(y, x);
    }
  }
  return cells;
}

Tensor normalise_map(const Tensor& map) {
  const auto [minimum, maximum] = std::ranges::minmax(map.values());
  return shift_and_divide(map, minimum, kMinMapRange + (maximum - minimum));
}

Tensor divide_by_peak(const Tensor& map) {
  const float peak = std::ranges::max(map.values());
  return peak > 0 ? shift_and_divide(map, 0, peak) : map;
}

}  // namespace trompe
