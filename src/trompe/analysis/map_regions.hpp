#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "trompe/core/array.hpp"

namespace trompe {

/// A region of an image as a map of a certain grid sees it.
class MapRegion {
 public:
  /// `mask` is (y, x) over the image, from 0 to 1. The map is `height` by `width`.
  MapRegion(const Tensor& mask, std::size_t height, std::size_t width);

  /// Its fraction of the image, and so of a uniform map.
  double area() const { return area_; }

  /// The mean over the image of the mask times the evidence, resized bilinearly.
  double weigh(const Tensor& evidence) const;

  /// How far two regions draw on the same cells, from 0 (none in common) to 1 (every map is
  /// equally dense on both). NaN if either has no area.
  double overlap_with(const MapRegion& other) const;

 private:
  /// How much of the image each cell's value is spread over, within the region.
  Matrix cells_;
  double area_ = 0;
};

/// Each region's fraction of the evidence; NaN if there is none. Together they cover the image.
std::vector<double> compute_evidence_fractions(const Tensor& evidence,
                                               std::span<const MapRegion> regions);

}  // namespace trompe
