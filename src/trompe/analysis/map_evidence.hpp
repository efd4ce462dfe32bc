#pragma once

#include <array>

#include "trompe/core/array.hpp"
#include "trompe/core/feature_map.hpp"

namespace trompe {

/// How the gradient weighs a layer's features.
enum class MapWeighting { kGradCam, kGradCamPlusPlus, kHiResCam, kXGradCam, kLayerCam };

enum class MapState {
  kVaried,
  /// The evidence is positive, and the same everywhere.
  kFlat,
  /// No position holds positive evidence.
  kEmpty,
};
constexpr auto get_enum_names(MapState) {
  return std::array{"varied", "flat", "empty"};
}

struct MapEvidence {
  /// (y, x) on the layer's own grid: the positive part of the weighted sum over channels.
  Tensor values;
  MapState state = MapState::kEmpty;
};

/// Evidence, or variation in it, that is no more than the rounding error of its terms counts as
/// none. Throws if the shapes differ or a number is not finite.
MapEvidence weigh_evidence(MapWeighting weighting, const FeatureMap& features,
                           const FeatureMap& gradient);

/// Throws unless the two have one shape.
void require_same_grid(const FeatureMap& first, const FeatureMap& second);

}  // namespace trompe
