#pragma once

#include <map>
#include <string>

#include "trompe/core/progress.hpp"
#include "trompe/experiment/manifest.hpp"

namespace trompe {

/// File contents by relative path.
using FileMap = std::map<std::string, std::string>;

/// A compiled design: all that the local server or a static site shows, with no figure code.
struct ExperimentBundle {
  /// The SHA-256 of the manifest. Files are named by their content, so it covers them too.
  std::string id;
  /// The design as JSON, for reference.
  std::string design;
  BundleManifest manifest;
  FileMap files;
};

/// Draws every stimulus. Throws if a block cannot be drawn, or the design exceeds a limit.
ExperimentBundle compile_bundle(const ExperimentDesign& design,
                                Progress& progress = get_silent_progress());

/// Needs no drawing. It omits the columns of image tables.
ExportSettings make_export_settings(const ExperimentDesign& design);

}  // namespace trompe
