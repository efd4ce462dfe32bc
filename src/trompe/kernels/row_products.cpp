#include "trompe/kernels/row_products.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trompe/kernels/row_products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace trompe::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, kRowDepthUnit>;
using DoubleVector = hn::Vec<Doubles>;

// x86 before AVX-512 has 16 registers, and takes a tile in two halves.
constexpr std::size_t kColumnsAtOnce =
    HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? kProductTileColumns / 2 : kProductTileColumns;

HWY_INLINE double sum_of_lanes(DoubleVector vector) {
  return hn::GetLane(hn::SumOfLanes(Doubles(), vector));
}

void widen_floats(std::span<const float> values, double scale, double* destination) {
  const Doubles tag;
  const hn::Rebind<float, Doubles> narrow;
  std::size_t index = 0;
  for (; index + Lanes(tag) <= values.size(); index += Lanes(tag)) {
    const DoubleVector wide = hn::PromoteTo(tag, hn::LoadU(narrow, &values[index]));
    hn::StoreU(hn::Mul(wide, hn::Set(tag, scale)), tag, destination + index);
  }
  for (; index < values.size(); ++index) {
    destination[index] = scale * values[index];
  }
}

HWY_INLINE void add_product_tile(const RowProducts& operands, std::size_t first_row,
                                 std::size_t first_column, double* sums, std::size_t sums_stride) {
  const Doubles tag;
  const std::size_t stride = operands.stride;
  const double* rows = operands.rows + first_row * stride;
  const double* columns = operands.columns + first_column * stride;
  DoubleVector tile[kProductTileRows][kColumnsAtOnce];
#pragma GCC unroll 24
  for (std::size_t cell = 0; cell < kProductTileRows * kColumnsAtOnce; ++cell) {
    tile[cell / kColumnsAtOnce][cell % kColumnsAtOnce] = hn::Zero(tag);
  }
  for (std::size_t index = 0; index < operands.depth; index += Lanes(tag)) {
    DoubleVector held[kColumnsAtOnce];
#pragma GCC unroll 6
    for (std::size_t column = 0; column < kColumnsAtOnce; ++column) {
      held[column] = hn::Load(tag, columns + column * stride + index);
    }
#pragma GCC unroll 4
    for (std::size_t row = 0; row < kProductTileRows; ++row) {
      const DoubleVector passing = hn::Load(tag, rows + row * stride + index);
#pragma GCC unroll 6
      for (std::size_t column = 0; column < kColumnsAtOnce; ++column) {
        tile[row][column] = hn::MulAdd(passing, held[column], tile[row][column]);
      }
    }
  }
#pragma GCC unroll 24
  for (std::size_t cell = 0; cell < kProductTileRows * kColumnsAtOnce; ++cell) {
    const std::size_t row = first_row + cell / kColumnsAtOnce;
    const std::size_t column = first_column + cell % kColumnsAtOnce;
    if (row < operands.row_count && column < operands.column_count) {
      sums[row * sums_stride + column] +=
          sum_of_lanes(tile[cell / kColumnsAtOnce][cell % kColumnsAtOnce]);
    }
  }
}

void add_row_products(const RowProducts& operands, double* sums, std::size_t sums_stride) {
  for (std::size_t column = 0; column < operands.column_count; column += kColumnsAtOnce) {
    for (std::size_t row = 0; row < operands.row_count; row += kProductTileRows) {
      add_product_tile(operands, row, column, sums, sums_stride);
    }
  }
}

std::array<double, 2> centred_moments(const double* row, double mean, const double* ones,
                                      std::size_t depth) {
  const Doubles tag;
  DoubleVector sum = hn::Zero(tag);
  DoubleVector squares = hn::Zero(tag);
  for (std::size_t index = 0; index < depth; index += Lanes(tag)) {
    const DoubleVector one = hn::Load(tag, ones + index);
    const DoubleVector centred = hn::NegMulAdd(hn::Set(tag, mean), one, hn::Load(tag, row + index));
    sum = hn::MulAdd(centred, one, sum);
    squares = hn::MulAdd(centred, centred, squares);
  }
  return {sum_of_lanes(sum), sum_of_lanes(squares)};
}

HWY_INLINE void add_squared_gap(DoubleVector first, DoubleVector second, DoubleVector& sum) {
  const DoubleVector gap = hn::Sub(first, second);
  sum = hn::MulAdd(gap, gap, sum);
}

HWY_INLINE DoubleVector at_unit_length(const ScaledRow& row, DoubleVector values) {
  return hn::Mul(values, hn::Set(Doubles(), row.inverse_length));
}

HWY_INLINE DoubleVector standardised(const ScaledRow& row, DoubleVector values, DoubleVector one) {
  const DoubleVector centred = hn::NegMulAdd(hn::Set(Doubles(), row.mean), one, values);
  return hn::Mul(centred, hn::Set(Doubles(), row.inverse_centred_length));
}

std::array<double, 3> squared_differences(const ScaledRow& first, const ScaledRow& second,
                                          const double* ones, std::size_t depth) {
  const Doubles tag;
  DoubleVector plain = hn::Zero(tag);
  DoubleVector unit = hn::Zero(tag);
  DoubleVector centred = hn::Zero(tag);
  for (std::size_t index = 0; index < depth; index += Lanes(tag)) {
    const DoubleVector left = hn::Load(tag, first.values + index);
    const DoubleVector right = hn::Load(tag, second.values + index);
    const DoubleVector one = hn::Load(tag, ones + index);
    add_squared_gap(left, right, plain);
    add_squared_gap(at_unit_length(first, left), at_unit_length(second, right), unit);
    add_squared_gap(standardised(first, left, one), standardised(second, right, one), centred);
  }
  return {sum_of_lanes(plain), sum_of_lanes(unit), sum_of_lanes(centred)};
}

}  // namespace trompe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trompe {

HWY_EXPORT(widen_floats);
HWY_EXPORT(add_row_products);
HWY_EXPORT(centred_moments);
HWY_EXPORT(squared_differences);

void widen_floats(std::span<const float> values, double scale, double* destination) {
  HWY_DYNAMIC_DISPATCH(widen_floats)(values, scale, destination);
}

void add_row_products(const RowProducts& operands, double* sums, std::size_t sums_stride) {
  HWY_DYNAMIC_DISPATCH(add_row_products)(operands, sums, sums_stride);
}

std::array<double, 2> centred_moments(const double* row, double mean, const double* ones,
                                      std::size_t depth) {
  return HWY_DYNAMIC_DISPATCH(centred_moments)(row, mean, ones, depth);
}

std::array<double, 3> squared_differences(const ScaledRow& first, const ScaledRow& second,
                                          const double* ones, std::size_t depth) {
  return HWY_DYNAMIC_DISPATCH(squared_differences)(first, second, ones, depth);
}

}  // namespace trompe
#endif
