#include "trompe/analysis/distances.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "trompe/analysis/close_pairs.hpp"
#include "trompe/analysis/dot_products.hpp"
#include "trompe/analysis/matrix_blocks.hpp"
#include "trompe/analysis/sparse_dot_products.hpp"
#include "trompe/core/enum_names.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/rounding.hpp"

namespace trompe {
namespace {

constexpr double kPromisedAccuracy = 1e-6;
constexpr std::size_t kBandRows = 64;

/// Distances from dot products, which are fast; and from differences wherever the worst that
/// rounding could have done to a dot product would break the promise.
class DistanceBuilder {
 public:
  DistanceBuilder(const FeatureRows& features, const DistanceRequest& request, DotProducts dots,
                  Progress& progress)
      : features_(features),
        progress_(progress),
        first_column_(request.first_column.value_or(0)),
        row_count_(request.first_column.value_or(features.count)),
        dots_(std::move(dots)),
        // Three sums enter a distance, and two more through the means.
        doubt_(6 * dots_.error_bound / kPromisedAccuracy),
        product_doubt_(dots_.relative_error_bound / kPromisedAccuracy) {
    bool has_reused_products = false;
    for (const Metric metric : kAllMetrics) {
      if (request.only.value_or(metric) == metric) {
        matrices_[static_cast<int>(metric)] = std::exchange(has_reused_products, true)
                                                  ? Matrix(dots_.products.shape())
                                                  : dots_.products;
      }
    }
    summarise_rows();
    std::vector<std::vector<RowPair>> bands(divide_rounding_up(row_count_, kBandRows));
    parallel_for(bands.size(),
                 [&](std::size_t band) { bands[band] = fill_band(band * kBandRows); });
    doubtful_pairs_.assign_range(bands | std::views::join);
  }

  /// Whether recomputing the doubtful pairs costs less than all products in double precision would.
  bool has_few_doubtful_pairs() const {
    constexpr std::size_t kCellsPerDoubtfulPair = 100;
    return doubtful_pairs_.size() * kCellsPerDoubtfulPair < dots_.products.size();
  }

  Distances build() {
    refine(doubtful_pairs_);
    for (Matrix& matrix : matrices_) {
      if (first_column_ == 0 && !matrix.empty()) {
        mirror_triangle(matrix, Triangle::kUpper);
      }
    }
    return {matrices_[0],
            matrices_[1],
            matrices_[2],
            {summaries_.begin(), summaries_.begin() + row_count_},
            {summaries_.begin() + first_column_, summaries_.end()}};
  }

 private:
  /// What each pair needs of a row, so that it takes no division.
  struct RowTerms {
    double squares;
    double inverse_length;
    double inverse_centred_length;
    /// How much taking off the mean magnifies rounding errors.
    double magnification;
  };

  void summarise_rows() {
    for (std::size_t row = 0; row < features_.count; ++row) {
      const double squares = dots_.moments(row, 1);
      const double mean = dots_.moments(row, 0) / features_.represented_width();
      const double centred_squares = std::max(0.0, squares - mean * dots_.moments(row, 0));
      summaries_.push_back({mean, std::sqrt(squares), std::sqrt(centred_squares)});
      terms_.push_back({squares, 1 / std::sqrt(squares), 1 / std::sqrt(centred_squares),
                        squares / centred_squares});
    }
  }

  /// Of a square matrix, only the upper triangle is stored until the end.
  void store(RowPair pair, std::span<const double> distances) {
    for (std::size_t metric = 0; metric < distances.size(); ++metric) {
      if (Matrix& matrix = matrices_[metric]; !matrix.empty()) {
        matrix(pair.first, pair.second - first_column_) = distances[metric];
      }
    }
  }

  /// Estimates one row, and appends the pairs that are not sure to keep the promise.
  void fill_row(std::size_t row, std::vector<RowPair>& doubtful) {
    std::array<double*, std::size(kAllMetrics)> cells{};
    for (std::size_t metric = 0; metric < cells.size(); ++metric) {
      cells[metric] = matrices_[metric].empty() ? nullptr : &matrices_[metric](row, 0);
    }
    const auto [euclideans, cosines, correlations] = cells;
    const double* products = &dots_.products(row, 0);
    const RowTerms first = terms_[row];
    const double sum = dots_.moments(row, 0);
    for (std::size_t column = std::max(row, first_column_); column < features_.count; ++column) {
      const RowTerms& second = terms_[column];
      const double squares = first.squares + second.squares;
      if (!std::isfinite(squares) || column == row) {
        const double plain = std::isfinite(squares) ? 0 : NAN;
        store({row, column}, std::array{plain, plain, plain});
        continue;
      }
      const std::size_t cell = column - first_column_;
      const double product = products[cell];
      const double slack = product_doubt_ * product;
      const double squared = squares - 2 * product;
      bool is_sure = squared > doubt_ * squares + slack;
      if (euclideans != nullptr) {
        euclideans[cell] = std::sqrt(squared);
      }
      if (cosines != nullptr) {
        const double scale = first.inverse_length * second.inverse_length;
        cosines[cell] = 1 - product * scale;
        is_sure = is_sure && cosines[cell] > doubt_ + slack * scale;
      }
      if (correlations != nullptr) {
        const double scale = first.inverse_centred_length * second.inverse_centred_length;
        const double magnification = first.magnification + second.magnification;
        correlations[cell] = 1 - (product - sum * summaries_[column].mean) * scale;
        is_sure = is_sure && correlations[cell] > doubt_ * magnification + slack * scale;
      }
      if (!is_sure) {
        doubtful.push_back({row, column});
      }
    }
  }

  std::vector<RowPair> fill_band(std::size_t first_row) {
    std::vector<RowPair> doubtful;
    for (std::size_t row = first_row; row < std::min(row_count_, first_row + kBandRows); ++row) {
      fill_row(row, doubtful);
    }
    // Pairs with neighbouring columns are recomputed together, so that they share their rows.
    std::ranges::stable_sort(doubtful, {}, [](RowPair pair) { return pair.second / kBandRows; });
    return doubtful;
  }

  void refine(std::span<const RowPair> pairs) {
    std::vector<bool> is_paired(features_.count);
    for (const auto& [first, second] : pairs) {
      is_paired[first] = is_paired[second] = true;
    }
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < features_.count; ++row) {
      if (is_paired[row] || terms_[row].magnification * doubt_ > 1) {
        rows.push_back(row);
      }
    }
    refine_summaries(features_, rows, summaries_, progress_);
    const Matrix distances =
        compute_distances_from_differences(features_, pairs, summaries_, progress_);
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      store(pairs[index], distances.row(index));
    }
  }

  const FeatureRows& features_;
  Progress& progress_;
  std::size_t first_column_;
  std::size_t row_count_;
  DotProducts dots_;
  /// A distance below this fraction of its rows' own size is in doubt.
  double doubt_;
  /// So is one below this multiple of their product.
  double product_doubt_;
  std::vector<RowPair> doubtful_pairs_;
  std::vector<RowSummary> summaries_;
  std::vector<RowTerms> terms_;
  std::array<Matrix, std::size(kAllMetrics)> matrices_;
};

/// Float32 products suffice between sparse, non-negative rows that are far apart, such as a deep
/// layer's for unrelated images. Absent unless their error bound proves it for nearly all pairs.
std::optional<Distances> try_float_products(const FeatureRows& features,
                                            const DistanceRequest& request, Progress& progress) {
  const auto build = [&](const FeatureRows& rows, const DistanceRequest& scope,
                         Progress& reporter) -> std::optional<Distances> {
    DotProducts dots = compute_sparse_dot_products(rows, scope.first_column.value_or(rows.count),
                                                   scope.first_column.value_or(0),
                                                   ProductPrecision::kFloat, reporter);
    if (std::isinf(dots.relative_error_bound)) {
      return std::nullopt;
    }
    DistanceBuilder builder(rows, scope, std::move(dots), reporter);
    return builder.has_few_doubtful_pairs() ? std::optional(builder.build()) : std::nullopt;
  };
  // A trial on a few rows spares most of the attempts that would fail.
  constexpr std::size_t kTrialRowCount = 16;
  FeatureRows trial = features;
  trial.count = kTrialRowCount;
  trial.locate = nullptr;
  trial.load = [&](std::size_t row, std::size_t first, std::span<double> destination) {
    features.load(row * features.count / kTrialRowCount, first, destination);
  };
  if (!build(trial, {.only = request.only}, get_silent_progress())) {
    return std::nullopt;
  }
  return build(features, request, progress);
}

}  // namespace

Metric find_metric(std::string_view name) {
  return parse_enum<Metric>("metric", name);
}

const Matrix& Distances::operator[](Metric metric) const {
  const Matrix* matrices[] = {&euclidean, &cosine, &correlation};
  return *matrices[static_cast<int>(metric)];
}

Distances compute_distances(const FeatureRows& features, const DistanceRequest& request,
                            Progress& progress) {
  const std::size_t rows = request.first_column.value_or(features.count);
  if (rows == 0 || features.count <= request.first_column.value_or(0) || features.width == 0) {
    throw InputError(
        "There are no features to take distances between. Give at least one row on each side, of "
        "one feature or more.");
  }
  const std::size_t first_column = request.first_column.value_or(0);
  const bool is_sparse = is_sparse_product_faster(features, rows, first_column);
  if (is_sparse) {
    if (auto distances = try_float_products(features, request, progress)) {
      return std::move(*distances);
    }
  }
  DotProducts dots = is_sparse ? compute_sparse_dot_products(features, rows, first_column,
                                                             ProductPrecision::kDouble, progress)
                               : compute_dot_products(features, rows, first_column, progress);
  return DistanceBuilder(features, request, std::move(dots), progress).build();
}

Distances square_distances(const Tensor& rows, Progress& progress) {
  return compute_distances(make_feature_rows(rows), {}, progress);
}

Distances cross_distances(const Tensor& rows, const Tensor& columns, Progress& progress) {
  const FeatureRows first = make_feature_rows(rows);
  return compute_distances(stack_rows(first, make_feature_rows(columns)), {first.count}, progress);
}

Distances square_distances(std::span<const FeatureMap> rows, Progress& progress) {
  return compute_distances(make_feature_rows(rows), {}, progress);
}

Distances cross_distances(std::span<const FeatureMap> rows, std::span<const FeatureMap> columns,
                          Progress& progress) {
  std::vector<FeatureMap> all(rows.begin(), rows.end());
  all.insert(all.end(), columns.begin(), columns.end());
  return compute_distances(make_feature_rows(all), {rows.size()}, progress);
}

}  // namespace trompe
