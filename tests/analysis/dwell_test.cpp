// The expected values are SciPy's.

#include "trompe/analysis/dwell.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace trompe {
namespace {

const std::vector<PerceptBlock> kViewings = {
    {"a", {{1}, {0.5, true}, {3}, {0}, {2}, {100}}},
    {"b", {{10}, {40}, {20}, {15}, {15, true}}},
    {"a", {{5}, {4}, {9.5}}},
};

TEST(Dwell, UsesCompleteClearPhasesAndPairsThemWithinBlocks) {
  const DwellStatistics first = analyse_dwell_times(kViewings).observers[0];
  EXPECT_EQ(first.n, 5U);
  EXPECT_DOUBLE_EQ(first.mean, 3);
  EXPECT_NEAR(first.gamma_shape, 3.701643810008814, 1e-9);
  EXPECT_NEAR(first.gamma_scale, 0.8104507494449761, 1e-9);
  EXPECT_DOUBLE_EQ(first.lag1, 0.5);
  EXPECT_DOUBLE_EQ(first.mixed_share, 0.5 / 125);
}

TEST(Dwell, PoolsObserversAfterDividingByTheirMeans) {
  const DwellAnalysis analysis = analyse_dwell_times(kViewings);
  EXPECT_DOUBLE_EQ(analysis.pooled.mean, 1);
  EXPECT_NEAR(analysis.pooled.cv, 0.5314955360168548, 1e-12);
  EXPECT_NEAR(analysis.pooled.gamma_shape, 3.8001498141767978, 1e-9);
  EXPECT_NEAR(compute_distance_from_gamma(analysis.relative_durations, 2.5), 0.12903541911018435,
              1e-12);
  EXPECT_NEAR(compute_unit_gamma_density(2.5, 0.7), 0.7565637673598574, 1e-12);
  EXPECT_EQ(make_dwell_rows(analysis).size(), 3U);
}

TEST(Dwell, LeavesUndefinedFitsMissingAndRejectsNegativeTime) {
  const std::vector<PerceptBlock> regular = {{"a", {{0.1}, {0.1}, {0.1}, {7}}}, {"b", {{1}}}};
  const DwellAnalysis analysis = analyse_dwell_times(regular);
  EXPECT_THAT(analysis.pooled.gamma_shape, testing::IsNan());
  EXPECT_THAT(analysis.observers[1].mean, testing::IsNan());
  const std::vector<PerceptBlock> backwards = {{"c", {{1}, {-2}}}};
  EXPECT_INPUT_ERROR(analyse_dwell_times(backwards), "'c' has a percept that lasts -2");
}

}  // namespace
}  // namespace trompe
