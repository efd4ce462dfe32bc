#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "trompe/stimuli/scene.hpp"

namespace trompe {

/// For a value that is not negative. `std::llround` would be a call in the innermost loop.
inline std::int64_t round_positive(double value) {
  return static_cast<std::int64_t>(value + 0.5);  // NOLINT(bugprone-incorrect-roundings)
}

// Heights and colours are integer multiples of these steps, so that what one side of a shape adds
// to a row of pixels, its other side takes away exactly.
inline constexpr std::int64_t kStepsPerPixel = 1 << 20;
inline constexpr std::int64_t kStepsPerLevel = 1 << 8;

using ColourSteps = std::array<std::int32_t, 3>;
ColourSteps to_colour_steps(const Colour& colour);

/// A straight segment of a shape's border, in an image's coordinates: x in pixels from the left,
/// and y in steps from the top.
struct OutlineEdge {
  std::int64_t top = 0;
  std::int64_t bottom = 0;
  Point start;
  /// The change in x for each step in y.
  double slope = 0;
  double min_x = 0;
  double max_x = 0;

  double x_at(double y) const { return std::clamp(start.x + (y - start.y) * slope, min_x, max_x); }
};

/// A visible segment of border, and how the colour changes on crossing it from the left.
struct ColourEdge {
  OutlineEdge edge;
  ColourSteps change{};
};

/// Every location where the colour changes in an image of this size, once hidden borders are
/// removed, from the top down. Horizontal borders are implied by the ends of the others.
std::vector<ColourEdge> trace_outline(const Scene& scene, std::size_t size);

}  // namespace trompe
