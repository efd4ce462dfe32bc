#include "trompe/analysis/matrix_comparer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "trompe/core/error.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMaxComparedStimuli = 30000;

template <typename Value>
std::vector<Value> gather_pairs(const std::vector<Value>& values,
                                std::span<const std::uint32_t> sources) {
  std::vector<Value> gathered(values.size());
  for (std::size_t pair = 0; pair < std::min(sources.size(), values.size()); ++pair) {
    gathered[pair] = values[sources[pair]];
  }
  return gathered;
}

}  // namespace

void require_square_matrix(const Matrix& matrix, std::optional<std::size_t> stimulus_count) {
  if (matrix.rank() != 2 || matrix.extent(0) != matrix.extent(1) || matrix.extent(0) < 2 ||
      matrix.extent(0) > kMaxComparedStimuli) {
    throw InputError("A matrix to compare has the shape {}. Give a square one, of 2 to {} stimuli.",
                     describe_shape(matrix.shape()), kMaxComparedStimuli);
  }
  if (stimulus_count && *stimulus_count != matrix.extent(0)) {
    throw InputError(
        "Matrices of {} and of {} stimuli cannot be compared. Make both from the same stimuli.",
        *stimulus_count, matrix.extent(0));
  }
}

MatrixComparer::MatrixComparer(const Matrix& first, const Matrix& second,
                               const std::optional<Matrix>& control, Similarity measure)
    : measure_(measure) {
  require_square_matrix(first);
  const auto take = [&](const Matrix& matrix) {
    require_square_matrix(matrix, first.extent(0));
    return std::make_shared<const PairValues>(matrix, measure);
  };
  first_ = take(first);
  second_ = take(second);
  control_ = control ? take(*control) : nullptr;
  reference_ = make_reference(*first_, std::vector<double>(first.extent(0), 1));
  first_operand_ = prepare(*first_, reference_.weights);
  has_gaps_ = pair_count() < first_->values.size();
}

double MatrixComparer::observed() const {
  return score(first_operand_, reference_);
}

double MatrixComparer::shuffled(std::span<const std::size_t> order,
                                std::span<const std::uint32_t> sources) const {
  if (!has_gaps_ && measure_ != Similarity::kKendallTauA) {
    // Means, ranks and lengths are the same in any order, so the unit vector itself is shuffled.
    Operand first = {nullptr, gather_pairs(first_operand_.vector, sources)};
    for (std::size_t entry = sources.size(); entry < first.vector.size(); ++entry) {
      first.vector[entry] = first_operand_.vector[sources.size() + order[entry - sources.size()]];
    }
    return score(first, reference_);
  }
  PairValues first;
  first.values = gather_pairs(first_->values, sources);
  first.levels = gather_pairs(first_->levels, sources);
  first.level_count = first_->level_count;
  if (!has_gaps_) {
    return score({&first}, reference_);
  }
  const Reference reference = make_reference(first, std::vector<double>(order.size(), 1));
  return score(prepare(first, reference.weights), reference);
}

double MatrixComparer::resampled(std::span<const double> draws) const {
  const Reference reference = make_reference(*first_, draws);
  return score(prepare(*first_, reference.weights), reference);
}

std::size_t MatrixComparer::pair_count() const {
  return std::ranges::count(reference_.weights.pairs, 1);
}

MatrixComparer::Operand MatrixComparer::prepare(const PairValues& matrix,
                                                const PairWeights& weights) const {
  if (measure_ == Similarity::kKendallTauA) {
    return {&matrix};
  }
  return {&matrix, compute_unit_vector(matrix, weights, measure_)};
}

MatrixComparer::Reference MatrixComparer::make_reference(const PairValues& first,
                                                         std::span<const double> draws) const {
  Reference reference;
  PairWeights& weights = reference.weights;
  weights.pairs.resize(first.values.size());
  weights.stimuli.resize(draws.size());
  for_each_pair(draws.size(), [&](std::size_t pair, std::size_t row, std::size_t column) {
    if (std::isfinite(first.values[pair] + second_->values[pair] +
                      (control_ ? control_->values[pair] : 0))) {
      weights.pairs[pair] = draws[row] * draws[column];
      weights.stimuli[row] = draws[row];
      weights.stimuli[column] = draws[column];
    }
  });
  reference.second = prepare(*second_, weights);
  if (control_) {
    reference.control = prepare(*control_, weights);
    reference.second_with_control = similarity(reference.second, reference.control, weights);
  }
  return reference;
}

double MatrixComparer::similarity(const Operand& one, const Operand& other,
                                  const PairWeights& weights) const {
  if (measure_ == Similarity::kKendallTauA) {
    return compute_kendall_tau_a(*one.matrix, *other.matrix, weights);
  }
  return std::clamp(
      std::transform_reduce(one.vector.begin(), one.vector.end(), other.vector.begin(), 0.0), -1.0,
      1.0);
}

double MatrixComparer::score(const Operand& first, const Reference& reference) const {
  // Below this, what the control leaves of a matrix is only rounding.
  constexpr double kMinRemainder = 1e-10;
  const double plain = similarity(first, reference.second, reference.weights);
  // A constant control explains nothing.
  if (!control_ || std::isnan(reference.second_with_control)) {
    return plain;
  }
  const double one = similarity(first, reference.control, reference.weights);
  const double other = reference.second_with_control;
  const double remainder = (1 - one * one) * (1 - other * other);
  return remainder > kMinRemainder
             ? std::clamp((plain - one * other) / std::sqrt(remainder), -1.0, 1.0)
             : NAN;
}

}  // namespace trompe
