#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trompe/commands/bistable/bistable_results.hpp"
#include "trompe/commands/run_options.hpp"
#include "trompe/responses/import.hpp"

namespace trompe {

/// `kComparison` runs both models, and compares their dwell times with human ones.
enum class BistablePart { kNetwork, kOscillator, kComparison };

/// Enough runs to distinguish a serial correlation like the human one from none.
inline constexpr double kComparisonRuns = 4000;

struct BistableRequest {
  BistablePart part = BistablePart::kComparison;
  /// Its source and patterns are set from the fields below. In a comparison, `runs` defaults to
  /// `kComparisonRuns`.
  NeckerOptions network;
  /// As `parse_random_source` reads them. The second is optional.
  std::string random_source = "seed";
  std::string other_random_source;
  std::vector<std::filesystem::path> pattern_files;
  std::size_t pattern_size = kDefaultPatternSize;
  Assignments oscillator;
  /// If empty, a comparison sweeps a default range, and the oscillator alone none.
  std::vector<double> barrier_heights;
  Assignments measurement;
  /// Percept reports to use in place of the published dwell times: either read already, or files.
  std::optional<Responses> responses;
  std::vector<std::filesystem::path> response_files;
  ImportOptions import;
  std::uint64_t seed = 0;
};

struct BistableResult {
  std::optional<NeckerExperiment> networks;
  std::optional<OscillatorRun> oscillator;
  std::vector<BarrierSweepRow> sweep;
  std::optional<DwellComparison> comparison;
  Results results;
  /// Empty without an output directory.
  std::filesystem::path report;
};

BistableResult run_bistable(const BistableRequest& request, const RunOptions& options,
                            Progress& progress);

}  // namespace trompe
