#pragma once

#include <array>

#include "trompe/core/random.hpp"
#include "trompe/stimuli/scene.hpp"

// Rasters and gratings: the shapes whose colour is not uniform.

namespace trompe {

inline bool is_textured(const SceneShape& shape) {
  return shape.kind == ShapeKind::kRaster || shape.kind == ShapeKind::kGrating;
}
bool has_textures(const Scene& scene);

/// Copies `pixels`, which is (y, x, 3) from 0 to 1. A mask is (y, x) and nonzero in its region, or
/// empty. Pixels outside `target_mask` are inducers, unless `inducer_mask` excludes them.
Raster make_raster(const Image& pixels, const Tensor& target_mask = {},
                   const Tensor& inducer_mask = {});

/// Throws unless `shape` is (y, x, 3) within the limit on a raster's size.
void require_raster_shape(const Shape& shape);
/// Also checks the raster's values.
void validate_raster(const Raster& raster);

/// The raster with its pixels of `role` turned into background of that colour.
Raster erase_role(const Raster& raster, Role role, const Colour& background);

/// White where the raster has `role`, and black elsewhere.
Raster mask_raster(const Raster& raster, Role role);

/// `targets` with each tile's background replaced by the inducers of a random tile of `source`.
Raster scramble_raster(const Raster& source, const Raster& targets, Random& random);

/// The mean colour, from 0 to 1, of a textured shape over the square with that centre and size.
std::array<double, 3> average_texture(const SceneShape& shape, Point centre, double size);

}  // namespace trompe
