#include "trompe/bistable/oscillator.hpp"

#include <algorithm>
#include <cmath>

#include "trompe/bistable/wave.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/parallel.hpp"

namespace trompe {
namespace {

double choose_time_step(const ParameterValues& values, const Well& well) {
  const double given = values.number("time-step");
  return given > 0 ? given : well.get_default_time_step();
}

void record_frame(const Wave& wave, std::size_t step, OscillatorRun& run) {
  const std::vector<double> density = wave.density();
  const std::span<float> row = run.density.row(run.trace.size());
  const double cell_size = run.well.cell_size();
  const double cells_per_nanometre = 1 / cell_size;
  double mean_cell = 0;
  double mean_square = 0;
  for (std::size_t cell = 0; cell < density.size(); ++cell) {
    row[cell] = static_cast<float>(density[cell] * cells_per_nanometre);
    mean_cell += density[cell] * cell;
    mean_square += density[cell] * cell * cell;
  }
  run.p0 = wave.compute_left_probability(density);
  run.trace.push_back({step, step * run.time_step, run.p0, 1 - run.p0, mean_cell * cell_size,
                       std::sqrt(mean_square - mean_cell * mean_cell) * cell_size});
}

}  // namespace

OscillatorRun run_oscillator(const Assignments& parameters, Progress& progress) {
  constexpr std::size_t kMaxDensities = 250'000'000;
  const ParameterValues values(get_oscillator_parameters(), parameters);
  OscillatorRun run = {.values = values, .well = Well(values)};
  const auto steps = static_cast<std::size_t>(values.number("steps"));
  const auto frames = std::min(steps, static_cast<std::size_t>(values.number("frames")));
  if (frames * run.well.cells() > kMaxDensities) {
    throw InputError("frames={} of cells={} exceeds the limit of {} values. Record fewer frames.",
                     frames, run.well.cells(), kMaxDensities);
  }
  run.time_step = choose_time_step(values, run.well);
  Wave wave(run.well, values, run.time_step);
  run.energy = wave.energy();
  run.density = Tensor({frames + 1, run.well.cells()});
  const double first_norm = wave.compute_conserved_norm();

  record_frame(wave, 0, run);
  Task task(progress, "Moving the wave packet", frames);
  for (std::size_t frame = 1; frame <= frames; ++frame) {
    const std::size_t step = steps * frame / frames;
    wave.advance(step - steps * (frame - 1) / frames, progress);
    record_frame(wave, step, run);
    task.advance();
  }
  run.norm_drift = wave.compute_conserved_norm() / first_norm - 1;
  return run;
}

std::vector<BarrierSweepRow> sweep_barrier(const Assignments& parameters,
                                           std::span<const double> heights, Progress& progress) {
  const auto values_at = [&](double height) {
    Assignments assignments = parameters;
    assignments.push_back({"barrier", height});
    return ParameterValues(get_oscillator_parameters(), assignments);
  };
  for (const double height : heights) {
    const ParameterValues values = values_at(height);
    const Well well(values);
    well.require_stable(choose_time_step(values, well));
  }
  std::vector<BarrierSweepRow> sweep(heights.size());
  Task task(progress, "Sweeping the barrier", heights.size());
  parallel_for(heights.size(), [&](std::size_t index) {
    const ParameterValues values = values_at(heights[index]);
    const Well well(values);
    Wave wave(well, values, choose_time_step(values, well));
    wave.advance(static_cast<std::size_t>(values.number("steps")), progress);
    const double p0 = wave.compute_left_probability(wave.density());
    sweep[index] = {heights[index], p0, 1 - p0};
    task.advance();
  });
  return sweep;
}

std::vector<double> make_barrier_range(double first, double last, double spacing) {
  constexpr double kMaxHeights = 10'000;
  constexpr double kRounding = 1e-9;
  const double count = std::floor((last - first) / spacing + kRounding) + 1;
  if (!(spacing > 0 && count >= 1 && count <= kMaxHeights)) {
    throw InputError(
        "There is no sweep from {} to {} eV in steps of {}. Give a rising range of at most {} "
        "heights, such as 0:500:50.",
        first, last, spacing, kMaxHeights);
  }
  std::vector<double> heights(static_cast<std::size_t>(count));
  for (std::size_t index = 0; index < heights.size(); ++index) {
    heights[index] = first + index * spacing;
  }
  return heights;
}

}  // namespace trompe
