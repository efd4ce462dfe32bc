#include "trompe/analysis/activation_maps.hpp"

#include <cmath>
#include <numeric>

#include "trompe/analysis/map_scaling.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"

namespace trompe {
namespace {

double sum_map(const Tensor& map) {
  return std::accumulate(map.data(), map.data() + map.size(), 0.0);
}

// Multiplies all the channels of each pixel by that pixel's factor.
Tensor multiply_pixels(const Tensor& values, const Tensor& factors) {
  if (factors.rank() != 2 || values.extent(0) != factors.extent(0) ||
      values.extent(1) != factors.extent(1)) {
    throw InputError("A map of {} cannot weigh one of {}. Give an unguided map of the same size.",
                     describe_shape(factors.shape()), describe_shape(values.shape()));
  }
  const std::size_t channels = values.size() / factors.size();
  Tensor product(values.shape());
  for (std::size_t pixel = 0; pixel < factors.size(); ++pixel) {
    for (std::size_t index = pixel * channels; index < (pixel + 1) * channels; ++index) {
      product[index] = values[index] * factors[pixel];
    }
  }
  return product;
}

}  // namespace

const std::vector<MapMethod>& get_map_methods() {
  static const std::vector<MapMethod> methods = {
      {"gradcam", MapWeighting::kGradCam},
      {"gradcam++", MapWeighting::kGradCamPlusPlus},
      {"hirescam", MapWeighting::kHiResCam},
      {"xgradcam", MapWeighting::kXGradCam},
      {"layercam", MapWeighting::kLayerCam},
      {"guided", std::nullopt, true},
      {"guided-gradcam", MapWeighting::kGradCam, true},
      {"guided-gradcam++", MapWeighting::kGradCamPlusPlus, true}};
  return methods;
}

const MapMethod& find_map_method(std::string_view name) {
  return find_named("method", name, get_map_methods());
}

ActivationMap scale_evidence(const MapEvidence& evidence, std::size_t size) {
  return {normalise_map(resize_bilinearly(normalise_map(evidence.values), size)), evidence.state};
}

ActivationMap make_guided_map(const Tensor& guided_gradient) {
  double magnitude = 0;
  for (const float value : guided_gradient.values()) {
    magnitude += std::abs(value);
  }
  if (!std::isfinite(magnitude)) {
    throw InputError(
        "The guided gradient is not finite, so there is no map. Check the model's weights.");
  }
  return {guided_gradient, magnitude > 0 ? MapState::kVaried : MapState::kEmpty};
}

ActivationMap focus_guided_map(const ActivationMap& guided, const ActivationMap& cam) {
  const Tensor product = multiply_pixels(guided.values, cam.values);
  return cam.state == MapState::kVaried ? make_guided_map(product)
                                        : ActivationMap{product, cam.state};
}

Tensor compute_distance_by_position(const FeatureMap& first, const FeatureMap& second) {
  require_same_grid(first, second);
  Tensor distances({first.height(), first.width()});
  for (std::size_t position = 0; position < distances.size(); ++position) {
    const std::span<const float> first_vector = first.at(position);
    const std::span<const float> second_vector = second.at(position);
    double sum = 0;
    for (std::size_t channel = 0; channel < first_vector.size(); ++channel) {
      const double difference = double{first_vector[channel]} - second_vector[channel];
      sum += difference * difference;
    }
    distances[position] = static_cast<float>(sum);
  }
  return distances;
}

IntegratedView integrate_view(const FeatureMap& features, const FeatureMap& partner,
                              const ActivationMap& cam) {
  const Tensor cells = compute_distance_by_position(features, partner);
  const double squared_distance = sum_map(cells);
  Tensor distance = resize_bilinearly(cells, cam.values.extent(0));
  if (const double resized_sum = sum_map(distance); resized_sum > 0) {
    for (float& value : distance.values()) {
      value = static_cast<float>(value * squared_distance / resized_sum);
    }
  }
  return {distance, cam, multiply_pixels(distance, cam.values), squared_distance};
}

}  // namespace trompe
