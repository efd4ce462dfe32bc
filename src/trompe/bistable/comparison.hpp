#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trompe/bistable/human_dwell.hpp"
#include "trompe/bistable/measurement.hpp"
#include "trompe/bistable/network.hpp"
#include "trompe/bistable/rivalry.hpp"

namespace trompe {

/// One model's dwell times, divided by their mean, against the human ones.
struct JudgedModel {
  std::string method;
  bool is_fitted = false;
  /// Its `observer` is the model's name, and its mean is in the model's own unit of time.
  DwellStatistics statistics;
  std::vector<double> relative_durations;
  /// The `compute_distance_from_gamma` for the human fit.
  double shape_distance = 0;
  /// Whether a two-sample Kolmogorov-Smirnov test at 5% is sure to distinguish it from the human
  /// data. Both verdicts are absent when the model switched too seldom.
  std::optional<bool> shape_differs;
  /// Whether its interval for the serial correlation misses the human one.
  std::optional<bool> lag1_differs;
};

JudgedModel judge_model(const ModelPercepts& percepts, const HumanDwellTimes& humans);

struct DwellComparison {
  HumanDwellTimes humans;
  MeasuredOscillator oscillator;
  FittedRivalry rivalry;
  /// The network, the oscillator, a coin flip and the rivalry model.
  std::vector<JudgedModel> models;
};

DwellComparison compare_with_humans(const NeckerRuns& runs, const Assignments& oscillator,
                                    const Assignments& measurement, HumanDwellTimes humans,
                                    std::uint64_t seed, Progress& progress);

}  // namespace trompe
