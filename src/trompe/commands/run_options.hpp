#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trompe/execution/work.hpp"
#include "trompe/io/output_directory.hpp"
#include "trompe/results/results.hpp"

namespace trompe {

/// Where a command does its work and writes its results.
struct RunOptions {
  /// For the results and their report. If empty, nothing is written.
  std::filesystem::path output_directory;
  /// Whether files that this command did not write may be replaced.
  bool force = false;
  /// If `work.cache` is empty, the cache is in the output directory, if there is one.
  WorkOptions work;
};

/// One run of a command that produces `Results`. Construct it before long work: it locks the output
/// directory until it is destroyed, and rejects one that `publish` could not write.
class CommandRun {
 public:
  /// `command` is the command's name, such as "study". `inputs` are the files and directories that
  /// the run reads, which it never replaces or removes.
  CommandRun(std::string_view command, const RunOptions& options,
             const std::vector<std::filesystem::path>& inputs = {});

  const WorkOptions& get_work_options() const { return work_; }

  /// Saves the results and their report, and returns the report's path, which is empty if there is
  /// no output directory. `missing_models` names the models whose weights were unavailable.
  /// If the directory holds results that lack fewer models, they stay, and the new ones go into its
  /// subdirectory `incomplete`.
  std::filesystem::path publish(const Results& results,
                                const std::vector<std::string>& missing_models = {});

 private:
  std::string command_;
  Overwrite overwrite_;
  std::vector<std::filesystem::path> inputs_;
  std::optional<OutputDirectory> directory_;
  WorkOptions work_;
};

}  // namespace trompe
