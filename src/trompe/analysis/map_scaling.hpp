#pragma once

#include <cstddef>

#include "trompe/core/array.hpp"

namespace trompe {

/// Resizes (y, x) or (y, x, channel) to a square, with half-pixel centres and clamped edges.
Tensor resize_bilinearly(const Tensor& map, std::size_t size);

/// The transpose of `resize_bilinearly`: the sum of `pixels` times a resized map equals the sum of
/// this result, which is (height, width), times the map itself.
Matrix gather_bilinearly(const Tensor& pixels, std::size_t height, std::size_t width);

/// Subtracts the minimum, and divides by 1e-7 plus the maximum that is left.
Tensor normalise_map(const Tensor& map);

/// Divides by the maximum, unless no value is positive.
Tensor divide_by_peak(const Tensor& map);

}  // namespace trompe
