#include <gmock/gmock.h>

#include <cmath>

#include "replication/planted_results.hpp"
#include "support/bar_figure.hpp"
#include "support/errors.hpp"
#include "trompe/replication/sets/figure_set.hpp"

namespace trompe {
namespace {

Tensor sum_ink(const Image& image) {
  double ink = 0;
  for (const float value : image.values()) {
    ink += 1 - value;
  }
  return Tensor::filled({1, 1, 1}, ink);
}

LayerAnalysis analyse_bars(const FakeObserver::Features& features) {
  const StudySet set = make_figure_set(make_bar_figure(), {}, {});
  return ObservedSet(std::make_shared<FakeObserver>(features, 64), set).results[0].analyses[0];
}

TEST(Diagonals, HaveTheDistancesOfThePlantedFeature) {
  const LayerAnalysis layer = analyse_bars(sum_ink);
  // 2 px more of a bar 8 px high, in three channels; the stimuli lie 10, 10 and 20 px apart.
  EXPECT_NEAR(layer.find_diagonal(MatrixKind::kPerceived)->distance, 2 * 8 * 3, 1e-3);
  EXPECT_NEAR(layer.find_diagonal(MatrixKind::kPerceived)->relative, 2 / (40.0 / 3), 1e-5);
  EXPECT_EQ(layer.find_diagonal(MatrixKind::kReversed)->minima, 1);
}

TEST(Diagonals, AreNotDarkForConstantFeatures) {
  const LayerAnalysis layer =
      analyse_bars([](const Image&) { return Tensor::filled({1, 1, 1}, 1); });
  EXPECT_EQ(layer.find_diagonal(MatrixKind::kPerceived)->minima, 0);
}

TEST(SetDistances, RejectFeaturesThatAreNotFinite) {
  EXPECT_INPUT_ERROR(analyse_bars([](const Image&) { return Tensor::filled({1, 1, 1}, NAN); }),
                     "not finite");
}

TEST(SetDistances, RunEachImageOnceUnlessOverTheMemoryBudget) {
  std::vector<ParameterValue> lengths;
  while (lengths.size() < 2 * get_preferred_image_count() / 3 + 2) {
    lengths.emplace_back(10 + 0.13 * lengths.size());
  }
  const StudySet set = make_figure_set(make_bar_figure(), {{"length", lengths}}, {});
  const FakeObserver observer;
  SetPass pass{.request = {.layers = {"only"}}};
  const auto at_once = compute_set_distances(set, observer, pass, "", get_silent_progress());
  EXPECT_EQ(observer.images_seen.exchange(0), set.images.size());
  pass.memory_budget = 1;
  const auto in_sweeps = compute_set_distances(set, observer, pass, "", get_silent_progress());
  EXPECT_GT(observer.images_seen, set.images.size());
  for (std::size_t matrix = 0; matrix < at_once.size(); ++matrix) {
    EXPECT_THAT(std::vector(in_sweeps[matrix].values().begin(), in_sweeps[matrix].values().end()),
                testing::Pointwise(testing::FloatNear(1e-5), at_once[matrix].values()));
  }
}

TEST(FigureSet, APartnerWithNoSettingIsTheStimulusItself) {
  EXPECT_EQ(make_figure_set(find_figure("zollner"), {}, {}).images.size(), 54 + 2 * 18);
}

TEST(GridCurve, RawPixelsTurnOnlyAgainstAReferenceOfAnotherRadius) {
  const StudySet set =
      make_figure_set(find_figure("hermann-grid"), {{"bars", {"grey"}}, {"count", {2.0}}}, {});
  const ObservedSet observed(std::make_shared<FakeObserver>(std::identity(), 96), set);
  const LayerAnalysis& layer = observed.results[0].analyses[0];
  EXPECT_GT(layer.count_turns("grey", GridReference::kPaper).count, 0);
  EXPECT_EQ(layer.count_turns("grey", GridReference::kOwnRadius).count, 0);
  // Pixels are linear in the shade, so each distance is a fixed fraction of the darkest one's.
  EXPECT_NEAR(layer.grid_curves[14].own_relative / layer.grid_curves[24].own_relative, 127.0 / 255,
              1e-4);
}

TEST(GridCurve, TurnsDownFromFivePerCent) {
  EXPECT_FALSE(does_curve_turn_down(std::vector{0.0, 0.0, 100.0, 95.1, 120.0}));
  EXPECT_TRUE(does_curve_turn_down(std::vector{0.0, 100.0, 98.0, 95.0, 120.0}));
}

}  // namespace
}  // namespace trompe
