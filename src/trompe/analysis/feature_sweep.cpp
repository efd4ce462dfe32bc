#include "trompe/analysis/feature_sweep.hpp"

#include <algorithm>

#include "trompe/analysis/matrix_blocks.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/rounding.hpp"
#include "trompe/kernels/row_products.hpp"

namespace trompe {
namespace {

constexpr std::size_t kTargetSweepTaskCount = 32;
constexpr std::size_t kMinStepsPerPartition = 4;
constexpr std::size_t kFeaturesInSlab = std::size_t{64} << 20;

}  // namespace

RowPanel::RowPanel(const FeatureRows& features, std::size_t capacity)
    : features_(features), slots_(Matrix::filled({capacity, kStride}, 0)), ones_({kStride}) {}

void RowPanel::start(std::size_t step) {
  first_ = step * kStepFeatures;
  count_ = std::min(kStepFeatures, features_.width - first_);
  depth_ = round_up_to(count_, kRowDepthUnit);
  if (features_.load_ones) {
    features_.load_ones(first_, {ones_.data(), count_});
  } else {
    std::fill_n(ones_.data(), count_, 1);
  }
  std::fill(ones_.data() + count_, ones_.data() + depth_, 0);
}

const double* RowPanel::load(std::size_t slot, std::size_t row) {
  double* destination = slots_.data() + slot * kStride;
  features_.load(row, first_, {destination, count_});
  std::fill(destination + count_, destination + depth_, 0);
  return destination;
}

void RowPanel::prefetch(std::size_t row) const {
  constexpr std::size_t kFloatsInCacheLine = 16;
  if (features_.locate && row < features_.count) {
    const float* values = features_.locate(row, first_);
    for (std::size_t index = 0; index < count_; index += kFloatsInCacheLine) {
      __builtin_prefetch(values + index, 0, 2);
    }
  }
}

FeatureSweep::FeatureSweep(const FeatureRows& features, std::size_t job_count)
    : features_(features),
      job_count_(job_count),
      step_count_(divide_rounding_up(features.width, kStepFeatures)),
      partition_count_(std::max<std::size_t>(
          1, std::min(kTargetSweepTaskCount / std::max<std::size_t>(1, job_count),
                      step_count_ / kMinStepsPerPartition))) {}

Matrix FeatureSweep::make_partial_sums(Shape shape) const {
  shape.insert(shape.begin(), partition_count_);
  return make_zeros(shape);
}

std::size_t FeatureSweep::get_max_sum_length() const {
  return kStepFeatures + 2 * step_count_ / partition_count_ + partition_count_;
}

void FeatureSweep::run(Progress& progress, const Body& body) const {
  if (job_count_ == 0) {
    return;
  }
  const std::size_t slab_steps = std::max(partition_count_ * kMinStepsPerPartition,
                                          kFeaturesInSlab / kStepFeatures / features_.count);
  Task task(progress, "Computing distances", job_count_ * step_count_);
  for (std::size_t slab = 0; slab < step_count_; slab += slab_steps) {
    const std::size_t steps = std::min(slab_steps, step_count_ - slab);
    parallel_for(job_count_ * partition_count_, [&](std::size_t index) {
      const std::size_t partition = index % partition_count_;
      const std::size_t first = slab + steps * partition / partition_count_;
      const std::size_t end = slab + steps * (partition + 1) / partition_count_;
      if (first < end) {
        body(index / partition_count_, partition, first, end);
        task.advance(end - first);
      }
    });
    features_.release();
  }
}

Matrix add_partial_sums(Matrix partial_sums) {
  Matrix total = partial_sums.slice(0);
  for (std::size_t partition = 1; partition < partial_sums.extent(0); ++partition) {
    std::ranges::transform(total.values(), partial_sums.row(partition), total.data(), std::plus());
  }
  // A view would keep all the partitions alive.
  return partial_sums.extent(0) > 1 ? total.clone() : total;
}

}  // namespace trompe
