#include "trompe/observation/image_features.hpp"

#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "trompe/core/error.hpp"
#include "trompe/core/inner_progress.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/io/images.hpp"

namespace trompe {

Shape get_stacked_shape(std::size_t count, const FeatureMap& map) {
  return {count, map.channels(), map.height(), map.width()};
}

ImageSource open_image_files(std::span<const std::filesystem::path> inputs, Progress& progress) {
  std::vector<std::filesystem::path> paths = list_images(inputs, progress);
  std::set<std::string> names;
  for (const std::filesystem::path& path : paths) {
    names.insert(path.filename().string());
  }
  ImageSource source;
  for (const std::filesystem::path& path : paths) {
    source.labels.push_back((names.size() == paths.size() ? path.filename() : path).string());
  }
  source.paths = paths;
  source.load = [paths = std::move(paths)](std::size_t index, std::size_t input_size) {
    return read_fitted_image(paths[index], input_size);
  };
  return source;
}

void stream_features(const Observer& observer, std::string_view layer, const ImageSource& source,
                     Progress& progress,
                     const std::function<void(std::span<const FeatureMap>)>& receive) {
  const std::size_t count = source.labels.size();
  if (count == 0) {
    throw InputError("There are no images. Give at least one.");
  }
  const ObservationRequest request = {{observer.resolve_layer(layer)}};
  InnerProgress batch_progress(progress);
  Task task(progress, std::format("Running {}", observer.info().name), count);
  for (std::size_t first = 0; first < count; first += get_preferred_image_count()) {
    std::vector<Image> images(std::min(get_preferred_image_count(), count - first));
    parallel_for(images.size(), [&](std::size_t index) {
      progress.throw_if_cancelled();
      images[index] = source.load(first + index, observer.info().input_size);
    });
    std::vector<FeatureMap> maps;
    for (Observation& observation : observer.observe(images, request, batch_progress)) {
      maps.push_back(std::move(observation.features.front()));
    }
    receive(maps);
    task.advance(images.size());
  }
}

void expand_features(std::span<const FeatureMap> maps,
                     const std::function<void(std::span<const float>)>& receive) {
  // A whole batch of an early layer would take hundreds of megabytes, and leave the cache.
  constexpr std::size_t kMaxExpandedValues = std::size_t{1} << 21;
  const std::size_t group =
      std::max(std::min<std::size_t>(thread_count(), 8), kMaxExpandedValues / maps.front().size());
  for (std::size_t first = 0; first < maps.size(); first += group) {
    Tensor expanded(get_stacked_shape(std::min(group, maps.size() - first), maps.front()));
    parallel_for(expanded.extent(0), [&](std::size_t index) {
      maps[first + index].copy_channels_first(expanded.row(index));
    });
    receive(expanded.values());
  }
}

Json describe_features(const Observer& observer, std::string_view layer) {
  return {{"model", observer.info().name},
          {"layer", observer.resolve_layer(layer)},
          {"input_size", observer.info().input_size},
          {"provenance", observer.provenance()}};
}

}  // namespace trompe
