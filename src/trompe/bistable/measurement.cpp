#include "trompe/bistable/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "trompe/bistable/wave.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/random.hpp"

namespace trompe {

const std::vector<Parameter>& get_measurement_parameters() {
  // clang-format off
  static const std::vector<Parameter> parameters = {
      {.name = "interval", .unit = "fs", .default_value = 0.0, .minimum = 0, .maximum = 1e6,
       .is_assumed = true, .help = "Time between measurements; 0 means half the well's period"},
      {.name = "measurements", .default_value = 32.0, .minimum = 2, .maximum = 1e7,
       .is_integer = true, .is_assumed = true, .help = "Measurements in a block"},
      {.name = "blocks", .default_value = 64.0, .minimum = 1, .maximum = 1e5, .is_integer = true,
       .is_assumed = true, .help = "Blocks, each of which starts from the first packet"},
      {.name = "measurement-cells", .default_value = 0.0, .minimum = 0, .maximum = 1e6,
       .is_integer = true, .is_assumed = true,
       .help = "Cells of the grid that is measured; 0 means the fewest that resolve the packet"},
  };
  // clang-format on
  return parameters;
}

MeasuredOscillator measure_oscillator(const Assignments& oscillator, const Assignments& measurement,
                                      std::uint64_t seed, Progress& progress) {
  constexpr double kNotableHeating = 0.1;
  constexpr double kMaxStepsInInterval = 1e11;
  const ParameterValues values(get_oscillator_parameters(), oscillator);
  const ParameterValues plan(get_measurement_parameters(), measurement);
  if (plan.number("measurement-cells") > 0 && plan.number("measurement-cells") < 3) {
    throw InputError("measurement-cells must be 0 or at least 3, got {}.",
                     plan.number("measurement-cells"));
  }
  const auto given_cells = static_cast<std::size_t>(plan.number("measurement-cells"));
  const Well well(values, given_cells > 0 ? given_cells : Well(values).min_cells());
  const double interval = plan.number("interval") > 0 ? plan.number("interval") : well.period() / 2;
  const double steps = std::ceil(
      interval / std::min(well.get_default_time_step(), well.compute_time_step_limit() / 2));
  if (steps > kMaxStepsInInterval) {
    throw InputError("interval={:.4g} fs needs {:.3g} steps, and the limit is {:.3g}. Reduce it.",
                     interval, steps, kMaxStepsInInterval);
  }

  const Wave packet(well, values, interval / steps);
  const double height = packet.energy() - std::ranges::min(well.potential());
  const auto count = static_cast<std::size_t>(plan.number("measurements"));
  std::vector<PerceptRecorder> recorders(static_cast<std::size_t>(plan.number("blocks")));
  std::vector<double> energy_gains(recorders.size());
  Task task(progress, "Measuring the oscillator", recorders.size() * count);
  parallel_for(recorders.size(), [&](std::size_t block) {
    Random random(seed, "bistable measurement", block);
    Wave wave = packet;
    for (std::size_t index = 0; index < count; ++index) {
      wave.advance(static_cast<std::size_t>(steps), progress);
      const double p0 = wave.compute_left_probability(wave.density());
      const bool found_left = random.uniform() < p0;
      wave.collapse(found_left);
      recorders[block].record(found_left, p0);
      task.advance();
    }
    energy_gains[block] = wave.energy() - packet.energy();
  });

  const std::string method = std::format(
      "The side of the well is measured every {:.4g} fs, on {} cells, and the wave collapses "
      "there.",
      interval, well.cells());
  return {.percepts = PerceptRecorder::gather("oscillator", method, std::move(recorders)),
          .interval = interval,
          .cells = well.cells(),
          .energy_gain = mean(energy_gains),
          .is_heated = mean(energy_gains) > kNotableHeating * height};
}

}  // namespace trompe
