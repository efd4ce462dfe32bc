#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "trompe/bistable/network.hpp"
#include "trompe/bistable/percepts.hpp"
#include "trompe/core/record.hpp"

// The bistable models' tables. The oscillator's trace and sweep are in bistable/oscillator.hpp.

namespace trompe {

struct EnsembleRow {
  static constexpr std::string_view kTable = "bistable-ensembles";
  std::string source;
  std::size_t runs = 0;
  std::size_t failed = 0;
  std::size_t silent = 0;
  double mean_p0 = 0;
  double superposition_share = 0;
  double lag1 = 0;
  double lag1_lo = 0;
  double lag1_hi = 0;
  double mean_dwell = 0;
  TROMPE_FIELDS(source, runs, failed, silent, mean_p0, superposition_share, lag1, lag1_lo, lag1_hi,
                mean_dwell)
};

struct NetworkRunRow {
  static constexpr std::string_view kTable = "bistable-runs";
  std::string source;
  std::size_t run = 0;
  double p0 = 0;
  double p1 = 0;
  RunOutcome outcome = RunOutcome::kTrained;
  TROMPE_FIELDS(source, run, p0, p1, outcome)
};

struct NetworkHistogramRow {
  static constexpr std::string_view kTable = "bistable-answers";
  std::string source;
  double p0_from = 0;
  double p0_to = 0;
  double share = 0;
  TROMPE_FIELDS(source, p0_from, p0_to, share)
};

struct SourceTestRow {
  static constexpr std::string_view kTable = "bistable-source-test";
  std::string first;
  std::string second;
  double distance = 0;
  double p_value = 0;
  TROMPE_FIELDS(first, second, distance, p_value)
};

struct PerceptThresholdRow {
  static constexpr std::string_view kTable = "bistable-thresholds";
  double clear_margin = kClearMargin;
  TROMPE_FIELDS(clear_margin)
};

struct WellRow {
  static constexpr std::string_view kTable = "bistable-well";
  double x_nm = 0;
  double potential_ev = 0;
  TROMPE_FIELDS(x_nm, potential_ev)
};

/// The dwell times of one model, or of the human observers.
struct DwellVerdict {
  std::string source;
  std::size_t n = 0;
  double mean = 0;
  double cv = 0;
  double gamma_shape = 0;
  double shape_distance = 0;
  std::optional<bool> shape_differs;
  double lag1 = 0;
  double lag1_lo = 0;
  double lag1_hi = 0;
  std::optional<bool> lag1_differs;
  double mixed_share = 0;
  TROMPE_FIELDS(source, n, mean, cv, gamma_shape, shape_distance, shape_differs, lag1, lag1_lo,
                lag1_hi, lag1_differs, mixed_share)
};

struct DwellComparisonRow {
  static constexpr std::string_view kTable = "bistable-dwell";
  DwellVerdict verdict;
  bool fitted = false;
  std::string method;
  TROMPE_FIELDS(verdict, fitted, method)
};

struct DwellObserverRow {
  static constexpr std::string_view kTable = "bistable-observers";
  DwellStatistics dwell;
  TROMPE_FIELDS(dwell)
};

struct DwellHistogramRow {
  static constexpr std::string_view kTable = "bistable-dwell-histogram";
  std::string source;
  double from = 0;
  double to = 0;
  /// Absent for a source that has only summary statistics.
  std::optional<double> density;
  double human_gamma_density = 0;
  TROMPE_FIELDS(source, from, to, density, human_gamma_density)
};

}  // namespace trompe
