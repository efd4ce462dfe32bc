#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "trompe/analysis/activation_maps.hpp"
#include "trompe/analysis/map_regions.hpp"
#include "trompe/analysis/map_scaling.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/random.hpp"

namespace trompe {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

std::vector<float> map_values(const Tensor& map) {
  return {map.data(), map.data() + map.size()};
}

Tensor make_random_map(const Shape& shape, std::uint64_t seed) {
  Random random(seed);
  Tensor values(shape);
  std::ranges::generate(values.values(), [&] { return random.uniform(); });
  return values;
}

// One row of positions, with the given channels at each.
FeatureMap make_feature_row(std::size_t channels, const std::vector<float>& values) {
  return FeatureMap::from_channels_last(
      Tensor::copy_from({1, values.size() / channels, channels}, values));
}

Tensor make_column_mask(std::size_t size, bool (*is_inside)(std::size_t x)) {
  Tensor mask({size, size});
  for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
    mask[pixel] = is_inside(pixel % size) ? 1 : 0;
  }
  return mask;
}

TEST(MapEvidence, FollowsEachDefinition) {
  const FeatureMap features = make_feature_row(2, {1, 2, 3, 0});
  const FeatureMap gradient = make_feature_row(2, {1, -1, 3, 2});
  const auto evidence = [&](MapWeighting weighting) {
    return map_values(weigh_evidence(weighting, features, gradient).values);
  };
  const auto near = [](double value) {
    return testing::FloatNear(value, 1e-5);
  };
  EXPECT_THAT(evidence(MapWeighting::kGradCam), ElementsAre(3, 6));
  EXPECT_THAT(evidence(MapWeighting::kHiResCam), ElementsAre(0, 9));
  EXPECT_THAT(evidence(MapWeighting::kLayerCam), ElementsAre(1, 9));
  EXPECT_THAT(evidence(MapWeighting::kXGradCam), ElementsAre(near(0.5), near(7.5)));
  const double weight = 1.0 / 6 + 3.0 / 14;
  EXPECT_THAT(evidence(MapWeighting::kGradCamPlusPlus),
              ElementsAre(near(weight + 2.0 / 3), near(3 * weight)));
}

TEST(MapEvidence, WithoutPositiveEvidenceEveryMethodIsEmpty) {
  const FeatureMap features = make_feature_row(2, {1, 2, 3, 0});
  const Tensor guided = make_random_map({4, 4, 3}, 0);
  for (const float slope : {0.0F, -1.0F}) {
    const FeatureMap gradient = make_feature_row(2, std::vector(4, slope));
    for (const MapMethod& method : get_map_methods()) {
      if (method.weighting) {
        ActivationMap map =
            scale_evidence(weigh_evidence(*method.weighting, features, gradient), 4);
        map = method.is_guided ? focus_guided_map(make_guided_map(guided), map) : map;
        EXPECT_EQ(map.state, MapState::kEmpty) << method.name;
        EXPECT_THAT(map_values(map.values), Each(0)) << method.name;
      }
    }
  }
  EXPECT_EQ(make_guided_map(Tensor::filled({2, 2, 3}, 0)).state, MapState::kEmpty);
}

TEST(MapEvidence, RoundingErrorIsNotStretchedToFullScale) {
  const float above = std::nextafter(100.0F, 200.0F);
  const FeatureMap features = make_feature_row(2, {100, 100, above, 100});
  for (const auto& [slope, state] : {std::pair{-1.0F, MapState::kEmpty}, {1.0F, MapState::kFlat}}) {
    const FeatureMap gradient = make_feature_row(2, {1, slope, 1, slope});
    const ActivationMap map =
        scale_evidence(weigh_evidence(MapWeighting::kGradCam, features, gradient), 4);
    EXPECT_EQ(map.state, state);
    EXPECT_THAT(map_values(map.values), Each(0));
  }
}

TEST(MapEvidence, SmallEvidenceIsStillEvidence) {
  const MapEvidence evidence =
      weigh_evidence(MapWeighting::kGradCam, make_feature_row(1, {1e-5F, 2e-5F}),
                     make_feature_row(1, {1e-4F, 1e-4F}));
  EXPECT_EQ(evidence.state, MapState::kVaried);
  EXPECT_NEAR(std::ranges::max(scale_evidence(evidence, 4).values.values()), 1, 1e-3);
}

TEST(MapEvidence, RejectsOtherShapesAndNumbersThatAreNotFinite) {
  const FeatureMap ones = make_feature_row(1, {1, 1});
  EXPECT_THROW(weigh_evidence(MapWeighting::kGradCam, ones, make_feature_row(2, {1, 1})),
               InputError);
  EXPECT_THROW(weigh_evidence(MapWeighting::kLayerCam, ones, make_feature_row(1, {NAN, 1})),
               InputError);
  EXPECT_THROW(make_guided_map(Tensor::filled({1, 1, 3}, INFINITY)), InputError);
}

TEST(MapScaling, UsesHalfPixelCentres) {
  const Tensor resized = resize_bilinearly(Tensor::copy_from({1, 2}, std::vector{0.0F, 4.0F}), 4);
  EXPECT_THAT(map_values(resized.slice(3)), ElementsAre(0, 1, 3, 4));
}

TEST(IntegratedView, SumsToTheSquaredDistanceAtAnySize) {
  const Tensor first = make_random_map({8, 8, 20}, 1);
  const Tensor second = make_random_map({8, 8, 20}, 2);
  double expected = 0;
  for (std::size_t index = 0; index < first.size(); ++index) {
    expected += std::pow(first[index] - second[index], 2);
  }
  for (const std::size_t size : {8, 224, 299}) {
    const ActivationMap cam = {make_random_map({size, size}, 3), MapState::kVaried};
    const IntegratedView view = integrate_view(FeatureMap::from_channels_last(first),
                                               FeatureMap::from_channels_last(second), cam);
    const std::vector<float> distance = map_values(view.distance);
    EXPECT_NEAR(view.squared_distance / expected, 1, 1e-6);
    EXPECT_NEAR(std::accumulate(distance.begin(), distance.end(), 0.0) / expected, 1, 1e-6);
    EXPECT_EQ(view.product(5, 2), view.distance(5, 2) * cam.values(5, 2));
  }
}

TEST(IntegratedView, PutsTheDistanceWhereFeaturesDiffer) {
  const FeatureMap features = make_feature_row(2, {1, 1, 5, 7});
  EXPECT_THAT(map_values(compute_distance_by_position(features, make_feature_row(2, {1, 1, 2, 3}))),
              ElementsAre(0, 25));
  const ActivationMap cam = {make_random_map({4, 4}, 0), MapState::kVaried};
  EXPECT_THAT(map_values(integrate_view(features, features, cam).product), Each(0));
}

TEST(MapRegions, AreThoseOfTheResizedMap) {
  const Tensor evidence = make_random_map({8, 7}, 4);
  const Tensor mask = make_random_map({99, 99}, 5);
  const Tensor resized = resize_bilinearly(evidence, 99);
  Tensor rest(mask.shape());
  double inside = 0;
  double total = 0;
  for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
    rest[pixel] = 1 - mask[pixel];
    inside += mask[pixel] * resized[pixel];
    total += resized[pixel];
  }
  const std::vector<MapRegion> regions = {{mask, 8, 7}, {rest, 8, 7}};
  EXPECT_THAT(compute_evidence_fractions(evidence, regions),
              ElementsAre(DoubleNear(inside / total, 1e-6), DoubleNear(1 - inside / total, 1e-6)));
  EXPECT_NEAR(compute_evidence_fractions(Tensor::filled({8, 7}, 3), regions)[0], regions[0].area(),
              1e-6);
  EXPECT_THAT(compute_evidence_fractions(Tensor::filled({8, 7}, 0), regions),
              Each(testing::IsNan()));
}

TEST(MapRegions, OverlapSaysWhatAGridCanTellApart) {
  const Tensor even = make_column_mask(56, [](std::size_t x) { return x % 2 == 0; });
  const Tensor odd = make_column_mask(56, [](std::size_t x) { return x % 2 == 1; });
  const Tensor left = make_column_mask(56, [](std::size_t x) { return x < 8; });
  const Tensor right = make_column_mask(56, [](std::size_t x) { return x >= 48; });
  EXPECT_GT(MapRegion(even, 7, 7).overlap_with({odd, 7, 7}), 0.95);
  EXPECT_EQ(MapRegion(even, 56, 56).overlap_with({odd, 56, 56}), 0);
  EXPECT_EQ(MapRegion(left, 7, 7).overlap_with({right, 7, 7}), 0);
  EXPECT_NEAR(MapRegion(left, 7, 7).area(), 1.0 / 7, 1e-9);
}

}  // namespace
}  // namespace trompe
