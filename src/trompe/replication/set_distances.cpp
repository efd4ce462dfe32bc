#include "trompe/replication/set_distances.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

#include "trompe/core/error.hpp"
#include "trompe/core/inner_progress.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/core/rounding.hpp"

namespace trompe {
namespace {

using ImageIndices = std::vector<std::size_t>;
/// The features of some images, by index, at each layer.
using FeaturesByImage = std::map<std::size_t, std::vector<FeatureMap>>;

/// The memory that these keep alive. Neighbouring images share tables, which count once.
std::size_t count_resident_bytes(std::span<const Observation> observations) {
  std::vector<std::pair<std::uintptr_t, std::uintptr_t>> extents;
  std::size_t bytes = 0;
  for (const Observation& observation : observations) {
    for (const FeatureMap& map : observation.features) {
      auto& [start, end] = extents.emplace_back(UINTPTR_MAX, 0);
      for (std::size_t position = 0; position < map.positions(); ++position) {
        const auto address = reinterpret_cast<std::uintptr_t>(map.at(position).data());
        start = std::min(start, address);
        end = std::max(end, address + map.channels() * sizeof(float));
      }
      bytes += map.positions() * sizeof(std::uint32_t);
    }
  }
  std::ranges::sort(extents);
  std::uintptr_t counted_to = 0;
  for (const auto& [start, end] : extents) {
    bytes += std::max(end, counted_to) - std::max(start, counted_to);
    counted_to = std::max(end, counted_to);
  }
  return bytes;
}

ImageIndices select_available(const ImageIndices& images, const FeaturesByImage& features) {
  ImageIndices selected;
  std::ranges::copy_if(images, std::back_inserter(selected),
                       [&](std::size_t image) { return features.contains(image); });
  return selected;
}

/// The distances between a set's images, of which each pair that a matrix needs is computed once.
class PairDistances {
 public:
  PairDistances(const StudySet& set, const Observer& observer,
                const std::vector<std::string>& layers, Progress& progress)
      : set_(set),
        observer_(observer),
        layers_(layers),
        progress_(progress),
        is_known_(set.images.size() * set.images.size()) {
    const std::size_t count = set.images.size();
    values_ = Tensor({count * (count + 1) / 2, std::size(kAllMetrics), layers.size()});
  }

  /// Computes what the matrices need between the two groups, which may be one and the same.
  void compute(const FeaturesByImage& first, const FeaturesByImage& second) {
    for (const MatrixPlan& plan : set_.matrices) {
      compute_block(select_available(plan.rows, first), first,
                    select_available(plan.columns, second), second);
      compute_block(select_available(plan.rows, second), second,
                    select_available(plan.columns, first), first);
    }
  }

  Tensor gather(const MatrixPlan& plan) const {
    Tensor matrix({std::size(kAllMetrics), layers_.size(), plan.rows.size(), plan.columns.size()});
    const std::size_t plane_size = plan.rows.size() * plan.columns.size();
    std::size_t cell = 0;
    for (const std::size_t row : plan.rows) {
      for (const std::size_t column : plan.columns) {
        const std::span<const float> planes = values_.row(get_pair_index(row, column));
        for (std::size_t plane = 0; plane < planes.size(); ++plane) {
          matrix[plane * plane_size + cell] = planes[plane];
        }
        ++cell;
      }
    }
    return matrix;
  }

 private:
  static std::size_t get_pair_index(std::size_t first, std::size_t second) {
    const auto [lesser, greater] = std::minmax(first, second);
    return greater * (greater + 1) / 2 + lesser;
  }

  void compute_block(const ImageIndices& rows, const FeaturesByImage& row_features,
                     ImageIndices columns, const FeaturesByImage& column_features) {
    std::erase_if(columns, [&](std::size_t column) {
      return std::ranges::all_of(
          rows, [&](std::size_t row) -> bool { return is_known_[get_pair_index(row, column)]; });
    });
    for (std::size_t layer = 0; layer < layers_.size() && !columns.empty(); ++layer) {
      const auto collect_maps = [&](const ImageIndices& images, const FeaturesByImage& features) {
        return transform_to_vector(images,
                                   [&](std::size_t image) { return features.at(image)[layer]; });
      };
      const std::vector<FeatureMap> row_maps = collect_maps(rows, row_features);
      const Distances block =
          rows == columns
              ? square_distances(row_maps, progress_)
              : cross_distances(row_maps, collect_maps(columns, column_features), progress_);
      store(block, rows, columns, layer);
    }
  }

  void store(const Distances& block, const ImageIndices& rows, const ImageIndices& columns,
             std::size_t layer) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        if (!std::isfinite(static_cast<float>(block.euclidean(row, column)))) {
          throw InputError(
              "{} gives features at {} that are not finite, for '{}' or '{}'. Check "
              "its weights.",
              observer_.info().name, layers_[layer], set_.images[rows[row]].label,
              set_.images[columns[column]].label);
        }
        const std::size_t pair = get_pair_index(rows[row], columns[column]);
        is_known_[pair] = true;
        for (std::size_t metric = 0; metric < std::size(kAllMetrics); ++metric) {
          values_(pair, metric, layer) =
              static_cast<float>(block[kAllMetrics[metric]](row, column));
        }
      }
    }
  }

  const StudySet& set_;
  const Observer& observer_;
  const std::vector<std::string>& layers_;
  Progress& progress_;
  std::vector<bool> is_known_;
  /// (pair, metric, layer)
  Tensor values_;
};

/// The end of the batch that starts at `first`. Batches are even in size, so no thread is idle.
std::size_t get_batch_end(std::size_t first, std::size_t count) {
  const std::size_t batch_count = divide_rounding_up(count - first, get_preferred_image_count());
  return first + divide_rounding_up(count - first, batch_count);
}

}  // namespace

std::vector<Tensor> compute_set_distances(const StudySet& set, const Observer& observer,
                                          const SetPass& pass, const std::string& title,
                                          Progress& progress) {
  const std::size_t count = set.images.size();
  InnerProgress inner(progress);
  PairDistances distances(set, observer, pass.request.layers, inner);

  // Each sweep keeps as many images as fit and streams the later ones. Most sets need one sweep.
  for (std::size_t start = 0; start < count;) {
    const ObservationRequest request =
        start == 0 ? pass.request : ObservationRequest{.layers = pass.request.layers};
    Task task(progress, title, count - start);
    FeaturesByImage kept;
    std::size_t kept_bytes = 0;
    for (std::size_t first = start, end = 0; first < count; first = end) {
      end = get_batch_end(first, count);
      std::vector<Image> images(end - first);
      parallel_for(images.size(), [&](std::size_t index) {
        images[index] = set.images[first + index].draw(observer.info().input_size);
      });
      std::vector<Observation> observations = observer.observe(images, request, inner);
      if (start == 0 && pass.inspect) {
        pass.inspect(first, observations);
      }
      kept_bytes += count_resident_bytes(observations);
      FeaturesByImage streamed;
      const bool fits = kept.empty() || kept_bytes <= pass.memory_budget;
      for (std::size_t index = first; index < end; ++index) {
        (fits ? kept : streamed)[index] = std::move(observations[index - first].features);
      }
      distances.compute(kept, streamed);
      task.advance(end - first);
    }
    distances.compute(kept, kept);
    start += kept.size();
  }

  return transform_to_vector(set.matrices,
                             [&](const MatrixPlan& plan) { return distances.gather(plan); });
}

}  // namespace trompe
