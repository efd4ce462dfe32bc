#include "trompe/replication/maps/map_gallery.hpp"

#include <algorithm>
#include <format>

#include "trompe/analysis/map_scaling.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/io/images.hpp"
#include "trompe/observation/maps/map_images.hpp"
#include "trompe/observation/study_observers.hpp"
#include "trompe/results/results_directory.hpp"

namespace trompe {
namespace {

// Finer grids are stored as JPEG, which keeps the page small.
constexpr std::size_t kMaxLosslessGrid = 35;
constexpr int kGalleryQuality = 80;

struct GalleryPlane {
  std::string method;
  MapState state;
  Image image;
};

std::vector<GalleryPlane> paint_layer(const FeatureMap& features, const FeatureMap& gradient,
                                      const std::optional<FeatureMap>& partner) {
  std::vector<GalleryPlane> planes;
  for (const MapMethod& method : get_map_methods()) {
    if (!method.is_guided) {
      const MapEvidence evidence = weigh_evidence(*method.weighting, features, gradient);
      const Tensor map = divide_by_peak(normalise_map(evidence.values));
      planes.push_back({method.name, evidence.state, paint_grey(map)});
    }
  }
  if (partner) {
    const Tensor distance = divide_by_peak(compute_distance_by_position(features, *partner));
    const bool differs = std::ranges::max(distance.values()) > 0;
    planes.push_back(
        {"distance", differs ? MapState::kVaried : MapState::kEmpty, paint_grey(distance)});
  }
  return planes;
}

void add_strip(const std::vector<GalleryPlane>& planes, const std::string& observer,
               const StudySet& set, const std::string& layer, MapGallery& gallery) {
  const std::size_t grid = planes[0].image.extent(1);
  const bool is_lossless = grid <= kMaxLosslessGrid;
  const std::string path = std::format(
      "maps/{}/{}/{}.{}", set.get_directory(), to_stored_component(to_path_component(observer)),
      layer.empty() ? "guided" : to_stored_component(to_path_component(layer)),
      is_lossless ? "png" : "jpg");
  std::vector<Image> images;
  for (const auto& [method, state, image] : planes) {
    gallery.maps.push_back({observer, set.name, layer, method, state, grid, path, images.size()});
    images.push_back(image);
  }
  const Image strip = join_images(images);
  gallery.strips[path] = is_lossless ? encode_png(strip) : encode_jpeg(strip, kGalleryQuality);
}

}  // namespace

const StudyStimulus& get_gallery_example(const StudySet& set) {
  const auto candidates = select_indices(set.stimuli.size(), [&](std::size_t index) {
    const StudyStimulus& stimulus = set.stimuli[index];
    return stimulus.partner.value_or(stimulus.image) != stimulus.image;
  });
  // The middle would be the first level of a factor with two, and so an extreme of the others.
  return set
      .stimuli[candidates.empty() ? set.stimuli.size() / 3 : candidates[candidates.size() / 3]];
}

MapGallery make_map_gallery(const Observer& observer, const StudySet& set,
                            const std::vector<GalleryLayer>& layers, Progress& progress) {
  ObservationRequest request{transform_to_vector(layers, &GalleryLayer::name)};
  request.gradient = {.layers = request.layers, .guided = true};
  const Image image = set.images[get_gallery_example(set).image].draw(observer.info().input_size);
  const Observation observation = observer.observe({&image, 1}, request, progress)[0];

  std::vector<std::vector<GalleryPlane>> planes(layers.size());
  parallel_for(layers.size(), [&](std::size_t layer) {
    planes[layer] = paint_layer(observation.features[layer], observation.gradients[layer],
                                layers[layer].partner);
  });
  MapGallery gallery{observation.class_index};
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    add_strip(planes[layer], observer.info().name, set, layers[layer].name, gallery);
  }
  const auto [values, state] = make_guided_map(observation.guided_gradient);
  add_strip({{"guided", state, paint_guided_map(values)}}, observer.info().name, set, "", gallery);
  return gallery;
}

}  // namespace trompe
