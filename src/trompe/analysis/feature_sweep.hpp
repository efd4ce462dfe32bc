#pragma once

#include <cstddef>
#include <functional>

#include "trompe/analysis/feature_rows.hpp"
#include "trompe/core/progress.hpp"

namespace trompe {

/// Features are summed this many at a time. Six such chunks of rows fill half of the first cache,
/// and a block of 128 half of the second.
inline constexpr std::size_t kStepFeatures = 512;

/// One step's features of some rows, laid out for the kernels.
class RowPanel {
 public:
  /// Not a power of two, at which all rows would compete for the same cache sets.
  static constexpr std::size_t kStride = kStepFeatures + 8;

  RowPanel(const FeatureRows& features, std::size_t capacity);

  /// Moves on to a step, and loads its `ones`.
  void start(std::size_t step);
  const double* load(std::size_t slot, std::size_t row);
  /// Starts a row on its way from memory. The processor cannot foresee the jump to it.
  void prefetch(std::size_t row) const;

  const double* slot(std::size_t index) const { return slots_.data() + index * kStride; }
  const double* ones() const { return ones_.data(); }
  /// With the padding.
  std::size_t depth() const { return depth_; }

 private:
  const FeatureRows& features_;
  Matrix slots_;
  Matrix ones_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  std::size_t depth_ = 0;
};

/// Takes each of some jobs through all the steps, on all threads. Where jobs are few, the steps are
/// split into partitions with sums of their own. The split does not depend on the number of
/// threads, and so neither does any rounding. All jobs finish a slab of columns before the next is
/// touched, so that a file larger than memory is read only once.
class FeatureSweep {
 public:
  using Body = std::function<void(std::size_t job, std::size_t partition, std::size_t first_step,
                                  std::size_t end_step)>;

  FeatureSweep(const FeatureRows& features, std::size_t job_count);

  /// Sums of this shape for each partition, along a new first axis.
  Matrix make_partial_sums(Shape shape) const;
  /// The maximum number of additions that lead to any one sum, which bounds its rounding error.
  std::size_t get_max_sum_length() const;

  void run(Progress& progress, const Body& body) const;

 private:
  const FeatureRows& features_;
  std::size_t job_count_;
  std::size_t step_count_;
  std::size_t partition_count_;
};

/// Adds the partitions' sums, in order.
Matrix add_partial_sums(Matrix partial_sums);

}  // namespace trompe
