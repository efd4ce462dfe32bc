#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "trompe/analysis/pair_values.hpp"

namespace trompe {

/// One comparison, ready to be repeated on shuffled or resampled stimuli from any thread.
class MatrixComparer {
 public:
  /// Throws unless the matrices are square and of one size.
  MatrixComparer(const Matrix& first, const Matrix& second, const std::optional<Matrix>& control,
                 Similarity measure);

  double observed() const;
  /// With the stimuli of the first matrix in this order; `sources` is `reorder_pairs(order)`.
  double shuffled(std::span<const std::size_t> order, std::span<const std::uint32_t> sources) const;
  /// With each stimulus drawn so many times.
  double resampled(std::span<const double> draws) const;

  std::size_t pair_count() const;

 private:
  /// A matrix, and its unit vector under the weights at hand.
  struct Operand {
    const PairValues* matrix = nullptr;
    std::vector<double> vector;
  };
  /// All that does not change when a first matrix without gaps is shuffled.
  struct Reference {
    PairWeights weights;
    Operand second;
    Operand control;
    double second_with_control = 0;
  };

  Operand prepare(const PairValues& matrix, const PairWeights& weights) const;
  Reference make_reference(const PairValues& first, std::span<const double> draws) const;
  double similarity(const Operand& one, const Operand& other, const PairWeights& weights) const;
  double score(const Operand& first, const Reference& reference) const;

  Similarity measure_;
  // Shared, since operands point to them and a comparer may be moved.
  std::shared_ptr<const PairValues> first_;
  std::shared_ptr<const PairValues> second_;
  std::shared_ptr<const PairValues> control_;
  Reference reference_;
  Operand first_operand_;
  bool has_gaps_ = false;
};

/// Throws unless the matrix is square, with `stimulus_count` rows where that is given.
void require_square_matrix(const Matrix& matrix,
                           std::optional<std::size_t> stimulus_count = std::nullopt);

}  // namespace trompe
