#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trompe/analysis/map_evidence.hpp"

namespace trompe {

struct MapMethod {
  std::string name;
  /// Absent for guided backpropagation alone, which looks at no layer.
  std::optional<MapWeighting> weighting;
  bool is_guided = false;
};

const std::vector<MapMethod>& get_map_methods();
const MapMethod& find_map_method(std::string_view name);

struct ActivationMap {
  /// (y, x) from 0 to 1. A guided map is (y, x, 3) and signed, in the gradient's own unit. All are
  /// zero unless the state is `kVaried`.
  Tensor values;
  MapState state = MapState::kEmpty;
};

/// Normalises the evidence, resizes it to a square and normalises it again.
ActivationMap scale_evidence(const MapEvidence& evidence, std::size_t size);

/// Guided backpropagation's gradient, (y, x, 3), as a map. Throws if it is not finite.
ActivationMap make_guided_map(const Tensor& guided_gradient);

/// A guided map times a class activation map of the same size.
ActivationMap focus_guided_map(const ActivationMap& guided, const ActivationMap& cam);

/// (y, x) on the layer's own grid: each position's part of the squared Euclidean distance.
Tensor compute_distance_by_position(const FeatureMap& first, const FeatureMap& second);

/// Where two images' features differ, and whether the network looks there. All are (y, x).
struct IntegratedView {
  /// Sums to `squared_distance`.
  Tensor distance;
  ActivationMap cam;
  Tensor product;
  double squared_distance = 0;
};

/// `cam` is an unguided map of the first image, and sets the size.
IntegratedView integrate_view(const FeatureMap& features, const FeatureMap& partner,
                              const ActivationMap& cam);

}  // namespace trompe
