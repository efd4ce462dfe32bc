#include "trompe/analysis/pair_values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trompe {
namespace {

/// The total weight at each level.
std::vector<double> weigh_levels(const PairValues& matrix, std::span<const double> weights) {
  std::vector<double> totals(matrix.level_count);
  for (std::size_t pair = 0; pair < weights.size(); ++pair) {
    totals[matrix.levels[pair]] += weights[pair];
  }
  return totals;
}

/// Ties share their mean rank, and the mean of all is 0.
std::vector<double> compute_centred_ranks(const PairValues& matrix,
                                          std::span<const double> weights) {
  std::vector<double> level_ranks = weigh_levels(matrix, weights);
  double below = -std::reduce(weights.begin(), weights.end()) / 2;
  for (double& rank : level_ranks) {
    const double tied = std::exchange(rank, below + rank / 2);
    below += tied;
  }
  std::vector<double> ranks(weights.size());
  std::ranges::transform(matrix.levels, ranks.begin(),
                         [&](std::uint32_t level) { return level_ranks[level]; });
  return ranks;
}

std::vector<double> compute_centred_values(const PairValues& matrix,
                                           std::span<const double> weights) {
  // Measured from one of its own values, a constant matrix comes out as exactly 0.
  const std::size_t origin = std::ranges::max_element(weights) - weights.begin();
  std::vector<double> values(weights.size());
  for (std::size_t pair = 0; pair < values.size(); ++pair) {
    values[pair] = weights[pair] > 0 ? matrix.values[pair] - matrix.values[origin] : 0;
  }
  const double mean = std::transform_reduce(values.begin(), values.end(), weights.begin(), 0.0) /
                      std::reduce(weights.begin(), weights.end());
  for (double& value : values) {
    value -= mean;
  }
  return values;
}

/// The dot products of the centred features follow from squared distances, as in classical scaling.
/// Each pair stands for two entries of that matrix, and each stimulus for one on its diagonal.
std::vector<double> compute_centred_gram(const PairValues& matrix, const PairWeights& weights) {
  const std::vector<double>& drawn = weights.stimuli;
  const double total = std::reduce(drawn.begin(), drawn.end());
  std::vector<double> gram(weights.pairs.size() + drawn.size());
  std::vector<double> means(drawn.size());
  for_each_pair(drawn.size(), [&](std::size_t pair, std::size_t row, std::size_t column) {
    if (drawn[row] * drawn[column] > 0) {
      gram[pair] = weights.pairs[pair] > 0 ? matrix.values[pair] * matrix.values[pair] : NAN;
      means[row] += drawn[column] * gram[pair] / total;
      means[column] += drawn[row] * gram[pair] / total;
    }
  });
  const double grand =
      std::transform_reduce(means.begin(), means.end(), drawn.begin(), 0.0) / total;
  for_each_pair(drawn.size(), [&](std::size_t pair, std::size_t row, std::size_t column) {
    gram[pair] = std::sqrt(2.0) * (means[row] + means[column] - grand - gram[pair]);
  });
  for (std::size_t row = 0; row < drawn.size(); ++row) {
    gram[weights.pairs.size() + row] = (2 * means[row] - grand) * std::sqrt(drawn[row]);
  }
  return gram;
}

/// Sums of weights below a level, in logarithmic time: a Fenwick tree.
class LevelTotals {
 public:
  explicit LevelTotals(std::size_t level_count) : nodes_(level_count + 1) {}

  void add(std::size_t level, double weight) {
    for (std::size_t node = level + 1; node < nodes_.size(); node += node & -node) {
      nodes_[node] += weight;
    }
  }

  double below(std::size_t level) const {
    double total = 0;
    for (std::size_t node = level; node > 0; node &= node - 1) {
      total += nodes_[node];
    }
    return total;
  }

 private:
  std::vector<double> nodes_;
};

/// The pairs that have any weight, by rising level.
std::vector<std::uint32_t> order_by_level(const PairValues& matrix,
                                          std::span<const double> weights) {
  std::vector<std::uint32_t> starts(matrix.level_count + 1);
  for (std::size_t pair = 0; pair < weights.size(); ++pair) {
    starts[matrix.levels[pair] + 1] += weights[pair] > 0 ? 1 : 0;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> order(starts.back());
  for (std::size_t pair = 0; pair < weights.size(); ++pair) {
    if (weights[pair] > 0) {
      order[starts[matrix.levels[pair]]++] = pair;
    }
  }
  return order;
}

}  // namespace

PairValues::PairValues(const Matrix& matrix, Similarity measure)
    : stimulus_count(matrix.extent(0)) {
  for_each_pair(stimulus_count, [&](std::size_t /*pair*/, std::size_t row, std::size_t column) {
    values.push_back(matrix(row, column));
  });
  if (measure != Similarity::kSpearman && measure != Similarity::kKendallTauA) {
    return;
  }
  std::vector<std::pair<double, std::uint32_t>> sorted;
  for (std::size_t pair = 0; pair < values.size(); ++pair) {
    if (!std::isnan(values[pair])) {
      sorted.emplace_back(values[pair], pair);
    }
  }
  std::ranges::sort(sorted);
  levels.resize(values.size());
  level_count = 1;
  for (std::size_t index = 1; index < sorted.size(); ++index) {
    level_count += sorted[index].first != sorted[index - 1].first ? 1 : 0;
    levels[sorted[index].second] = level_count - 1;
  }
}

std::vector<std::uint32_t> reorder_pairs(std::span<const std::size_t> order) {
  const std::size_t count = order.size();
  std::vector<std::uint32_t> sources(count * (count - 1) / 2);
  for_each_pair(count, [&](std::size_t pair, std::size_t row, std::size_t column) {
    const std::size_t low = std::min(order[row], order[column]);
    const std::size_t high = std::max(order[row], order[column]);
    sources[pair] = low * (2 * count - low - 1) / 2 + high - low - 1;
  });
  return sources;
}

std::vector<double> compute_unit_vector(const PairValues& matrix, const PairWeights& weights,
                                        Similarity measure) {
  std::vector<double> vector;
  switch (measure) {
    case Similarity::kPearson:
      vector = compute_centred_values(matrix, weights.pairs);
      break;
    case Similarity::kSpearman:
    case Similarity::kKendallTauA:
      vector = compute_centred_ranks(matrix, weights.pairs);
      break;
    case Similarity::kCosine:
      vector = matrix.values;
      break;
    case Similarity::kLinearCka:
      vector = compute_centred_gram(matrix, weights);
      break;
  }
  for (std::size_t pair = 0; pair < weights.pairs.size(); ++pair) {
    vector[pair] = weights.pairs[pair] > 0 ? vector[pair] * std::sqrt(weights.pairs[pair]) : 0;
  }
  const double scale =
      1 / std::sqrt(std::transform_reduce(vector.begin(), vector.end(), vector.begin(), 0.0));
  for (double& value : vector) {
    value *= scale;
  }
  return vector;
}

std::vector<double> scale_for_pooling(const Matrix& participant, Similarity measure) {
  const PairValues pairs(participant, measure);
  PairWeights weights = {std::vector<double>(pairs.stimulus_count),
                         std::vector<double>(pairs.values.size())};
  for_each_pair(pairs.stimulus_count, [&](std::size_t pair, std::size_t row, std::size_t column) {
    if (std::isfinite(pairs.values[pair])) {
      weights.pairs[pair] = weights.stimuli[row] = weights.stimuli[column] = 1;
    }
  });
  const double count = std::reduce(weights.pairs.begin(), weights.pairs.end());
  std::vector<double> scaled(pairs.values.size());
  if (!pairs.levels.empty()) {
    // Integer and half ranks add up exactly, which keeps ties in the pool.
    scaled = compute_centred_ranks(pairs, weights.pairs);
  } else if (measure == Similarity::kLinearCka) {
    const std::vector<double> gram = compute_centred_gram(pairs, weights);
    const double length =
        std::sqrt(std::transform_reduce(gram.begin(), gram.end(), gram.begin(), 0.0) / count);
    std::ranges::transform(pairs.values, scaled.begin(),
                           [&](double value) { return value * value / length; });
  } else {
    std::ranges::transform(compute_unit_vector(pairs, weights, measure), scaled.begin(),
                           [&](double value) { return value * std::sqrt(count); });
  }
  for (std::size_t pair = 0; pair < scaled.size(); ++pair) {
    scaled[pair] = weights.pairs[pair] > 0 ? scaled[pair] : NAN;
  }
  return scaled;
}

double compute_kendall_tau_a(const PairValues& first, const PairValues& second,
                             const PairWeights& weights) {
  const std::vector<std::uint32_t> order = order_by_level(first, weights.pairs);
  // These hold the pairs that are strictly lower in the first matrix.
  LevelTotals lower(second.level_count);
  std::vector<double> lower_at_level(second.level_count);
  double lower_total = 0;
  double surplus = 0;
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    for (; end < order.size() && first.levels[order[end]] == first.levels[order[begin]]; ++end) {
      const std::size_t level = second.levels[order[end]];
      const double concordant = lower.below(level);
      const double discordant = lower_total - concordant - lower_at_level[level];
      surplus += weights.pairs[order[end]] * (concordant - discordant);
    }
    for (const std::uint32_t pair : std::span(order).subspan(begin, end - begin)) {
      lower.add(second.levels[pair], weights.pairs[pair]);
      lower_at_level[second.levels[pair]] += weights.pairs[pair];
      lower_total += weights.pairs[pair];
    }
  }
  return surplus / (lower_total * (lower_total - 1) / 2);
}

}  // namespace trompe
