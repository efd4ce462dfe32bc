#include "trompe/analysis/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "trompe/analysis/matrix_comparer.hpp"
#include "trompe/core/indices.hpp"
#include "trompe/core/names.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/random.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/core/validation.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMaxResamples = 10'000'000;

std::vector<double> remove_nans(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

template <typename Score>
double mean_score(std::span<const MatrixComparer> comparers, const Score& score) {
  return mean(remove_nans(transform_to_vector(comparers, score)));
}

/// Those results of `count` seeded draws that are defined.
template <typename Draw>
std::vector<double> repeat_draws(std::size_t count, std::uint64_t seed, const char* purpose,
                                 Progress& progress, const Draw& draw) {
  std::vector<double> results(count);
  Task task(progress, purpose, count);
  parallel_for(count, [&](std::size_t index) {
    Random random(seed, purpose, index);
    results[index] = draw(random);
    task.advance();
  });
  return remove_nans(std::move(results));
}

Comparison run_tests(std::span<const MatrixComparer> comparers, std::size_t stimulus_count,
                     const ComparisonOptions& options, Progress& progress) {
  // A shuffle that only rounding tells from the true order does as well as it.
  constexpr double kTieTolerance = 1e-12;
  require_in_range("permutations", options.permutations, 0, kMaxResamples);
  require_in_range("bootstraps", options.bootstraps, 0, kMaxResamples);
  Comparison result = {mean_score(comparers, &MatrixComparer::observed), {NAN, NAN}, NAN};
  for (const MatrixComparer& comparer : comparers) {
    result.pair_count = std::max(result.pair_count, comparer.pair_count());
  }
  if (std::isnan(result.value)) {
    return result;
  }

  const auto shuffles = repeat_draws(
      options.permutations, options.seed, "Shuffling stimuli", progress, [&](Random& random) {
        std::vector<std::size_t> order = make_first_indices(stimulus_count);
        random.shuffle(order);
        const std::vector<std::uint32_t> sources = reorder_pairs(order);
        return mean_score(
            comparers, [&](const MatrixComparer& each) { return each.shuffled(order, sources); });
      });
  if (!shuffles.empty()) {
    const auto as_good = std::ranges::count_if(
        shuffles, [&](double value) { return value >= result.value - kTieTolerance; });
    result.p_value = static_cast<double>(as_good + 1) / static_cast<double>(shuffles.size() + 1);
  }

  const auto samples = repeat_draws(
      options.bootstraps, options.seed, "Resampling stimuli", progress, [&](Random& random) {
        std::vector<double> draws(stimulus_count);
        for (std::size_t draw = 0; draw < stimulus_count; ++draw) {
          ++draws[random.below(stimulus_count)];
        }
        return mean_score(comparers,
                          [&](const MatrixComparer& each) { return each.resampled(draws); });
      });
  if (!samples.empty()) {
    result.interval = compute_percentile_interval(samples);
  }
  return result;
}

std::vector<Matrix> select_varying_matrices(std::span<const Matrix> participants) {
  std::vector<Matrix> varying;
  for (const Matrix& participant : participants) {
    require_square_matrix(participant);
    require_square_matrix(participant, participants.front().extent(0));
    const std::vector<double> values =
        remove_nans(PairValues(participant, Similarity::kPearson).values);
    if (std::ranges::adjacent_find(values, std::not_equal_to()) != values.end()) {
      varying.push_back(participant);
    }
  }
  return varying;
}

Matrix pool_participants(std::span<const std::vector<double>> scaled,
                         std::optional<std::size_t> excluded, std::size_t stimulus_count,
                         Similarity measure) {
  Matrix pool = Matrix::filled({stimulus_count, stimulus_count}, 0);
  for_each_pair(stimulus_count, [&](std::size_t pair, std::size_t row, std::size_t column) {
    double sum = 0;
    double count = 0;
    for (std::size_t participant = 0; participant < scaled.size(); ++participant) {
      if (participant != excluded && !std::isnan(scaled[participant][pair])) {
        sum += scaled[participant][pair];
        ++count;
      }
    }
    pool(row, column) = pool(column, row) =
        measure == Similarity::kLinearCka ? std::sqrt(sum / count) : sum / count;
  });
  return pool;
}

}  // namespace

Similarity find_similarity(std::string_view name) {
  // As rsatoolbox calls it.
  if (canonicalize_name(name) == "corr") {
    return Similarity::kPearson;
  }
  if (canonicalize_name(name) == "kendall" || canonicalize_name(name) == "kendall-tau-a") {
    return Similarity::kKendallTauA;
  }
  return parse_enum<Similarity>("measure", name);
}

double compare_matrices(const Matrix& first, const Matrix& second, Similarity measure,
                        const std::optional<Matrix>& control) {
  return MatrixComparer(first, second, control, measure).observed();
}

Comparison test_comparison(const Matrix& first, const Matrix& second,
                           const ComparisonOptions& options, Progress& progress) {
  const MatrixComparer comparer(first, second, options.control, options.measure);
  return run_tests({&comparer, 1}, first.extent(0), options, progress);
}

Comparison test_comparison(const Matrix& first, std::span<const Matrix> participants,
                           const ComparisonOptions& options, Progress& progress) {
  require_square_matrix(first);
  std::vector<MatrixComparer> comparers;
  for (const Matrix& participant : select_varying_matrices(participants)) {
    comparers.emplace_back(first, participant, options.control, options.measure);
  }
  return run_tests(comparers, first.extent(0), options, progress);
}

Interval compute_noise_ceiling(std::span<const Matrix> participants, Similarity measure,
                               const std::optional<Matrix>& control) {
  const std::vector<Matrix> varying = select_varying_matrices(participants);
  if (varying.size() < 2) {
    return {NAN, NAN};
  }
  std::vector<std::vector<double>> scaled(varying.size());
  parallel_for(varying.size(), [&](std::size_t participant) {
    scaled[participant] = scale_for_pooling(varying[participant], measure);
  });
  const std::size_t stimulus_count = varying.front().extent(0);
  const Matrix everyone = pool_participants(scaled, std::nullopt, stimulus_count, measure);
  std::vector<double> lows(varying.size());
  std::vector<double> highs(varying.size());
  parallel_for(varying.size(), [&](std::size_t participant) {
    const Matrix others = pool_participants(scaled, participant, stimulus_count, measure);
    lows[participant] = compare_matrices(others, varying[participant], measure, control);
    highs[participant] = compare_matrices(everyone, varying[participant], measure, control);
  });
  return {mean(remove_nans(lows)), mean(remove_nans(highs))};
}

Matrix compute_absolute_differences(std::span<const double> responses) {
  Matrix differences({responses.size(), responses.size()});
  for (std::size_t cell = 0; cell < differences.size(); ++cell) {
    differences[cell] =
        std::abs(responses[cell / responses.size()] - responses[cell % responses.size()]);
  }
  return differences;
}

}  // namespace trompe
