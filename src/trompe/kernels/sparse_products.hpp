#pragma once

#include <cstddef>
#include <cstdint>

// Dot products that skip the zeros of one operand. `Element` is float or double.

namespace trompe {

/// The columns of one call, transposed to (feature, column). They fit the first-level cache.
/// `features` divides 64.
struct SparsePanelShape {
  std::size_t features;
  std::size_t columns;
};

/// One panel's features of up to `columns` rows, as both operands of the product.
template <typename Element>
struct SparsePanel {
  /// (feature, row), aligned to a cache line.
  Element* transposed;
  /// The nonzero values, row after row.
  Element* values;
  /// For each value, the offset of its feature in `transposed`.
  std::uint16_t* offsets;
  /// Row `r` has the entries from `starts[r]` to `starts[r + 1]`.
  std::uint16_t* starts;
};

/// Consecutive rows to pack. `depth` is a multiple of 8, and rows are aligned to a cache line.
struct DenseRows {
  const double* values;
  std::size_t stride;
  std::size_t count;
  std::size_t depth;
};

template <typename Element>
struct SparseProduct {
  /// Two cache lines.
  static constexpr std::size_t kPrefetchedPerRow = 128 / sizeof(Element);

  SparsePanel<Element> rows;
  std::size_t row_count;
  /// The `transposed` of the other operand.
  const Element* columns;
  /// A part of the next panel's columns, which is fetched during this call.
  const Element* prefetched;
  /// (row, column), aligned to a cache line.
  Element* sums;
  bool replaces_sums;
};

template <typename Element>
struct SparseKernels {
  SparsePanelShape shape;
  /// Appends rows to a panel that has `first_row` already, and whose `transposed` began as zeros.
  /// Returns whether any value is negative.
  bool (*pack_rows)(DenseRows rows, std::size_t first_row, SparsePanel<Element> panel);
  /// Sums each row's products with each column from zero, and then adds that to `sums`.
  void (*add_products)(SparseProduct<Element> product);
};

/// For the current instruction set.
template <typename Element>
const SparseKernels<Element>& get_sparse_kernels();
template <>
const SparseKernels<double>& get_sparse_kernels();
template <>
const SparseKernels<float>& get_sparse_kernels();

}  // namespace trompe
