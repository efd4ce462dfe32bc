#include "trompe/analysis/distances.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <functional>

#include "support/errors.hpp"
#include "support/instruction_sets.hpp"
#include "trompe/analysis/sparse_dot_products.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/random.hpp"

namespace trompe {
namespace {

Tensor make_random_rows(Shape shape, std::uint64_t seed, double mean = 0) {
  Random random(seed);
  Tensor rows(std::move(shape));
  for (float& value : rows.values()) {
    value = static_cast<float>(random.uniform(mean - 1, mean + 1));
  }
  return rows;
}

/// Straight from the definition, in extended precision.
double compute_plain_distance(std::span<const float> first, std::span<const float> second,
                              Metric metric) {
  std::vector<long double> rows[] = {{first.begin(), first.end()}, {second.begin(), second.end()}};
  for (auto& row : rows) {
    long double sum = 0;
    long double squares = 0;
    for (const long double value : row) {
      sum += value;
    }
    for (long double& value : row) {
      value -= metric == Metric::kCorrelation ? sum / row.size() : 0;
      squares += value * value;
    }
    for (long double& value : row) {
      value /= metric == Metric::kEuclidean ? 1 : std::sqrt(squares);
    }
  }
  long double total = 0;
  for (std::size_t index = 0; index < first.size(); ++index) {
    total += (rows[0][index] - rows[1][index]) * (rows[0][index] - rows[1][index]);
  }
  return static_cast<double>(metric == Metric::kEuclidean ? std::sqrt(total) : total / 2);
}

void expect_accurate(const Distances& distances, const Tensor& rows, const Tensor& columns,
                     std::size_t step = 1) {
  for (const Metric metric : kAllMetrics) {
    ASSERT_EQ(distances[metric].shape(), (Shape{rows.extent(0), columns.extent(0)}));
    for (std::size_t cell = 0; cell < distances[metric].size(); cell += step) {
      const double expected = compute_plain_distance(rows.row(cell / columns.extent(0)),
                                                     columns.row(cell % columns.extent(0)), metric);
      ASSERT_NEAR(distances[metric][cell], expected, 1e-6 * expected)
          << to_string(metric) << " " << cell;
    }
  }
}

bool are_identical(const Distances& first, const Distances& second) {
  return std::ranges::all_of(kAllMetrics, [&](Metric metric) {
    return std::ranges::equal(first[metric].values(), second[metric].values());
  });
}

/// Rows that differ from the first by a bit, by scale, by offset, by nothing and by everything.
Tensor make_hard_rows(std::size_t width, double mean) {
  Tensor rows = make_random_rows({7, width}, 1, mean);
  for (std::size_t index = 0; index < width; ++index) {
    rows(1, index) = rows(2, index) = rows(0, index);
    rows(3, index) = rows(0, index) * 1.7F;
    rows(4, index) = rows(0, index) + 0.3F;
    rows(5, index) = rows(0, index) + 1e-3F * rows(6, index);
  }
  rows(2, width / 2) = std::nextafter(rows(2, width / 2), 1e9F);
  return rows;
}

TEST(Distances, HoldBetweenNearlyEqualRowsOnEveryInstructionSet) {
  for_each_instruction_set([] {
    for (const double mean : {0.0, 1000.0}) {
      const Tensor rows = make_hard_rows(4613, mean);
      expect_accurate(square_distances(rows), rows, rows);
      expect_accurate(cross_distances(rows, rows), rows, rows);
    }
  });
}

TEST(Distances, CoverEveryBlockOfLargeMatrices) {
  for_each_instruction_set([] {
    const Tensor rows = make_random_rows({531, 9}, 2);
    const Tensor columns = make_random_rows({397, 9}, 3);
    expect_accurate(square_distances(rows), rows, rows, 61);
    expect_accurate(cross_distances(rows, columns), rows, columns, 61);
  });
}

TEST(Distances, ObeyTheAxiomsForAnyShape) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const std::size_t count = 1 + random.below(14);
    const Tensor rows = make_random_rows({count, 3 + random.below(1100)}, seed);
    const Distances distances = square_distances(rows);
    expect_accurate(distances, rows, rows, 7);
    const Matrix& matrix = distances.euclidean;
    for (std::size_t first = 0; first < count; ++first) {
      for (std::size_t second = 0; second < count; ++second) {
        EXPECT_EQ(matrix(first, second), matrix(second, first));
        EXPECT_EQ(matrix(first, second) == 0, first == second);
        EXPECT_LE(matrix(first, second), matrix(first, 0) + matrix(0, second));
      }
    }
  }
}

TEST(Distances, DoNotDependOnTheNumberOfThreads) {
  const Tensor rows = make_hard_rows(70000, 0);
  set_thread_count(1);
  const Distances alone = square_distances(rows);
  set_thread_count(0);
  EXPECT_TRUE(are_identical(alone, square_distances(rows)));
}

TEST(Distances, AreUndefinedOnlyWhereTheyMustBe) {
  Tensor rows = make_random_rows({5, 1001}, 4);
  std::ranges::fill(rows.row(1), 0);
  std::ranges::fill(rows.row(2), 0.1F);
  rows(3, 7) = NAN;
  const Distances distances = square_distances(rows);
  EXPECT_GT(distances.euclidean(0, 1), 0);
  EXPECT_TRUE(std::isnan(distances.cosine(0, 1)));
  EXPECT_GT(distances.cosine(0, 2), 0);
  EXPECT_TRUE(std::isnan(distances.correlation(0, 2)));
  EXPECT_TRUE(std::isnan(distances.euclidean(0, 3)));
  EXPECT_GT(distances.correlation(0, 4), 0);
  EXPECT_EQ(distances.rows[2].centred_length, 0);
  EXPECT_FALSE(std::isfinite(distances.rows[3].length));
}

TEST(Distances, OverFeatureMapsMatchThoseOverTheirNumbers) {
  Tensor vectors = make_random_rows({6, 21}, 5);
  // Two vectors that differ only in their last channel must not be merged.
  std::ranges::copy(vectors.row(0), vectors.row(1).begin());
  vectors(1, 20) += 1e-3F;
  Random random(6);
  std::vector<FeatureMap> shared;
  std::vector<FeatureMap> separate;
  Tensor expanded({4, 21, 15, 17});
  for (std::size_t image = 0; image < 4; ++image) {
    Array<std::uint32_t> rows({15, 17});
    for (std::size_t position = 0; position < rows.size(); ++position) {
      rows[position] = 1 + (image < 2 ? position % 3 : random.below(image == 2 ? 2 : 5));
    }
    rows[0] = 1;
    rows[3] = image == 1 ? 0 : 1;
    shared.emplace_back(vectors, rows).copy_channels_first(expanded.row(image));
    separate.push_back(FeatureMap::from_channels_first(expanded.slice(image)));
  }
  EXPECT_LT(make_feature_rows(shared).width, expanded.row(0).size() / 4);
  expect_accurate(square_distances(shared), expanded, expanded);
  expect_accurate(cross_distances(shared, separate), expanded, expanded);
  EXPECT_TRUE(are_identical(square_distances(shared), square_distances(separate)));
}

TEST(Distances, NameWhatCannotBeCompared) {
  EXPECT_INPUT_ERROR(cross_distances(make_random_rows({2, 3}, 0), make_random_rows({2, 4}, 0)),
                     "3 and of 4");
  EXPECT_INPUT_ERROR(square_distances(Tensor({0, 3})), "no features");
  EXPECT_INPUT_ERROR(find_metric("euclidian"), "Did you mean 'euclidean'");
}

TEST(Distances, SkippingZerosIsAccurateAndIndependentOfThreads) {
  const auto draw_sparse_rows = [](std::size_t count, std::uint64_t seed) {
    Tensor rows = make_random_rows({count, 1115}, seed, -0.3);
    for (float& value : rows.values()) {
      value = std::max(value, 0.0F);
    }
    return rows;
  };
  Tensor rows = draw_sparse_rows(301, 1);
  std::ranges::copy(rows.row(0), rows.row(300).begin());
  const Tensor columns = draw_sparse_rows(259, 2);
  ASSERT_TRUE(is_sparse_product_faster(make_feature_rows(rows), 301, 0));
  for_each_instruction_set([&] {
    const Distances square = square_distances(rows);
    expect_accurate(square, rows, rows, 347);
    EXPECT_EQ(square.euclidean(0, 300), 0);
    expect_accurate(cross_distances(rows, columns), rows, columns, 347);
    set_thread_count(1);
    EXPECT_TRUE(are_identical(square, square_distances(rows)));
    set_thread_count(0);
  });
}

/// Non-negative, with 15% of the values above zero, so that rows are far apart.
Tensor draw_distant_rows(std::uint64_t seed) {
  Tensor rows = make_random_rows({290, 603}, seed, -0.7);
  for (float& value : rows.values()) {
    value = std::max(value, 0.0F);
  }
  return rows;
}

TEST(Distances, FloatProductsStayWithinTheirBound) {
  const FeatureRows rows = make_feature_rows(draw_distant_rows(1));
  for_each_instruction_set([&] {
    const auto [actual, expected] =
        std::array{compute_sparse_dot_products(rows, rows.count, 0, ProductPrecision::kFloat,
                                               get_silent_progress()),
                   compute_sparse_dot_products(rows, rows.count, 0, ProductPrecision::kDouble,
                                               get_silent_progress())};
    ASSERT_LT(actual.relative_error_bound, 3e-6);
    for (std::size_t column = 1; column < rows.count; ++column) {
      ASSERT_NEAR(actual.products(0, column), expected.products(0, column),
                  actual.relative_error_bound * expected.products(0, column));
    }
  });
}

// Row 1 is not among the rows of the trial, so each change is found only by the full attempt.
TEST(Distances, AreAccurateWhereFloatProductsWouldNotBe) {
  const std::vector<std::function<float(float, float)>> changes = {
      [](float first, float second) { return first + 1e-5F * second; },
      [](float, float second) { return 1e-43F * second; },
      [](float, float second) { return 3e38F * second; },
      [](float first, float second) { return 1e4F * (first - second); }};
  for (const auto& change : changes) {
    Tensor rows = draw_distant_rows(2);
    std::ranges::transform(rows.row(0), rows.row(1), rows.row(1).begin(), change);
    const Distances distances = square_distances(rows);
    for (const Metric metric : kAllMetrics) {
      for (std::size_t column = 0; column < rows.extent(0); column += 4) {
        const double expected = compute_plain_distance(rows.row(1), rows.row(column), metric);
        ASSERT_NEAR(distances[metric](1, column), expected, 1e-6 * expected);
      }
    }
  }
}

}  // namespace
}  // namespace trompe
