#include "trompe/analysis/map_evidence.hpp"

#include <cmath>
#include <vector>

#include "trompe/core/error.hpp"

namespace trompe {
namespace {

// As in pytorch-grad-cam.
constexpr double kGradCamPlusPlusGuard = 1e-6;
constexpr double kXGradCamGuard = 1e-7;
// Float32 features and gradients carry errors of about this size, relative to their own.
constexpr double kMapRoundingError = 1e-6;

using ChannelValues = std::vector<double>;

// For each channel, the sum over positions of `term(feature, slope, channel)`.
template <typename Term>
ChannelValues sum_over_positions(const FeatureMap& features, const FeatureMap& gradient,
                                 Term term) {
  ChannelValues sums(features.channels());
  for (std::size_t position = 0; position < features.positions(); ++position) {
    const std::span<const float> values = features.at(position);
    const std::span<const float> slopes = gradient.at(position);
    for (std::size_t channel = 0; channel < sums.size(); ++channel) {
      sums[channel] += term(values[channel], slopes[channel], channel);
    }
  }
  return sums;
}

ChannelValues sum_features(const FeatureMap& features) {
  return sum_over_positions(features, features,
                            [](double feature, double, std::size_t) { return feature; });
}

double divide_or_zero(double dividend, double divisor) {
  return divisor == 0 ? 0 : dividend / divisor;
}

// Without a branch, which the signs of a gradient would defeat.
double get_positive_part(double value) {
  return 0.5 * (value + std::abs(value));
}

ChannelValues compute_grad_cam_weights(const FeatureMap& gradient) {
  ChannelValues weights = sum_features(gradient);
  for (double& weight : weights) {
    weight /= static_cast<double>(gradient.positions());
  }
  return weights;
}

ChannelValues compute_grad_cam_plus_plus_weights(const FeatureMap& features,
                                                 const FeatureMap& gradient) {
  const ChannelValues totals = sum_features(features);
  return sum_over_positions(features, gradient, [&](double, double slope, std::size_t channel) {
    const double rise = get_positive_part(slope);
    const double square = rise * rise;
    const double cube = square * rise;
    return divide_or_zero(cube, 2 * square + totals[channel] * cube + kGradCamPlusPlusGuard);
  });
}

ChannelValues compute_x_grad_cam_weights(const FeatureMap& features, const FeatureMap& gradient) {
  const ChannelValues totals = sum_features(features);
  ChannelValues weights =
      sum_over_positions(features, gradient,
                         [](double feature, double slope, std::size_t) { return feature * slope; });
  for (std::size_t channel = 0; channel < weights.size(); ++channel) {
    weights[channel] = divide_or_zero(weights[channel], totals[channel] + kXGradCamGuard);
  }
  return weights;
}

MapEvidence classify_evidence(const Tensor& values, double rounding_error) {
  const auto [minimum, maximum] = std::ranges::minmax(values.values());
  if (maximum <= rounding_error) {
    return {Tensor::filled(values.shape(), 0), MapState::kEmpty};
  }
  if (maximum - minimum <= rounding_error) {
    return {Tensor::filled(values.shape(), maximum), MapState::kFlat};
  }
  return {values, MapState::kVaried};
}

// At each position, the sum over channels of the feature times `weight(slope, channel)`.
template <typename Weight>
MapEvidence sum_evidence(const FeatureMap& features, const FeatureMap& gradient, Weight weight) {
  Tensor evidence({features.height(), features.width()});
  double max_magnitude = 0;
  for (std::size_t position = 0; position < evidence.size(); ++position) {
    const std::span<const float> values = features.at(position);
    const std::span<const float> slopes = gradient.at(position);
    double sum = 0;
    double magnitude = 0;
    for (std::size_t channel = 0; channel < values.size(); ++channel) {
      const double term = weight(slopes[channel], channel) * values[channel];
      sum += term;
      magnitude += std::abs(term);
    }
    if (!std::isfinite(static_cast<float>(magnitude))) {
      throw InputError(
          "The features or their gradient are not finite, so there is no map. Check the model's "
          "weights.");
    }
    evidence[position] = static_cast<float>(get_positive_part(sum));
    max_magnitude = std::max(max_magnitude, magnitude);
  }
  return classify_evidence(evidence, kMapRoundingError * max_magnitude);
}

MapEvidence sum_weighted_channels(const FeatureMap& features, const ChannelValues& weights) {
  return sum_evidence(features, features,
                      [&](double, std::size_t channel) { return weights[channel]; });
}

}  // namespace

MapEvidence weigh_evidence(MapWeighting weighting, const FeatureMap& features,
                           const FeatureMap& gradient) {
  require_same_grid(features, gradient);
  switch (weighting) {
    case MapWeighting::kGradCam:
      return sum_weighted_channels(features, compute_grad_cam_weights(gradient));
    case MapWeighting::kGradCamPlusPlus:
      return sum_weighted_channels(features,
                                   compute_grad_cam_plus_plus_weights(features, gradient));
    case MapWeighting::kXGradCam:
      return sum_weighted_channels(features, compute_x_grad_cam_weights(features, gradient));
    case MapWeighting::kHiResCam:
      return sum_evidence(features, gradient, [](double slope, std::size_t) { return slope; });
    case MapWeighting::kLayerCam:
      break;
  }
  return sum_evidence(features, gradient,
                      [](double slope, std::size_t) { return get_positive_part(slope); });
}

void require_same_grid(const FeatureMap& first, const FeatureMap& second) {
  const Shape first_shape = {first.channels(), first.height(), first.width()};
  const Shape second_shape = {second.channels(), second.height(), second.width()};
  if (first_shape != second_shape) {
    throw InputError("A map cannot combine the shapes {} and {}. Take both from one layer.",
                     describe_shape(first_shape), describe_shape(second_shape));
  }
}

}  // namespace trompe
