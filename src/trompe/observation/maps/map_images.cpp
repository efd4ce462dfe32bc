#include "trompe/observation/maps/map_images.hpp"

#include <array>
#include <cmath>

#include "trompe/analysis/map_scaling.hpp"
#include "trompe/io/overlay_style.hpp"

namespace trompe {
namespace {

constexpr double kGuidedContrast = 0.1;

// The image loses its own colours, which would be read as the map's.
Image overlay_map(const Image& backdrop, const Tensor& map) {
  Image overlay(backdrop.shape());
  for (std::size_t pixel = 0; pixel < map.size(); ++pixel) {
    float grey = 0;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      grey += kLumaWeights[channel] * backdrop[3 * pixel + channel];
    }
    const float position = std::clamp(map[pixel], 0.0F, 1.0F) * (kMapColours.size() - 1);
    const std::size_t step = std::min(static_cast<std::size_t>(position), kMapColours.size() - 2);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const float lower = kMapColours[step][channel];
      const float level = lower + (position - step) * (kMapColours[step + 1][channel] - lower);
      overlay[3 * pixel + channel] = kMapOpacity / 255 * level + (1 - kMapOpacity) * grey;
    }
  }
  return overlay;
}

}  // namespace

Image paint_map(const Image& backdrop, const Tensor& map) {
  const Tensor resized = resize_bilinearly(map, backdrop.extent(0));
  return map.rank() == 3 ? paint_guided_map(resized) : overlay_map(backdrop, resized);
}

Image paint_guided_map(const Tensor& map) {
  double squares = 0;
  for (const double value : map.values()) {
    squares += value * value;
  }
  const double gain = squares > 0 ? kGuidedContrast / std::sqrt(squares / map.size()) : 0;
  Image image(map.shape());
  for (std::size_t index = 0; index < map.size(); ++index) {
    image[index] = static_cast<float>(std::clamp(0.5 + gain * map[index], 0.0, 1.0));
  }
  return image;
}

Image paint_integrated_view(const Image& backdrop, const IntegratedView& view) {
  // The product keeps the distance's scale, so that it is dark where the two do not coincide.
  const float peak = std::ranges::max(view.distance.values());
  Tensor product = view.product.clone();
  for (float& value : product.values()) {
    value = peak > 0 ? value / peak : 0;
  }
  return join_images(std::array{paint_map(backdrop, divide_by_peak(view.distance)),
                                paint_map(backdrop, view.cam.values),
                                paint_map(backdrop, product)});
}

Image paint_grey(const Tensor& map) {
  Image image({map.extent(0), map.extent(1), 3});
  for (std::size_t pixel = 0; pixel < map.size(); ++pixel) {
    std::fill_n(&image[3 * pixel], 3, map[pixel]);
  }
  return image;
}

Image join_images(std::span<const Image> panels) {
  const std::size_t height = panels[0].extent(0);
  Image joined({height, panels[0].extent(1) * panels.size(), 3});
  float* destination = joined.data();
  for (std::size_t y = 0; y < height; ++y) {
    for (const Image& panel : panels) {
      destination = std::ranges::copy(panel.row(y), destination).out;
    }
  }
  return joined;
}

}  // namespace trompe
