#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "trompe/commands/run_options.hpp"
#include "trompe/measurement/measure.hpp"
#include "trompe/measurement/scoreboard.hpp"
#include "trompe/responses/import.hpp"

namespace trompe {

struct MeasureRequest {
  MeasureOptions options;
  /// For the models that are named in `options`.
  std::string device = "cpu";
  /// If there are any, they are read into `options.responses`.
  std::vector<std::filesystem::path> response_files;
  ImportOptions import;
  /// Earlier measurements, or their directories. If there are any, they are combined, and the
  /// members above are ignored.
  std::vector<std::variant<Results, std::filesystem::path>> parts;
  /// A table of the user's own scores for each model; none if empty.
  std::filesystem::path scores_file;
};

struct MeasureOutcome {
  Measurement measurement;
  Results results;
  /// Empty if there is no output directory.
  std::filesystem::path report;
};

MeasureOutcome run_measure(const MeasureRequest& request, const RunOptions& options,
                           Progress& progress);

}  // namespace trompe
