#include "trompe/stimuli/textures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "trompe/core/error.hpp"
#include "trompe/core/rounding.hpp"

namespace trompe {
namespace {

using MeanColour = std::array<double, 3>;

constexpr std::size_t kMaxRasterSize = 8192;

std::uint8_t encode_role(Role role) {
  return static_cast<std::uint8_t>(role);
}

void set_raster_pixel(Raster& raster, std::size_t pixel, const Colour& colour) {
  raster.pixels[3 * pixel] = static_cast<float>(colour.red / 255);
  raster.pixels[3 * pixel + 1] = static_cast<float>(colour.green / 255);
  raster.pixels[3 * pixel + 2] = static_cast<float>(colour.blue / 255);
}

/// The part of one axis of a raster that a square covers, in the raster's pixels.
struct PixelInterval {
  double low = 0;
  double high = 0;

  PixelInterval(Point offset, double size, Point edge, std::size_t pixel_count) {
    constexpr double kMinWidth = 1e-9;
    const auto count = static_cast<double>(pixel_count);
    const Point gradient = edge * (count / (edge.x * edge.x + edge.y * edge.y));
    const double middle = offset.x * gradient.x + offset.y * gradient.y;
    const double radius = size / 2 * std::hypot(gradient.x, gradient.y);
    low = std::clamp(middle - radius, 0.0, count - kMinWidth);
    high = std::clamp(middle + radius, low + kMinWidth / 2, count);
  }

  double get_weight(double index) const {
    return (std::min(high, index + 1) - std::max(low, index)) / (high - low);
  }
};

/// For a rotated raster, the square is taken to be aligned with the raster.
MeanColour average_raster(const SceneShape& shape, Point centre, double size) {
  const Image& pixels = shape.raster->pixels;
  const Point origin = shape.points[0];
  const PixelInterval columns(centre - origin, size, shape.points[1] - origin, pixels.extent(1));
  const PixelInterval rows(centre - origin, size, shape.points[3] - origin, pixels.extent(0));
  MeanColour mean{};
  for (auto y = static_cast<int>(rows.low); y < rows.high; ++y) {
    for (auto x = static_cast<int>(columns.low); x < columns.high; ++x) {
      const double weight = rows.get_weight(y) * columns.get_weight(x);
      const float* pixel = &pixels(y, x, 0);
      for (std::size_t channel = 0; channel < 3; ++channel) {
        mean[channel] += weight * pixel[channel];
      }
    }
  }
  return mean;
}

/// The mean of a sinusoid over a square is its value at the centre, times a sinc for each axis.
MeanColour average_grating(const SceneShape& shape, Point centre, double size) {
  const auto sinc = [](double angle) {
    return angle == 0 ? 1 : std::sin(angle) / angle;
  };
  const Point cycle = shape.points[2] - shape.points[1];
  const Point frequency = cycle * (2 * std::numbers::pi / (cycle.x * cycle.x + cycle.y * cycle.y));
  const Point offset = centre - shape.points[1];
  const double wave = std::cos(offset.x * frequency.x + offset.y * frequency.y) *
                      sinc(frequency.x * size / 2) * sinc(frequency.y * size / 2);
  const double fraction = (1 + wave) / 2;
  const Colour& crest = shape.paint.colour;
  const Colour& trough = shape.trough_colour;
  return {std::lerp(trough.red, crest.red, fraction) / 255,
          std::lerp(trough.green, crest.green, fraction) / 255,
          std::lerp(trough.blue, crest.blue, fraction) / 255};
}

}  // namespace

bool Raster::operator==(const Raster& other) const {
  return pixels.shape() == other.pixels.shape() &&
         std::ranges::equal(pixels.values(), other.pixels.values()) &&
         std::ranges::equal(roles.values(), other.roles.values());
}

bool has_textures(const Scene& scene) {
  return std::ranges::any_of(scene.shapes, is_textured);
}

Raster make_raster(const Image& pixels, const Tensor& target_mask, const Tensor& inducer_mask) {
  require_raster_shape(pixels.shape());
  const Shape mask_shape = {pixels.extent(0), pixels.extent(1)};
  for (const Tensor* mask : {&target_mask, &inducer_mask}) {
    if (!mask->empty() && mask->shape() != mask_shape) {
      throw InputError("A raster's mask must have the image's shape {}, got {}.",
                       describe_shape(mask_shape), describe_shape(mask->shape()));
    }
  }
  Raster raster{pixels.clone(), Array<std::uint8_t>(mask_shape)};
  for (std::size_t pixel = 0; pixel < raster.roles.size(); ++pixel) {
    const bool is_target = !target_mask.empty() && target_mask[pixel] != 0;
    const bool is_inducer = inducer_mask.empty() || inducer_mask[pixel] != 0;
    const Role other_role = is_inducer ? Role::kInducer : Role::kBackground;
    raster.roles[pixel] = encode_role(is_target ? Role::kTarget : other_role);
  }
  validate_raster(raster);
  return raster;
}

void require_raster_shape(const Shape& shape) {
  if (shape.size() != 3 || shape[2] != 3 || std::ranges::min(shape) == 0 ||
      std::ranges::max(shape) > kMaxRasterSize) {
    throw InputError("A raster must be (y, x, 3) with y and x in [1, {}], got {}.", kMaxRasterSize,
                     describe_shape(shape));
  }
}

void validate_raster(const Raster& raster) {
  require_raster_shape(raster.pixels.shape());
  if (3 * raster.roles.size() != raster.pixels.size()) {
    throw InputError("A raster needs a role for each pixel, got {}.", raster.roles.size());
  }
  for (const float value : raster.pixels.values()) {
    if (!(value >= 0 && value <= 1)) {
      throw InputError("A raster's values must be in [0, 1], got {}.", value);
    }
  }
}

Raster erase_role(const Raster& raster, Role role, const Colour& background) {
  Raster erased{raster.pixels.clone(), raster.roles.clone()};
  for (std::size_t pixel = 0; pixel < erased.roles.size(); ++pixel) {
    if (erased.roles[pixel] == encode_role(role)) {
      erased.roles[pixel] = encode_role(Role::kBackground);
      set_raster_pixel(erased, pixel, background);
    }
  }
  return erased;
}

Raster mask_raster(const Raster& raster, Role role) {
  Raster mask{Image(raster.pixels.shape()), raster.roles};
  for (std::size_t pixel = 0; pixel < mask.roles.size(); ++pixel) {
    set_raster_pixel(mask, pixel, mask.roles[pixel] == encode_role(role) ? kWhite : kBlack);
  }
  return mask;
}

Raster scramble_raster(const Raster& source, const Raster& targets, Random& random) {
  constexpr std::size_t kTilesPerAxis = 14;
  const std::size_t height = targets.roles.extent(0);
  const std::size_t width = targets.roles.extent(1);
  const std::size_t tile_size = divide_rounding_up(std::max(height, width), kTilesPerAxis);
  std::array<std::pair<std::size_t, std::size_t>, kTilesPerAxis * kTilesPerAxis> offsets;
  for (auto& [y, x] : offsets) {
    y = random.below(source.roles.extent(0));
    x = random.below(source.roles.extent(1));
  }
  Raster scrambled{targets.pixels.clone(), targets.roles.clone()};
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const auto [y_offset, x_offset] = offsets[y / tile_size * kTilesPerAxis + x / tile_size];
      const std::size_t source_y = (y + y_offset) % source.roles.extent(0);
      const std::size_t source_x = (x + x_offset) % source.roles.extent(1);
      if (targets.roles(y, x) != encode_role(Role::kTarget) &&
          source.roles(source_y, source_x) == encode_role(Role::kInducer)) {
        std::copy_n(&source.pixels(source_y, source_x, 0), 3, &scrambled.pixels(y, x, 0));
        scrambled.roles(y, x) = encode_role(Role::kInducer);
      }
    }
  }
  return scrambled;
}

std::array<double, 3> average_texture(const SceneShape& shape, Point centre, double size) {
  return shape.raster ? average_raster(shape, centre, size) : average_grating(shape, centre, size);
}

}  // namespace trompe
