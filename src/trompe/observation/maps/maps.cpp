#include "trompe/observation/maps/maps.hpp"

#include "trompe/core/error.hpp"
#include "trompe/core/parallel.hpp"

namespace trompe {
namespace {

ActivationMap map_observation(const MapMethod& method, const Observation& observation,
                              std::size_t size) {
  if (!method.weighting) {
    return make_guided_map(observation.guided_gradient);
  }
  const ActivationMap cam = scale_evidence(
      weigh_evidence(*method.weighting, observation.features[0], observation.gradients[0]), size);
  return method.is_guided ? focus_guided_map(make_guided_map(observation.guided_gradient), cam)
                          : cam;
}

}  // namespace

std::vector<ImageMaps> compute_maps(const Observer& observer, std::span<const Image> images,
                                    const MapRequest& request, Progress& progress) {
  require_class(observer.info(), request.class_index);
  std::vector<MapMethod> methods;
  GradientRequest gradient{request.class_index};
  for (const std::string& name : request.methods) {
    const MapMethod& method = methods.emplace_back(find_map_method(name));
    gradient.guided = gradient.guided || method.is_guided;
    if (method.weighting) {
      gradient.layers = {request.layer};
    }
  }
  const std::vector<Observation> observations =
      observer.observe(images, {{request.layer}, gradient}, progress);

  std::vector<ImageMaps> results(images.size());
  parallel_for(images.size(), [&](std::size_t image) {
    const Observation& observation = observations[image];
    if (!gradient.layers.empty() && observation.features[0].positions() == 1) {
      throw InputError(
          "The layer '{}' has a single position, so it has no map. Choose an earlier one, such as "
          "'last'.",
          request.layer);
    }
    results[image] = {observation.class_index, observation.features[0]};
    for (const MapMethod& method : methods) {
      results[image].maps.push_back(
          map_observation(method, observation, observer.info().input_size));
    }
  });
  return results;
}

std::size_t get_next_map_batch_size(const ImageMaps& example) {
  // The features and gradients of an early layer are fifty times as large as the image.
  constexpr std::size_t kMaxMappedFeatures = std::size_t{16} << 20;
  const std::size_t fitting = kMaxMappedFeatures / example.features.size();
  return std::min(std::max(fitting, thread_count()), get_preferred_image_count());
}

PairView compute_integrated_view(const Observer& observer, const Image& image, const Image& partner,
                                 const MapRequest& request, Progress& progress) {
  if (request.methods.size() != 1 || find_map_method(request.methods[0]).is_guided) {
    throw InputError(
        "The integrated view needs one method that is not guided. Choose one such as gradcam.");
  }
  const ImageMaps mapped = compute_maps(observer, {&image, 1}, request, progress)[0];
  const FeatureMap partner_features =
      observer.observe({&partner, 1}, {{request.layer}}, progress)[0].features[0];
  return {mapped.class_index, integrate_view(mapped.features, partner_features, mapped.maps[0])};
}

}  // namespace trompe
