#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/instruction_sets.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/random.hpp"
#include "trompe/nn/engine.hpp"

namespace trompe {
namespace {

constexpr std::size_t kHybridInputSize = 18;

// Every operation of ConvNeXt and the transformers, at widths that are no multiple of a vector.
Graph build_hybrid_graph() {
  Graph graph(kHybridInputSize, {{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}}, untrained_weights(3));
  NodeId node = graph.convolution(Graph::kInput, "stem", 38, Window::square(4, 4));
  node = graph.convolution(node, "depthwise", 38, Window::square(7, 1, 3), 38);
  node = graph.embed_tokens(node, {.register_tokens = 2});
  node = graph.add(node, graph.self_attention(graph.layer_norm(node, "norm", 1e-6), "attn", 2));
  node = graph.mlp(node, "exact", 21, GeluKind::kExact);
  node = graph.add(node, graph.gelu(node, "added", GeluKind::kExact));
  node = graph.layer_scale(graph.mlp(node, "quick", 70, GeluKind::kQuick), "gamma");
  node = graph.add(graph.class_token(node), graph.latent_attention(node, "pool", 2));
  graph.name(graph.linear(node, "head", 1), "logits");
  return graph;
}

Image draw_noise_image(std::uint64_t seed) {
  Random random(seed);
  Image image({kHybridInputSize, kHybridInputSize, 3});
  std::ranges::generate(image.values(), [&] { return static_cast<float>(random.uniform()); });
  return image;
}

float compute_logit(const Graph& graph, const Image& image) {
  const NodeRequest request = {{graph.modules().at("logits")}};
  return run_graph(graph, {&image, 1}, request, get_silent_progress())[0].features[0].at(0)[0];
}

TEST(Transformer, GradientMatchesFiniteDifferencesOnEachInstructionSet) {
  const Image image = draw_noise_image(1);
  const float expected_logit = compute_logit(build_hybrid_graph(), image);
  for_each_instruction_set([&] {
    const Graph graph = build_hybrid_graph();
    EXPECT_NEAR(compute_logit(graph, image), expected_logit, 1e-4);
    const NodeRequest request = {{}, {{graph.modules().at("logits"), 0, {Graph::kInput}}}};
    const FeatureMap gradient =
        run_graph(graph, {&image, 1}, request, get_silent_progress())[0].gradients[0];

    constexpr float kStep = 1e-3F;
    const Image direction = draw_noise_image(2);
    Image ahead = image.clone();
    Image behind = image.clone();
    double slope = 0;
    for (std::size_t index = 0; index < image.size(); ++index) {
      const float component = direction[index] - 0.5F;
      ahead[index] += kStep * component;
      behind[index] -= kStep * component;
      // The gradient is with respect to the normalised input, which is twice as steep.
      slope += 2 * gradient.at(index / 3)[index % 3] * component;
    }
    const double expected =
        (compute_logit(graph, ahead) - compute_logit(graph, behind)) / (2 * kStep);
    ASSERT_GT(std::abs(expected), 0.1);
    EXPECT_NEAR(slope, expected, 1e-2 * std::abs(expected));
  });
}

TEST(Transformer, ResultsAreIdenticalWhateverTheBatchOrThreads) {
  const Graph graph = build_hybrid_graph();
  const std::vector<NodeId> nodes = {graph.modules().at("depthwise"), graph.modules().at("attn")};
  const NodeId logits = graph.modules().at("logits");
  const NodeRequest request = {{nodes[0], nodes[1], logits}, {{logits, 0, nodes}}};
  const std::vector<Image> images = {Image::filled({kHybridInputSize, kHybridInputSize, 3}, 1),
                                     draw_noise_image(1), draw_noise_image(2)};
  const std::vector<Observation> together =
      run_graph(graph, images, request, get_silent_progress());
  set_thread_count(1);
  for (std::size_t index = 0; index < images.size(); ++index) {
    const Observation alone =
        run_graph(graph, {&images[index], 1}, request, get_silent_progress())[0];
    for (const auto maps : {&Observation::features, &Observation::gradients}) {
      for (std::size_t layer = 0; layer < (alone.*maps).size(); ++layer) {
        EXPECT_TRUE(std::ranges::equal((alone.*maps)[layer].channels_first().values(),
                                       (together[index].*maps)[layer].channels_first().values()));
      }
    }
  }
  set_thread_count(0);
}

}  // namespace
}  // namespace trompe
