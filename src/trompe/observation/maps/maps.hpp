#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trompe/analysis/activation_maps.hpp"
#include "trompe/core/observer.hpp"

namespace trompe {

struct MapRequest {
  /// Names from `get_map_methods`.
  std::vector<std::string> methods = {"gradcam"};
  std::string layer = "last";
  /// Each image's top class when absent.
  std::optional<std::size_t> class_index;
};

struct ImageMaps {
  std::size_t class_index = 0;
  /// At the request's layer.
  FeatureMap features;
  /// One for each of the request's methods, at the observer's input size.
  std::vector<ActivationMap> maps;
};

/// One forward pass gives an image's features and all of its maps.
std::vector<ImageMaps> compute_maps(const Observer& observer, std::span<const Image> images,
                                    const MapRequest& request, Progress& progress);

/// How many images to map at a time, given one done: early layers are large. Start with
/// `thread_count`.
std::size_t get_next_map_batch_size(const ImageMaps& example);

struct PairView {
  std::size_t class_index = 0;
  IntegratedView view;
};

/// The integrated view of an image and its partner. The request has one method, which is unguided.
PairView compute_integrated_view(const Observer& observer, const Image& image, const Image& partner,
                                 const MapRequest& request, Progress& progress);

}  // namespace trompe
