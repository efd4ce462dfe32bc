#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "trompe/core/array.hpp"
#include "trompe/core/feature_map.hpp"

namespace trompe {

/// Rows of features that are read in chunks, wherever and however they are kept. Threads call
/// the functions at once.
struct FeatureRows {
  std::size_t count = 0;
  std::size_t width = 0;
  /// Fills `destination` with one row's features from `first` on.
  std::function<void(std::size_t row, std::size_t first, std::span<double> destination)> load;
  /// Called between slabs of columns, so that a mapped file can drop its pages.
  std::function<void()> release = [] {
  };

  /// Optional: where a feature lies in memory as a float, so that it can be fetched ahead of time.
  std::function<const float*(std::size_t row, std::size_t first)> locate;

  /// A column may stand for several equal ones, and is then scaled by the root of their number.
  /// This gives a row of ones, scaled likewise; absent when each column stands for itself.
  std::function<void(std::size_t first, std::span<double> destination)> load_ones;
  /// With `load_ones`: how many columns `width` stands for.
  std::size_t full_width = 0;

  double represented_width() const { return static_cast<double>(load_ones ? full_width : width); }
};

/// The entries along the first axis, each flattened.
FeatureRows make_feature_rows(const Tensor& array);
FeatureRows make_feature_rows(const Matrix& array);

/// Maps of one shape, which must outlive the result. Positions at which every map has the same
/// vectors as at some other, as all over a flat background, become one. That depends on the numbers
/// alone, and not on which of them happen to share memory.
FeatureRows make_feature_rows(std::span<const FeatureMap> maps);

/// The rows of `first`, then those of `second`. Their columns must stand for themselves.
FeatureRows stack_rows(const FeatureRows& first, const FeatureRows& second);

}  // namespace trompe
