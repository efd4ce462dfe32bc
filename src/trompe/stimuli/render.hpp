#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "trompe/core/array.hpp"
#include "trompe/stimuli/scene.hpp"

namespace trompe {

/// The whole canvas as (size, size, 3). Each pixel is the exact mean of the Scene over its square,
/// so a small image is the area average of a large one, and flat regions are exactly flat. A pixel
/// that shows part of a texture takes that texture's mean over the whole pixel.
Image render_scene(const Scene& scene, std::size_t size);

/// The same, rounded to levels from 0 to 255.
Array<std::uint8_t> render_levels(const Scene& scene, std::size_t size);

/// (size, size): the fraction of each pixel in which a shape with that role is the one seen.
Tensor render_mask(const Scene& scene, Role role, std::size_t size);

/// White where a shape with that role is seen, and black elsewhere.
Scene mask_scene(Scene scene, Role role);

/// A file's bytes. A PNG has the canvas's own size when `size` is 0.
std::string scene_to_png(const Scene& scene, std::size_t size = 0);
std::string scene_to_svg(const Scene& scene);
std::string scene_to_pdf(const Scene& scene);

}  // namespace trompe
