#include "trompe/kernels/sparse_products.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trompe/kernels/sparse_products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace trompe::HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;

// Each row ends in a mispredicted branch, so a row should do as much as the registers allow.
constexpr std::size_t kVectors = 12;

template <typename Element>
constexpr SparsePanelShape get_panel_shape() {
  constexpr std::size_t kLanes = MaxLanes(simd::ScalableTag<Element>());
  return {kLanes * sizeof(Element) >= 64 ? 32U : 64U, kVectors * kLanes};
}

template <typename Element>
bool pack_rows(const DenseRows rows, std::size_t first_row, const SparsePanel<Element> panel) {
  constexpr simd::CappedTag<double, 8> kTag;
  constexpr std::size_t kColumns = get_panel_shape<Element>().columns;
  auto is_negative = FirstN(kTag, 0);
  std::size_t entry = first_row == 0 ? 0 : panel.starts[first_row];
  for (std::size_t row = 0; row < rows.count; ++row) {
    const double* values = rows.values + row * rows.stride;
    std::uint64_t zeros = 0;
    for (std::size_t feature = 0; feature < rows.depth; feature += Lanes(kTag)) {
      const auto vector = Load(kTag, values + feature);
      std::uint8_t bits[8];
      StoreMaskBits(kTag, Eq(vector, Zero(kTag)), bits);
      zeros |= std::uint64_t{bits[0]} << feature;
      is_negative = Or(is_negative, Lt(vector, Zero(kTag)));
    }
    panel.starts[first_row + row] = static_cast<std::uint16_t>(entry);
    Element* column = panel.transposed + first_row + row;
    for (auto mask = ~zeros & ~std::uint64_t{0} >> (64 - rows.depth); mask != 0; mask &= mask - 1) {
      const std::size_t feature = std::countr_zero(mask);
      column[feature * kColumns] = panel.values[entry] = static_cast<Element>(values[feature]);
      panel.offsets[entry++] = static_cast<std::uint16_t>(feature * kColumns);
    }
  }
  panel.starts[first_row + rows.count] = static_cast<std::uint16_t>(entry);
  return !AllFalse(kTag, is_negative);
}

template <typename Element>
void add_row_sums(const SparseProduct<Element> product) {
  constexpr simd::ScalableTag<Element> kTag;
  constexpr std::size_t kLanes = MaxLanes(kTag);
  constexpr std::size_t kLineElements = 64 / sizeof(Element);
  Element* sums = product.sums;
  std::size_t entry = 0;
  for (std::size_t row = 0; row < product.row_count; ++row, sums += kVectors * kLanes) {
    simd::Vec<decltype(kTag)> row_sums[kVectors];
#pragma GCC unroll 12
    for (auto& sum : row_sums) {
      sum = Zero(kTag);
    }
#pragma GCC unroll 12
    for (std::size_t offset = 0; offset < kVectors * kLanes; offset += kLineElements) {
      __builtin_prefetch(sums + offset);
    }
    const Element* prefetched = product.prefetched + row * product.kPrefetchedPerRow;
    __builtin_prefetch(prefetched, 0, 2);
    __builtin_prefetch(prefetched + kLineElements, 0, 2);
    for (const std::size_t end = product.rows.starts[row + 1]; entry < end; ++entry) {
      const auto value = Set(kTag, product.rows.values[entry]);
      const Element* columns = product.columns + product.rows.offsets[entry];
#pragma GCC unroll 12
      for (std::size_t vector = 0; vector < kVectors; ++vector) {
        row_sums[vector] = MulAdd(value, Load(kTag, columns + vector * kLanes), row_sums[vector]);
      }
    }
#pragma GCC unroll 12
    for (std::size_t vector = 0; vector < kVectors; ++vector) {
      Element* total = sums + vector * kLanes;
      Store(product.replaces_sums ? row_sums[vector] : Add(Load(kTag, total), row_sums[vector]),
            kTag, total);
    }
  }
}

// Highway cannot export a template, so a table holds the instances.
template <typename Element>
constexpr SparseKernels<Element> kKernels = {get_panel_shape<Element>(), pack_rows<Element>,
                                             add_row_sums<Element>};

const SparseKernels<double>& get_double_kernels() {
  return kKernels<double>;
}

const SparseKernels<float>& get_float_kernels() {
  return kKernels<float>;
}

}  // namespace trompe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trompe {

HWY_EXPORT(get_double_kernels);
HWY_EXPORT(get_float_kernels);

template <>
const SparseKernels<double>& get_sparse_kernels() {
  return HWY_DYNAMIC_DISPATCH(get_double_kernels)();
}

template <>
const SparseKernels<float>& get_sparse_kernels() {
  return HWY_DYNAMIC_DISPATCH(get_float_kernels)();
}

}  // namespace trompe
#endif
