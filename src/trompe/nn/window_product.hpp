#pragma once

#include <span>
#include <vector>

#include "trompe/kernels/multiply.hpp"
#include "trompe/nn/activation.hpp"

namespace trompe {

/// Multiplies windows of rows by weights: the work of a convolution, in either direction.
class WindowProduct {
 public:
  /// With `by_taps`, each input row is first multiplied by the weights of all the taps, and each
  /// window then sums its own products. That makes few outputs into many, which the sparse kernel
  /// needs, and spends nothing on padding. It sums in another order, so the choice must depend on
  /// the layer alone and never on the batch. It does not support groups.
  WindowProduct(const WeightView& weights, bool by_taps);

  /// `windows` is (window, tap). The result has a row for each, and may have padding columns.
  Tensor apply(const Activation& input, const Array<RowId>& windows) const;

  /// For one tap, the result for each of `rows`; with `by_taps`, its columns are (tap, output).
  Tensor multiply_rows(const Activation& input, std::span<const RowId> rows) const;

  /// `multiply_rows` for several products, which prepares each row only once.
  static std::vector<Tensor> multiply_shared_rows(std::span<const WindowProduct* const> products,
                                                  const Activation& input,
                                                  std::span<const RowId> rows);

 private:
  Tensor multiply_windows(const Activation& input, const Array<RowId>& windows) const;

  PackedWeights weights_;
  std::size_t outputs_;
  bool by_taps_;
  bool may_skip_zeros_;
};

}  // namespace trompe
