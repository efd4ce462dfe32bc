#include "trompe/observation/matrices/rdm.hpp"

#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "trompe/core/error.hpp"
#include "trompe/io/npy_header.hpp"
#include "trompe/io/sidecar.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMaxRdmCells = 900'000'000;

void require_rdm_limit(std::size_t rows, std::size_t columns) {
  if (count_elements({rows, columns}) > kMaxRdmCells) {
    throw InputError(
        "A matrix of {} × {} is past the limit of {} distances. Check that the first axis runs "
        "over stimuli, or compute it in parts with --against.",
        rows, columns, kMaxRdmCells);
  }
}

std::vector<std::string> get_labels_or_indices(const LabelledFeatures& features) {
  std::vector<std::string> labels = features.labels;
  while (labels.size() < features.rows.count) {
    labels.push_back(std::to_string(labels.size()));
  }
  return labels;
}

void require_defined(std::span<const RowSummary> summaries, std::span<const std::string> labels,
                     Metric metric, std::string_view axis_name) {
  for (std::size_t row = 0; row < summaries.size(); ++row) {
    const auto name = [&] {
      const bool is_labelled = labels[row] != std::to_string(row);
      return std::format("{} {} ({})", axis_name, row,
                         is_labelled ? "'" + labels[row] + "'" : "counting from 0");
    };
    if (!std::isfinite(summaries[row].length)) {
      throw InputError("The features of {} hold NaN or infinity. Remove it, or correct its values.",
                       name());
    }
    if ((metric == Metric::kCosine && summaries[row].length == 0) ||
        (metric == Metric::kCorrelation && summaries[row].centred_length == 0)) {
      throw InputError(
          "The features of {} are {}, so its {} distance is not defined. Remove it, or use the "
          "euclidean metric.",
          name(), metric == Metric::kCosine ? "all zero" : "constant", to_string(metric));
    }
  }
}

/// `matrix` has its labels; `features` has its rows, and then its columns if it is a cross matrix.
DistanceMatrix fill_rdm(DistanceMatrix matrix, const FeatureRows& features, Metric metric,
                        Progress& progress) {
  DistanceRequest request = {.only = metric};
  if (features.count > matrix.row_labels.size()) {
    request.first_column = matrix.row_labels.size();
  }
  const Distances distances = compute_distances(features, request, progress);
  require_defined(distances.rows, matrix.row_labels, metric, "row");
  require_defined(distances.columns, matrix.column_labels, metric, "column");
  matrix.values = distances[metric];
  matrix.metric = to_string(metric);
  return matrix;
}

FeatureRows view_stored_rows(const StoredArray& array, const SharedBytes& numbers) {
  FeatureRows rows;
  if (array.is_viewable<float>(numbers)) {
    rows = make_feature_rows(array.read<float>(numbers));
  } else {
    rows = {array.shape[0], count_elements(array.shape) / array.shape[0]};
    rows.load = [=, width = rows.width](std::size_t row, std::size_t first,
                                        std::span<double> destination) {
      array.read_range(numbers, row * width + first, destination);
    };
  }
  rows.release = [numbers] {
    numbers.release_pages();
  };
  return rows;
}

/// Keeps all the images' features: in memory if they fit, and otherwise on disk.
class ImageFeatureStore {
 public:
  ImageFeatureStore(std::size_t count, const RdmOptions& options)
      : count_(count), options_(options) {}

  void add(std::span<const FeatureMap> maps) {
    width_ = maps.front().size();
    if (count_ * width_ * sizeof(float) <= options_.memory_bytes) {
      maps_.insert(maps_.end(), maps.begin(), maps.end());
      return;
    }
    if (!scratch_) {
      scratch_.emplace(options_.scratch_directory / ".trompe-scratch-features",
                       Overwrite::kAnything);
    }
    expand_features(maps, [&](std::span<const float> values) {
      scratch_->write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    });
  }

  FeatureRows rows() const {
    if (!scratch_) {
      return make_feature_rows(maps_);
    }
    return view_stored_rows({NumberType(), {count_, width_}, {width_, 1}},
                            map_file(scratch_->descriptor()));
  }

 private:
  std::size_t count_;
  const RdmOptions& options_;
  std::size_t width_ = 0;
  std::vector<FeatureMap> maps_;
  std::optional<OutputFile> scratch_;
};

}  // namespace

LabelledFeatures open_features(const std::filesystem::path& path) {
  const SharedBytes bytes = map_file(path);
  const auto [array, offset] = parse_npy_header(bytes.view(), path.string());
  if (array.shape.empty() || count_elements(array.shape) == 0) {
    throw InputError(
        "'{}' holds no rows of features (its shape is {}). Save a row for each stimulus.",
        path.string(), describe_shape(array.shape));
  }
  return {view_stored_rows(array, bytes.part(offset, bytes.size - offset)),
          get_sidecar_labels(read_sidecar(path, array.shape), "labels", array.shape[0])};
}

Json describe_features_file(const std::filesystem::path& path) {
  const Json sidecar =
      read_sidecar(path, parse_npy_header(map_file(path).view(), path.string()).array.shape);
  Json description = {{"features", path.filename().string()}};
  for (const char* key : {"model", "layer", "input_size", "provenance"}) {
    if (sidecar.contains(key)) {
      description[key] = sidecar[key];
    }
  }
  return description;
}

DistanceMatrix compute_rdm(const LabelledFeatures& features,
                           const std::optional<LabelledFeatures>& against, Metric metric,
                           Progress& progress) {
  const LabelledFeatures& columns = against ? *against : features;
  require_rdm_limit(features.rows.count, columns.rows.count);
  return fill_rdm({{}, get_labels_or_indices(features), get_labels_or_indices(columns)},
                  against ? stack_rows(features.rows, against->rows) : features.rows, metric,
                  progress);
}

DistanceMatrix compute_rdm(const Observer& observer, const ImageSource& images,
                           const std::optional<ImageSource>& against, const RdmOptions& options,
                           Progress& progress) {
  const ImageSource& columns = against ? *against : images;
  require_rdm_limit(images.labels.size(), columns.labels.size());
  ImageFeatureStore store(images.labels.size() + (against ? against->labels.size() : 0), options);
  const auto keep = [&](std::span<const FeatureMap> maps) {
    store.add(maps);
  };
  stream_features(observer, options.layer, images, progress, keep);
  if (against) {
    stream_features(observer, options.layer, *against, progress, keep);
  }
  return fill_rdm({{}, images.labels, columns.labels}, store.rows(), options.metric, progress);
}

}  // namespace trompe
