#include "trompe/stimuli/render.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <ranges>

#include "trompe/core/validation.hpp"
#include "trompe/io/images.hpp"
#include "trompe/stimuli/outline.hpp"
#include "trompe/stimuli/textures.hpp"

// A supersampling rasteriser rounds positions, which distorts a tilt of 0.02 degrees, and costs
// time for every sample. Here each visible edge adds the exact area to its right to a row of
// differences, whose running sum is the row of pixels. The cost follows the length of the outline.

namespace trompe {
namespace {

constexpr std::size_t kMaxImageSize = 8192;
constexpr std::int64_t kOneLevel = kStepsPerLevel * kStepsPerPixel;
constexpr std::int64_t kFullLevel = 255 * kOneLevel;

using ColourSum = std::array<std::int64_t, 3>;

void store_level(std::int64_t sum, float& level) {
  level = static_cast<float>(static_cast<double>(sum) / kFullLevel);
}

void store_level(std::int64_t sum, std::uint8_t& level) {
  level = static_cast<std::uint8_t>((sum + kOneLevel / 2) / kOneLevel);
}

template <typename Level>
void fill_pixels(Level* pixels, std::size_t count, const ColourSum& colour) {
  if (count == 0) {
    return;
  }
  for (std::size_t channel = 0; channel < 3; ++channel) {
    store_level(std::clamp<std::int64_t>(colour[channel], 0, kFullLevel), pixels[channel]);
  }
  if (sizeof(Level) == 1 && colour[0] == colour[1] && colour[1] == colour[2]) {
    std::fill_n(pixels, 3 * count, pixels[0]);
    return;
  }
  for (std::size_t done = 1; done < count; done *= 2) {
    std::memcpy(pixels + 3 * done, pixels, 3 * sizeof(Level) * std::min(done, count - done));
  }
}

/// How each pixel of a row differs from the one to its left.
class RowDifferences {
 public:
  explicit RowDifferences(std::size_t size)
      : size_(size), differences_(size + 1), touched_(size / 64 + 1) {}

  void add(const ColourEdge& visible, std::int64_t top, std::int64_t bottom) {
    const double upper_x = visible.edge.x_at(static_cast<double>(top));
    const double lower_x = visible.edge.x_at(static_cast<double>(bottom));
    const double left = std::min(upper_x, lower_x);
    const double right = std::max(upper_x, lower_x);
    // The mean width of the part of the row that lies between the edge and x.
    const auto width_up_to = [&](double x) {
      if (x >= right) {
        return x - (left + right) / 2;
      }
      return x <= left ? 0 : (x - left) * (x - left) / (2 * (right - left));
    };
    const auto to_column = [&](double x) {
      return static_cast<std::size_t>(std::clamp(x, 0.0, static_cast<double>(size_)));
    };
    const std::int64_t height = bottom - top;
    const std::size_t end = to_column(right + 1);
    std::int64_t covered = 0;
    for (std::size_t column = to_column(left); column < end; ++column) {
      const auto x = static_cast<double>(column);
      const double fraction = width_up_to(x + 1) - width_up_to(x);
      const auto area = round_positive(fraction * static_cast<double>(height));
      add_at(column, visible.change, area - covered);
      covered = area;
    }
    add_at(end, visible.change, height - covered);
  }

  /// Writes the row of pixels, and is then ready for the next.
  template <typename Level>
  void flush(ColourSum colour, Level* pixels) {
    std::size_t done = 0;
    for (std::size_t word = 0; word < touched_.size(); ++word) {
      for (std::uint64_t bits = std::exchange(touched_[word], 0); bits != 0; bits &= bits - 1) {
        const std::size_t column = 64 * word + std::countr_zero(bits);
        fill_pixels(pixels + 3 * done, column - done, colour);
        done = column;
        for (std::size_t channel = 0; channel < 3; ++channel) {
          colour[channel] += std::exchange(differences_[column][channel], 0);
        }
      }
    }
    fill_pixels(pixels + 3 * done, size_ - done, colour);
  }

 private:
  void add_at(std::size_t column, const ColourSteps& change, std::int64_t area) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      differences_[column][channel] += change[channel] * area;
    }
    touched_[column / 64] |= std::uint64_t{1} << (column % 64);
  }

  std::size_t size_;
  std::vector<ColourSum> differences_;
  std::vector<std::uint64_t> touched_;
};

template <typename Level>
Array<Level> rasterise(const Scene& scene, std::size_t size) {
  require_in_range("The image size", size, 1, kMaxImageSize);
  const std::vector<ColourEdge> outline = trace_outline(scene, size);
  const auto [red, green, blue] = to_colour_steps(scene.background);
  const ColourSum background = {red * kStepsPerPixel, green * kStepsPerPixel,
                                blue * kStepsPerPixel};

  Array<Level> image({size, size, 3});
  RowDifferences differences(size);
  std::vector<const ColourEdge*> active;
  auto next = outline.begin();
  bool was_upright = false;
  for (std::size_t row = 0; row < size; ++row) {
    const std::int64_t top = static_cast<std::int64_t>(row) * kStepsPerPixel;
    const std::int64_t bottom = top + kStepsPerPixel;
    bool has_changed = std::erase_if(active, [&](const ColourEdge* visible) {
                         return visible->edge.bottom <= top;
                       }) > 0;
    for (; next != outline.end() && next->edge.top < bottom; ++next) {
      active.push_back(&*next);
      has_changed = true;
    }
    const bool is_upright = std::ranges::all_of(active, [&](const ColourEdge* visible) {
      return visible->edge.slope == 0 && visible->edge.top <= top && visible->edge.bottom >= bottom;
    });
    Level* pixels = image.data() + 3 * size * row;
    if (std::exchange(was_upright, is_upright) && is_upright && !has_changed) {
      std::copy_n(pixels - 3 * size, 3 * size, pixels);
      continue;
    }
    for (const ColourEdge* visible : active) {
      differences.add(*visible, std::max(top, visible->edge.top),
                      std::min(bottom, visible->edge.bottom));
    }
    differences.flush(background, pixels);
  }
  return image;
}

/// The Scene with each textured shape in plain black.
Scene blacken_textures(Scene scene) {
  for (SceneShape& shape : scene.shapes) {
    if (is_textured(shape)) {
      shape.kind = shape.raster ? ShapeKind::kPolygon : ShapeKind::kDisc;
      shape.paint.colour = kBlack;
    }
  }
  return scene;
}

/// Adds a shape's texture to each pixel, weighted by the fraction of it in which the shape is seen.
void add_texture(const Scene& scene, const SceneShape& shape, const Image& coverage,
                 std::size_t channel, Image& image) {
  const std::size_t size = image.extent(0);
  const double pixel_size = scene.size / static_cast<double>(size);
  const float* fraction = coverage.data() + channel;
  float* pixel = image.data();
  for (std::size_t y = 0; y < size; ++y) {
    for (std::size_t x = 0; x < size; ++x, fraction += 3, pixel += 3) {
      if (*fraction > 0) {
        const Point centre = {(x + 0.5) * pixel_size - scene.size / 2,
                              scene.size / 2 - (y + 0.5) * pixel_size};
        const auto colour = average_texture(shape, centre, pixel_size);
        for (std::size_t index = 0; index < 3; ++index) {
          pixel[index] =
              static_cast<float>(std::min(pixel[index] + *fraction * colour[index], 1.0));
        }
      }
    }
  }
}

Image render_with_textures(const Scene& scene, std::size_t size) {
  constexpr std::array<Colour, 3> kPrimaries = {{{255, 0, 0}, {0, 255, 0}, {0, 0, 255}}};
  Scene plain = blacken_textures(scene);
  Image image = rasterise<float>(plain, size);
  plain.background = kBlack;
  std::vector<std::size_t> textured;
  for (std::size_t index = 0; index < scene.shapes.size(); ++index) {
    plain.shapes[index].paint.colour = kBlack;
    if (is_textured(scene.shapes[index])) {
      textured.push_back(index);
    }
  }
  // One pass gives the coverage of three shapes, a channel each.
  for (const auto group : std::views::chunk(textured, 3)) {
    Scene painted = plain;
    for (const auto [channel, index] : std::views::enumerate(group)) {
      painted.shapes[index].paint.colour = kPrimaries[channel];
    }
    const Image coverage = rasterise<float>(painted, size);
    for (const auto [channel, index] : std::views::enumerate(group)) {
      add_texture(scene, scene.shapes[index], coverage, channel, image);
    }
  }
  return image;
}

}  // namespace

Image render_scene(const Scene& scene, std::size_t size) {
  validate_scene(scene);
  return has_textures(scene) ? render_with_textures(scene, size) : rasterise<float>(scene, size);
}

Array<std::uint8_t> render_levels(const Scene& scene, std::size_t size) {
  validate_scene(scene);
  return has_textures(scene) ? to_bytes(render_with_textures(scene, size))
                             : rasterise<std::uint8_t>(scene, size);
}

Scene mask_scene(Scene scene, Role role) {
  scene.background = role == Role::kBackground ? kWhite : kBlack;
  for (SceneShape& shape : scene.shapes) {
    shape.paint.colour = shape.paint.role == role ? kWhite : kBlack;
    if (shape.raster) {
      shape.raster = mask_raster(*shape.raster, role);
    } else if (shape.kind == ShapeKind::kGrating) {
      shape = {ShapeKind::kDisc, {shape.points[0]}, shape.width, shape.radius, shape.paint};
    }
  }
  return scene;
}

Tensor render_mask(const Scene& scene, Role role, std::size_t size) {
  const Image image = render_scene(mask_scene(scene, role), size);
  Tensor mask({size, size});
  for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
    mask[pixel] = image[3 * pixel];
  }
  return mask;
}

std::string scene_to_png(const Scene& scene, std::size_t size) {
  const auto canvas_size = static_cast<std::size_t>(std::lround(scene.size));
  return encode_png(render_levels(scene, size == 0 ? canvas_size : size));
}

}  // namespace trompe
