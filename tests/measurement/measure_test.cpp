#include "trompe/measurement/measure.hpp"

#include <gtest/gtest.h>

#include "measurement/planted_observer.hpp"
#include "support/errors.hpp"
#include "trompe/analysis/gram.hpp"
#include "trompe/measurement/feature_store.hpp"
#include "trompe/measurement/figure_task.hpp"
#include "trompe/measurement/readout_estimates.hpp"
#include "trompe/measurement/scoreboard.hpp"

namespace trompe {
namespace {

/// Measures at the largest strength. The biases are in units of the human sigma.
void expect_planted_biases(const Figure& figure, const std::vector<double>& biases,
                           std::size_t training_count) {
  MeasureOptions options{.figures = {figure},
                         .models = parse_model_choices({"pixels"}),
                         .strengths = {figure.judgement->strengths.back()},
                         .has_controls = false,
                         .training_count = training_count,
                         .is_scored_stage_only = true};
  const FigureTask task = plan_figure_tasks(options, get_silent_progress()).front();
  const double sigma = *task.humans.sigma;
  options.models.clear();
  for (const double bias : biases) {
    options.models.emplace_back(std::make_shared<PlantedObserver>(
        figure, task.get_readout_plan(options), bias * sigma, 0.1 * sigma));
  }
  const Measurement measurement = measure_illusions(options, {}, get_silent_progress());
  ASSERT_EQ(measurement.estimates.size(), biases.size());
  for (const auto& [estimate, bias] : std::views::zip(measurement.estimates, biases)) {
    EXPECT_TRUE(estimate.valid) << figure.name;
    // Rounding to 8-bit greys changes a lightness difference by up to 3%.
    EXPECT_NEAR(estimate.bias / sigma, bias, 0.04 + 0.03 * std::abs(bias)) << figure.name;
  }
}

TEST(Measure, RecoversAPlantedBiasOnEveryFigure) {
  const std::vector<Figure> figures = find_measurable_figures(std::vector<std::string>{"all"});
  ASSERT_GE(figures.size(), 13);
  for (const Figure& figure : figures) {
    expect_planted_biases(figure, {2, 0, -1}, 60);
  }
}

TEST(Measure, RecoversAPlantedBiasAtAnyTrainingCount) {
  for (const std::size_t training_count : {200, 400, 800}) {
    expect_planted_biases(find_figure("2afc/ponzo"), {2}, training_count);
  }
}

EstimateSeries make_readout_series(double threshold, double transfer_gain, double bias = 1) {
  const MatchedReadout readout{.threshold = threshold,
                               .estimates = {{{bias, bias - 1, bias + 1}, transfer_gain}}};
  return to_estimate_series(readout, std::vector{1.0}, /*sigma=*/2);
}

TEST(ReadoutEstimates, StateWhyTheyAreInvalid) {
  EXPECT_TRUE(make_readout_series(6, 1).front().valid);
  EXPECT_EQ(make_readout_series(6.1, 1).front().reason, InvalidReason::kTooCoarse);
  EXPECT_EQ(make_readout_series(2, 0.4).front().reason, InvalidReason::kNoTransfer);
  EXPECT_EQ(make_readout_series(2, 1.6).front().reason, InvalidReason::kNoTransfer);
  EXPECT_EQ(subtract_transformed_series(make_readout_series(2, 1), make_readout_series(2, 0.4))
                .front()
                .reason,
            InvalidReason::kNoTransfer);
}

TEST(ReadoutEstimates, AreInterpolatedInTheLogarithmOfTheThreshold) {
  const std::vector curve = {make_readout_series(2, 1, 10), make_readout_series(8, 1, 20)};
  EXPECT_DOUBLE_EQ(interpolate_series(curve, 2, 2).front().bias, 10);
  EXPECT_DOUBLE_EQ(interpolate_series(curve, 4, 2).front().hi, 16);
  EXPECT_TRUE(interpolate_series(curve, 4, 2).front().valid);
  EXPECT_EQ(interpolate_series(curve, 9, 2).front().reason, InvalidReason::kTooCoarse);
}

TEST(Measure, NeedsASigmaForAFigureMadeAtRunTime) {
  Figure figure = find_figure("2afc/ponzo");
  figure.name = "mine";
  figure.human_data.reset();
  MeasureOptions options{.figures = {figure},
                         .models = parse_model_choices({"pixels"}),
                         .strengths = {10},
                         .training_count = 100};
  EXPECT_INPUT_ERROR(measure_illusions(options, {}, get_silent_progress()),
                     "Give responses, or a sigma");
  options.sigma = 1;
  const Scoreboard board = build_scoreboard(measure_illusions(options, {}, get_silent_progress()));
  EXPECT_EQ(board.cells.at(0).verdict, ScoreVerdict::kNoScore);
  EXPECT_EQ(board.summaries.at(0).figures, 0);
}

TEST(FeatureStore, ReturnsTheSameRowsFromMemoryAndFromItsFile) {
  constexpr std::size_t kWidth = kGramBlockColumns + 77;
  Random random(2);
  Tensor rows({5, kWidth});
  for (float& value : rows.values()) {
    value = std::max(0.0F, static_cast<float>(random.normal()));
  }
  for (const std::size_t budget : {0, 30'000, 1'000'000}) {
    FeatureStore store(2, 5, budget);
    for (std::size_t task = 0; task < 10; ++task) {
      store.put(task % 2, task / 2, rows.row(task / 2));
    }
    ASSERT_EQ(store.get_block_count(1), 2);
    for (std::size_t row = 0; row < 5; ++row) {
      Tensor blocks = Tensor::filled({2, kGramBlockColumns}, 1);
      store.read_block(0, row, 0, blocks.row(0));
      store.read_block(1, row, 1, blocks.row(1));
      for (std::size_t column = 0; column < blocks.size(); ++column) {
        ASSERT_EQ(blocks[column], column < kWidth ? rows(row, column) : 0);
      }
    }
    const std::vector<double> sums = store.sum_rows(1, std::vector{0.0, 2.0, 0.0, 0.0, -1.0});
    for (std::size_t column = 0; column < kWidth; ++column) {
      ASSERT_EQ(sums[column], 2.0 * rows(1, column) - rows(4, column));
    }
  }
}

}  // namespace
}  // namespace trompe
