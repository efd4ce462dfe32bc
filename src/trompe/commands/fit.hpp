#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "trompe/responses/fit_results.hpp"
#include "trompe/responses/import.hpp"

namespace trompe {

struct FitRequest {
  std::vector<std::filesystem::path> files;
  ImportOptions import;
  /// Responses that are already loaded. If set, `files` are not read.
  std::shared_ptr<const Responses> responses;
  ChoiceFitOptions options;
  /// For a CSV file of each table that has rows. If empty, nothing is written.
  std::filesystem::path output_directory;
  bool force = false;
};

FitResults run_fit(const FitRequest& request, Progress& progress = get_silent_progress());

struct FitTable {
  /// Its key in JSON, and the stem of its file.
  std::string name;
  std::string title;
  Table table;
  bool is_by_participant = false;
};

/// A kind of response that the results lack has empty tables.
std::vector<FitTable> make_fit_tables(const FitResults& results);

}  // namespace trompe
