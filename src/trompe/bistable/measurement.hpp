#pragma once

#include <cstdint>
#include <vector>

#include "trompe/bistable/percepts.hpp"
#include "trompe/core/parameters.hpp"
#include "trompe/core/progress.hpp"

namespace trompe {

/// interval, measurements, blocks and measurement-cells.
const std::vector<Parameter>& get_measurement_parameters();

struct MeasuredOscillator {
  ModelPercepts percepts;
  /// In femtoseconds.
  double interval = 0;
  std::size_t cells = 0;
  /// A sharp measurement heats the particle. This is the mean rise over a block, in eV.
  double energy_gain = 0;
  /// The rise is over a tenth of the packet's energy above the bottom of the well. How fast a wave
  /// heats depends on the grid, so the dwell times then do too.
  bool is_heated = false;
};

/// Turns the deterministic oscillator into percepts: at every interval, the side of the well is
/// measured, and the wave collapses on to the side found. Each block of measurements starts from
/// the first packet.
MeasuredOscillator measure_oscillator(const Assignments& oscillator, const Assignments& measurement,
                                      std::uint64_t seed, Progress& progress);

}  // namespace trompe
