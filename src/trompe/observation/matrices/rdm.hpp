#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trompe/analysis/distances.hpp"
#include "trompe/observation/image_features.hpp"
#include "trompe/observation/matrices/matrix_files.hpp"

namespace trompe {

struct RdmOptions {
  Metric metric = Metric::kEuclidean;
  std::string layer = "last";
  /// Features beyond this many bytes wait in a scratch file, which has no name and never stays.
  std::size_t memory_bytes = std::size_t{1} << 30;
  /// Not the system's temporary directory, which is often memory itself.
  std::filesystem::path scratch_directory = ".";
};

/// Rows of features with a label each.
struct LabelledFeatures {
  FeatureRows rows;
  /// Rows are numbered from 0 where there are none.
  std::vector<std::string> labels;
};

/// A NumPy file of any type, read in chunks and at its own precision, with its sidecar's labels.
LabelledFeatures open_features(const std::filesystem::path& path);

/// What a features file's sidecar says of its model, layer and provenance, and the file's name.
Json describe_features_file(const std::filesystem::path& path);

/// The square matrix, or with `against` the cross matrix. Throws, naming the row, if a distance is
/// not defined.
DistanceMatrix compute_rdm(const LabelledFeatures& features,
                           const std::optional<LabelledFeatures>& against, Metric metric,
                           Progress& progress);
DistanceMatrix compute_rdm(const Observer& observer, const ImageSource& images,
                           const std::optional<ImageSource>& against, const RdmOptions& options,
                           Progress& progress);

}  // namespace trompe
