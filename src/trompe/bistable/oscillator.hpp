#pragma once

#include <span>
#include <vector>

#include "trompe/bistable/well.hpp"
#include "trompe/core/array.hpp"
#include "trompe/core/progress.hpp"
#include "trompe/core/record.hpp"

namespace trompe {

struct PacketTraceRow {
  static constexpr std::string_view kTable = "bistable-trace";
  std::size_t step = 0;
  double time_fs = 0;
  double p0 = 0;
  double p1 = 0;
  double mean_nm = 0;
  double width_nm = 0;
  TROMPE_FIELDS(step, time_fs, p0, p1, mean_nm, width_nm)
};

/// The state after the last step, for one height of the barrier.
struct BarrierSweepRow {
  static constexpr std::string_view kTable = "bistable-sweep";
  double barrier_ev = 0;
  double p0 = 0;
  double p1 = 0;
  TROMPE_FIELDS(barrier_ev, p0, p1)
};

/// A packet's motion in the well. The left half is |0⟩ and the right half |1⟩.
struct OscillatorRun {
  ParameterValues values;
  Well well;
  double time_step = 0;
  /// The packet's mean energy.
  double energy = 0;
  /// The relative change, from first to last, of the norm that the scheme conserves.
  double norm_drift = 0;
  /// P(|0⟩) after the last step.
  double p0 = 0;
  /// A row for each frame.
  std::vector<PacketTraceRow> trace;
  /// (frame, cell), as probability per nanometre.
  Tensor density;
};

/// Takes assignments to `get_oscillator_parameters`. An unstable step is rejected before any is
/// taken.
OscillatorRun run_oscillator(const Assignments& parameters, Progress& progress);

std::vector<BarrierSweepRow> sweep_barrier(const Assignments& parameters,
                                           std::span<const double> heights, Progress& progress);

/// From `first` up to and including `last`.
std::vector<double> make_barrier_range(double first, double last, double spacing);

}  // namespace trompe
