#include "trompe/analysis/comparison.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "trompe/analysis/distances.hpp"
#include "trompe/analysis/matrix_comparer.hpp"
#include "trompe/core/random.hpp"

namespace trompe {
namespace {

/// Two matrices between points that share this much of their position.
std::pair<Matrix, Matrix> make_related_matrices(std::size_t count, double shared,
                                                std::uint64_t seed) {
  Random random(seed);
  Tensor first({count, 2});
  Tensor second({count, 2});
  for (std::size_t index = 0; index < first.size(); ++index) {
    first[index] = std::round(3 * random.normal());
    second[index] = std::round(shared * first[index] + 2 * random.normal());
  }
  return {square_distances(first).euclidean, square_distances(second).euclidean};
}

/// A stimulus and its own copy make a missing pair.
Matrix take_stimuli(const Matrix& matrix, const std::vector<std::size_t>& order) {
  Matrix taken({order.size(), order.size()});
  for (std::size_t row = 0; row < order.size(); ++row) {
    for (std::size_t column = 0; column < order.size(); ++column) {
      taken(row, column) = order[row] == order[column] ? NAN : matrix(order[row], order[column]);
    }
  }
  return taken;
}

TEST(Comparison, ShufflesMatchRebuiltMatrices) {
  const std::vector<std::size_t> order = {3, 0, 6, 1, 5, 2, 4};
  auto [first, second] = make_related_matrices(7, 1, 0);
  const Matrix control = make_related_matrices(7, 1, 1).first;
  for (const bool has_gap : {false, true}) {
    for (std::size_t other = 0; other < 7 && has_gap; ++other) {
      second(2, other) = second(other, 2) = NAN;
    }
    for (const Similarity measure : kAllSimilarities) {
      EXPECT_NEAR(
          MatrixComparer(first, second, control, measure).shuffled(order, reorder_pairs(order)),
          compare_matrices(take_stimuli(first, order), second, measure, control), 1e-12)
          << to_string(measure);
    }
  }
}

TEST(Comparison, BootstrapSamplesMatchRebuiltMatrices) {
  const auto [first, second] = make_related_matrices(7, 1, 2);
  const auto sampled = [&](Similarity measure, const std::vector<std::size_t>& sample) {
    std::vector<double> draws(7);
    for (const std::size_t stimulus : sample) {
      ++draws[stimulus];
    }
    EXPECT_NEAR(
        MatrixComparer(first, second, {}, measure).resampled(draws),
        compare_matrices(take_stimuli(first, sample), take_stimuli(second, sample), measure), 1e-12)
        << to_string(measure);
  };
  for (const Similarity measure : kAllSimilarities) {
    sampled(measure, {6, 0, 2, 3});
    // CKA of a rebuilt matrix is not defined with single pairs missing.
    if (measure != Similarity::kLinearCka) {
      sampled(measure, {0, 0, 2, 3, 3, 3, 6});
    }
  }
}

TEST(Comparison, TheTestKeepsItsLevelAndTheIntervalCoversTheTruth) {
  const auto [large_first, large_second] = make_related_matrices(700, 1, 3);
  for (const Similarity measure : {Similarity::kSpearman, Similarity::kLinearCka}) {
    const double truth = compare_matrices(large_first, large_second, measure);
    int false_alarms = 0;
    int covered = 0;
    for (std::uint64_t seed = 0; seed < 2000; ++seed) {
      const auto [one, unrelated] = make_related_matrices(12, 0, seed);
      false_alarms += test_comparison(one, unrelated, {measure, {}, 19, 0, seed}).p_value <= 0.05;
    }
    for (std::uint64_t seed = 100; seed < 200; ++seed) {
      const auto [other, related] = make_related_matrices(30, 1, seed);
      const Interval interval =
          test_comparison(other, related, {measure, {}, 0, 200, seed}).interval;
      covered += interval.low <= truth && truth <= interval.high;
    }
    EXPECT_NEAR(false_alarms, 100, 30) << to_string(measure);
    EXPECT_GE(covered, 88) << to_string(measure);
  }
}

TEST(Comparison, IsUndefinedForAConstantMatrixOrOneThatTheControlExplains) {
  const auto [first, second] = make_related_matrices(9, 1, 4);
  const Matrix constant = Matrix::filled({9, 9}, 0.1);
  EXPECT_TRUE(std::isnan(compare_matrices(first, constant, Similarity::kPearson)));
  EXPECT_TRUE(std::isnan(test_comparison(first, constant, {}).p_value));
  EXPECT_TRUE(std::isnan(compare_matrices(first, second, Similarity::kSpearman, first)));
  EXPECT_EQ(compare_matrices(first, second, Similarity::kSpearman, constant),
            compare_matrices(first, second, Similarity::kSpearman));
}

TEST(Comparison, EachParticipantCountsWithTheStimuliThatTheySaw) {
  const std::vector<Matrix> participants = {
      compute_absolute_differences(std::vector<double>{0, 1, 3, 7, NAN}),
      compute_absolute_differences(std::vector<double>{NAN, 2, 6, 14, 30}),
      compute_absolute_differences(std::vector<double>{1, 1, 1, 1, 1})};
  const Matrix model = compute_absolute_differences(std::vector<double>{0, 1, 3, 7, 15});
  EXPECT_NEAR(test_comparison(model, participants, {Similarity::kPearson}).value, 1, 1e-12);
  EXPECT_NEAR(compute_noise_ceiling(participants, Similarity::kPearson).low, 1, 1e-12);
  EXPECT_TRUE(std::isnan(
      compute_noise_ceiling(std::span(participants).subspan(1), Similarity::kPearson).high));
}

}  // namespace
}  // namespace trompe
