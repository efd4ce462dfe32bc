#include "trompe/nn/engine.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>

#include "naive_network.hpp"
#include "support/errors.hpp"
#include "support/instruction_sets.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/nn/models.hpp"

namespace trompe {
namespace {

constexpr std::size_t kSize = 10;
constexpr std::size_t kClasses = 5;

// Each seed starts with another kind of step, so that a few seeds cover them all.
NaiveNetwork make_random_network(std::uint64_t seed) {
  constexpr std::size_t kKinds = 8;
  const std::vector<std::size_t> widths = {4, 20, 32, 68, 144};
  Random random(seed, "graph");
  NaiveNetwork network(kSize, seed);
  const auto any_width = [&] {
    return widths[random.below(widths.size())];
  };
  const auto unit = [&](NodeId input, std::size_t outputs, const Window& window,
                        std::size_t groups = 1) {
    return network.rectify(network.batch_norm(network.convolution(input, outputs, window, groups)));
  };
  const Window padded = Window::square(3, 1, 1);
  NodeId node = unit(Graph::kInput, any_width(), padded);
  for (std::size_t step = 0; step < 3; ++step) {
    const std::size_t channels = network.graph().channels(node);
    switch (step == 0 ? seed % kKinds : random.below(kKinds)) {
      case 0:
        node = unit(node, any_width(), Window::square(3, 2, 1));
        break;
      case 1:
        node = unit(unit(node, 68, Window::square(1)), 20, {{1}, {5, 1, 2}});
        break;
      case 2:
        node = unit(node, any_width(), padded, 4);
        break;
      case 3:
        node = network.maximum_pool(network.batch_norm(node), Window::square(3, 2, 1));
        break;
      case 4:
        node = network.average_pool(node, padded, Padding::kIgnored);
        node = network.average_pool(node, Window::square(3, 2, 1), Padding::kCounted);
        break;
      case 5:
        node = network.rectify(
            network.add(node, network.convolution(node, channels, {{3, 1, 1}, {1}}, 1)));
        break;
      case 6:
        node = network.concatenate(node, network.convolution(node, 4, padded, 1));
        node = network.concatenate(node, network.convolution(node, 4, padded, 1));
        node = network.rectify(network.batch_norm(node));
        break;
      default:
        node = unit(node, any_width(), Window::square(1, 2));
    }
  }
  network.linear(node, kClasses);
  return network;
}

// White, with a square of noise: flat in part, like a figure.
Image make_patch_image(std::size_t size, std::size_t patch, std::uint64_t seed) {
  Random random(seed, "image");
  Image image = Image::filled({size, size, 3}, 1);
  const std::size_t top = random.below(size - patch + 1);
  const std::size_t left = random.below(size - patch + 1);
  for (std::size_t index = 0; index < patch * patch * 3; ++index) {
    image(top + index / 3 / patch, left + index / 3 % patch, index % 3) =
        static_cast<float>(random.uniform());
  }
  return image;
}

Matrix to_doubles(const Image& image) {
  Matrix values(image.shape());
  std::ranges::copy(image.values(), values.data());
  return values;
}

double compute_relative_error(const FeatureMap& found, const Matrix& expected) {
  double error = 0;
  double size = 1e-12;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const double value = found.at(index / found.channels())[index % found.channels()];
    error += (value - expected[index]) * (value - expected[index]);
    size += expected[index] * expected[index];
  }
  return std::sqrt(error / size);
}

bool are_identical(const FeatureMap& first, const FeatureMap& second) {
  const Tensor values = first.channels_first();
  return std::memcmp(values.data(), second.channels_first().data(),
                     values.size() * sizeof(float)) == 0;
}

TEST(Engine, AgreesWithANaiveReferenceOnRandomGraphs) {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<Image> images = {make_patch_image(kSize, 2, seed),
                                       make_patch_image(kSize, 3, seed)};
    const std::vector<Matrix> expected = make_random_network(seed).evaluate(to_doubles(images[1]));
    NodeRequest request{std::vector<NodeId>(expected.size())};
    std::iota(request.nodes.begin(), request.nodes.end(), 0);
    for_each_instruction_set([&] {
      const auto found =
          run_graph(make_random_network(seed).graph(), images, request, get_silent_progress());
      for (const NodeId node : request.nodes) {
        ASSERT_EQ(found[1].features[node].size(), expected[node].size());
        EXPECT_LT(compute_relative_error(found[1].features[node], expected[node]), 2e-5)
            << "node " << node;
      }
    });
  }
}

TEST(Engine, GradientsAgreeWithFiniteDifferences) {
  constexpr double kStep = 1e-7;
  constexpr std::size_t kClass = 3;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    const NaiveNetwork network = make_random_network(seed);
    const std::vector<Image> images = {make_patch_image(kSize, 3, seed),
                                       make_patch_image(kSize, kSize, seed)};
    // The slope along a random direction depends on every element of the gradient.
    const Image direction = make_patch_image(kSize, kSize, seed + 100);
    const auto logit_at = [&](double distance) {
      Matrix moved = to_doubles(images[1]);
      for (std::size_t index = 0; index < moved.size(); ++index) {
        moved[index] += distance * (direction[index] - 0.5);
      }
      return network.evaluate(moved).back()[kClass];
    };
    const double expected = (logit_at(kStep) - logit_at(-kStep)) / (2 * kStep);
    const NodeRequest request{{}, {{network.graph().nodes().size() - 1, kClass, {Graph::kInput}}}};
    for_each_instruction_set([&] {
      const auto found =
          run_graph(make_random_network(seed).graph(), images, request, get_silent_progress());
      double slope = 0;
      for (std::size_t index = 0; index < direction.size(); ++index) {
        slope += found[1].gradients[0].at(index / 3)[index % 3] * (direction[index] - 0.5);
      }
      EXPECT_NEAR(slope, expected, 1e-4 * std::abs(expected) + 1e-6);
    });
  }
}

TEST(Engine, FeaturesAreIdenticalWhateverTheBatchThreadsOrTaps) {
  const std::vector<Image> images = {make_patch_image(224, 224, 1), make_patch_image(224, 40, 2),
                                     make_patch_image(224, 9, 3)};
  for (const char* model : {"resnet18:untrained", "densenet121:untrained"}) {
    const ObserverPointer network = open_model(model, 0, get_silent_progress());
    set_thread_count(1);
    const auto alone = network->observe({&images[1], 1}, {{"logits"}}, get_silent_progress());
    set_thread_count(0);
    const auto together = network->observe(images, {{"logits", "L1", "L4"}}, get_silent_progress());
    EXPECT_TRUE(are_identical(alone[0].features[0], together[1].features[0])) << model;
    EXPECT_FALSE(are_identical(alone[0].features[0], together[2].features[0])) << model;
  }
}

TEST(Engine, FindsEachDistinctWindowOnce) {
  // A flat image has nine kinds of padded 3 × 3 window: corners, edges and the inside.
  const std::vector<Image> images(3, Image::filled({kSize, kSize, 3}, 0.5F));
  const Grid pixels = find_distinct_pixels(images).grid;
  EXPECT_EQ(pixels.row_count, 1U);
  EXPECT_EQ(find_distinct_windows(pixels, Window::square(3, 1, 1)).grid.row_count, 9U);
}

TEST(Engine, SharesThePixelsThatTwoPhotographsHaveInCommon) {
  Image photograph({kSize, kSize, 3});
  std::iota(photograph.data(), photograph.data() + photograph.size(), 0.0F);
  Image retouched = photograph.clone();
  retouched(1, 2, 0) = -1;
  ASSERT_TRUE(looks_like_photograph(photograph));
  const std::vector<Image> images = {photograph, retouched};
  EXPECT_EQ(find_distinct_pixels(images).grid.row_count, kSize * kSize + 1);
}

TEST(Engine, RejectsBadRequests) {
  const ObserverPointer network = open_model("ResNet18:untrained", 0, get_silent_progress());
  const auto observe = [&](const Image& image, const ObservationRequest& request) {
    network->observe({&image, 1}, request, get_silent_progress());
  };
  const Image white = Image::filled({224, 224, 3}, 1);
  EXPECT_INPUT_ERROR(observe(Image::filled({8, 8, 3}, 1), {{"L1"}}), "224 × 224 × 3");
  EXPECT_INPUT_ERROR(observe(Image::filled({224, 224, 3}, std::nanf("")), {{"L1"}}), "nan");
  EXPECT_INPUT_ERROR(observe(white, {{"layr3"}}), "Did you mean 'layer3'?");
  EXPECT_INPUT_ERROR(observe(white, {{}, {{1000, {"L6"}}}}), "from 0 to 999");
  EXPECT_INPUT_ERROR(open_model("vg16", 0, get_silent_progress()), "Did you mean 'vgg16'?");
}

}  // namespace
}  // namespace trompe
