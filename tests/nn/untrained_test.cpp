#include <gtest/gtest.h>

#include <cmath>

#include "trompe/nn/models.hpp"
#include "trompe/nn/weights.hpp"

namespace trompe {
namespace {

TEST(Untrained, WeightsAreHeNormalAndFollowTheSeed) {
  const WeightDeclaration declaration{"conv.weight", {256, 50, 4, 4}};
  const Tensor weights = untrained_weights(1)(declaration);
  double second_moment = 0;
  double fourth_moment = 0;
  for (const double weight : weights.values()) {
    second_moment += std::pow(weight, 2) / static_cast<double>(weights.size());
    fourth_moment += std::pow(weight, 4) / static_cast<double>(weights.size());
  }
  EXPECT_NEAR(second_moment * 800, 2, 0.03);
  EXPECT_NEAR(fourth_moment / (second_moment * second_moment), 3, 0.05);
  EXPECT_TRUE(std::ranges::equal(weights.values(), untrained_weights(1)(declaration).values()));
  EXPECT_NE(weights[0], untrained_weights(2)(declaration)[0]);
}

TEST(Untrained, EveryLayerIsFiniteAndVaries) {
  for (const std::string& model : get_paper_models()) {
    const ObserverPointer network = open_model(model + ":untrained", 0, get_silent_progress());
    EXPECT_EQ(network->info().kind, ObserverKind::kUntrained);
    const std::size_t size = network->info().input_size;
    Image image = Image::filled({size, size, 3}, 1);
    std::ranges::fill(image.row(size / 2), 0.0F);
    const auto observations =
        network->observe({&image, 1}, {network->info().layers}, get_silent_progress());
    for (const FeatureMap& layer : observations[0].features) {
      const Tensor values = layer.channels_first();
      EXPECT_TRUE(std::ranges::all_of(values.values(), [](float value) {
        return std::isfinite(value);
      })) << model;
      EXPECT_FALSE(std::ranges::equal(layer.at(0, 0), layer.at(layer.height() / 2, 0))) << model;
    }
  }
}

}  // namespace
}  // namespace trompe
