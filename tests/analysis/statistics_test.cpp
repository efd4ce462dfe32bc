// The expected values are SciPy's.

#include "trompe/analysis/statistics.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "support/errors.hpp"

namespace trompe {
namespace {

const std::vector<double> kFirstSample = {2, 7, 1, 8, 2, 8, 1.5, 9};
const std::vector<double> kSecondSample = {3, 1, 4, 1, 5, 9, 2, 6};

TEST(Statistics, DescribeASample) {
  EXPECT_DOUBLE_EQ(mean(kFirstSample), 4.8125);
  EXPECT_NEAR(compute_standard_deviation(kFirstSample), 3.463457191057183, 1e-12);
  EXPECT_DOUBLE_EQ(median(kFirstSample), 4.5);
  EXPECT_DOUBLE_EQ(compute_percentile_interval(kFirstSample, 0.9).low, 1.175);
  EXPECT_DOUBLE_EQ(compute_percentile_interval(kFirstSample, 0.9).high, 8.65);
  EXPECT_NEAR(compute_t_interval(kFirstSample).low, 1.9169773271073232, 1e-9);
  EXPECT_NEAR(compute_t_interval(kFirstSample).high, 7.708022672892676, 1e-9);
}

TEST(Statistics, CorrelateWithTies) {
  const double coefficient = correlation(kFirstSample, kSecondSample);
  EXPECT_NEAR(coefficient, 0.22230249095575452, 1e-12);
  EXPECT_NEAR(compute_correlation_interval(coefficient, 8).low, -0.5719698233467543, 1e-9);
  EXPECT_NEAR(compute_correlation_interval(coefficient, 8).high, 0.8014308397253024, 1e-9);
  EXPECT_NEAR(compute_rank_correlation(kFirstSample, kSecondSample), 0.2242465426740479, 1e-12);
  EXPECT_INPUT_ERROR(correlation(kFirstSample, std::span(kSecondSample).first(3)), "equal length");
}

TEST(Statistics, AreMissingWhereTheDataDoNotDefineThem) {
  const std::vector<double> constant(kFirstSample.size(), 0.1);
  EXPECT_THAT(mean({}), testing::IsNan());
  EXPECT_THAT(median(std::vector<double>{1, NAN, 2}), testing::IsNan());
  EXPECT_THAT(compute_t_interval(std::vector<double>{1}).low, testing::IsNan());
  EXPECT_THAT(correlation(constant, kFirstSample), testing::IsNan());
  EXPECT_EQ(compute_standard_deviation(constant), 0);
}

TEST(Statistics, TestTwoSamplesExactlyOrInTheLimit) {
  const TwoSampleTest small =
      run_kolmogorov_smirnov_test(kFirstSample, std::vector<double>{0.5, 1.2, 1.7, 3, 0.1});
  EXPECT_DOUBLE_EQ(small.distance, 0.55);
  EXPECT_NEAR(small.p_value, 0.23465423465423468, 1e-12);
  EXPECT_EQ(run_kolmogorov_smirnov_test(kFirstSample, kFirstSample).p_value, 1);

  const auto evenly_spaced = [](int count, double first) {
    std::vector<double> values(count);
    for (int index = 0; index < count; ++index) {
      values[index] = 1.0 * index / count + first;
    }
    return values;
  };
  EXPECT_NEAR(
      run_kolmogorov_smirnov_test(evenly_spaced(20'000, 0), evenly_spaced(15'000, 0.0151)).p_value,
      0.03910395279761942, 1e-9);
}

}  // namespace
}  // namespace trompe
