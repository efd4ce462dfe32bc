#include "trompe/bistable/comparison.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "support/errors.hpp"
#include "trompe/bistable/oscillator.hpp"
#include "trompe/core/random.hpp"

namespace trompe {
namespace {

const Assignments kCoarseWell = {{"cells", 573.0}, {"cell-size", 0.007}};

MeasuredOscillator measure_coarse_well(double barrier, const Assignments& measurement) {
  Assignments well = kCoarseWell;
  well.push_back({"barrier", barrier});
  return measure_oscillator(well, measurement, 0, get_silent_progress());
}

TEST(Measurement, FindsAFreePacketOnEachSideInTurn) {
  const MeasuredOscillator measured =
      measure_coarse_well(0, {{"blocks", 1.0}, {"measurements", 12.0}});
  EXPECT_EQ(measured.percepts.blocks[0].phases.size(), 12U);
  EXPECT_EQ(measured.percepts.mixed_share, 0);
  EXPECT_NEAR(measured.energy_gain, 0, 0.01);
}

TEST(Measurement, NeverFindsThePacketBeyondAWall) {
  const MeasuredOscillator measured =
      measure_coarse_well(20'000, {{"blocks", 1.0}, {"measurements", 6.0}});
  EXPECT_EQ(measured.percepts.blocks[0].phases.size(), 1U);
  EXPECT_EQ(judge_model(measured.percepts, load_published_dwell_times()).shape_differs,
            std::nullopt);
}

// After the collapse, the packet meets the barrier alone and crosses as often as it did at first.
// Without the collapse, its two parts would interfere.
TEST(Measurement, SwitchesAsOftenAsThePacketTunnels) {
  constexpr double kBlocks = 600;
  const MeasuredOscillator measured =
      measure_coarse_well(400, {{"blocks", kBlocks}, {"measurements", 2.0}});
  double switches = 0;
  for (const PerceptBlock& block : measured.percepts.blocks) {
    switches += block.phases.size() - 1;
  }
  EXPECT_NEAR(switches / kBlocks, 1 - 0.81, 0.05);
}

TEST(Comparison, ACoinHasTheHumanCvButNotTheShapeOrMemory) {
  const JudgedModel coin = judge_model(flip_coin(40'000, 0), load_published_dwell_times());
  EXPECT_NEAR(coin.statistics.mean, 2, 0.03);
  EXPECT_NEAR(coin.statistics.cv, std::sqrt(0.5), 0.02);
  EXPECT_EQ(coin.shape_differs, true);
  EXPECT_EQ(coin.lag1_differs, true);
}

TEST(Comparison, AModelThatIsLikeHumansPasses) {
  const auto drifting_dwell_times = [](std::uint64_t seed) {
    Random random(seed);
    PerceptBlock block = {"drifting"};
    double state = 0;
    while (block.phases.size() < 2000) {
      state = 0.3 * state + random.normal();
      block.phases.push_back({std::exp(state / 2)});
    }
    return std::vector<PerceptBlock>{block};
  };
  const JudgedModel model =
      judge_model({.blocks = drifting_dwell_times(1)},
                  analyse_reported_dwell_times(drifting_dwell_times(2), "reports"));
  EXPECT_EQ(model.shape_differs, false);
  EXPECT_EQ(model.lag1_differs, false);
}

TEST(Comparison, NeedsEnoughReports) {
  const std::vector<PerceptBlock> blocks = {{"a", {{1}, {2}, {3}}}};
  EXPECT_INPUT_ERROR(analyse_reported_dwell_times(blocks, "few.csv"), "few.csv has 2 complete");
}

TEST(Rivalry, ReachesTheMeanAndCvOnFreshNoise) {
  for (const double cv : {0.3, 0.7}) {
    const FittedRivalry fit = fit_rivalry(4.5, cv, 0, get_silent_progress());
    const DwellStatistics dwell = analyse_dwell_times(fit.percepts.blocks).observers[0];
    EXPECT_TRUE(fit.has_reached_cv && fit.percepts.is_fitted);
    EXPECT_NEAR(dwell.mean, 4.5, 0.3);
    EXPECT_NEAR(dwell.cv, cv, 0.06);
  }
  EXPECT_FALSE(fit_rivalry(1, 3, 0, get_silent_progress()).has_reached_cv);
}

TEST(Bistable, LongWorkCanBeInterrupted) {
  struct : Progress {
    bool is_cancelled() override { return ++checks > 2; }
    std::atomic<int> checks = 0;
  } network, oscillator;
  EXPECT_THROW(run_necker_networks({.parameters = {{"epochs", 1e7}}}, network), Cancelled);
  EXPECT_THROW(run_oscillator({{"steps", 1e11}}, oscillator), Cancelled);
}

}  // namespace
}  // namespace trompe
