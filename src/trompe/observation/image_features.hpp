#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trompe/core/json.hpp"
#include "trompe/core/observer.hpp"

namespace trompe {

/// Images that are made or read only when their turn comes.
struct ImageSource {
  /// One for each image.
  std::vector<std::string> labels;
  /// Gives an image at an observer's input size. Threads call it at once.
  std::function<Image(std::size_t index, std::size_t input_size)> load;
  /// The images' files; empty if they are not files.
  std::vector<std::filesystem::path> paths;
};

/// Files and directories. A label is the file's name, or its path if two names are the same.
ImageSource open_image_files(std::span<const std::filesystem::path> inputs, Progress& progress);

/// Passes the features to `receive` a batch at a time and in order, so that memory does not grow
/// with the number of images.
void stream_features(const Observer& observer, std::string_view layer, const ImageSource& source,
                     Progress& progress,
                     const std::function<void(std::span<const FeatureMap>)>& receive);

/// Passes to `receive` the values of some maps as (image, channel, y, x), a few images at a time.
void expand_features(std::span<const FeatureMap> maps,
                     const std::function<void(std::span<const float>)>& receive);

/// (image, channel, y, x) for `count` maps like `map`.
Shape get_stacked_shape(std::size_t count, const FeatureMap& map);

/// The model, layer and provenance, as they go into a sidecar.
Json describe_features(const Observer& observer, std::string_view layer);

}  // namespace trompe
