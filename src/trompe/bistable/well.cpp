#include "trompe/bistable/well.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "trompe/core/error.hpp"

namespace trompe {
namespace {

// ħ² / 2m for an electron, in eV nm², from CODATA 2018.
constexpr double kElectronKineticScale = 0.0380998211615486;

void require_packet_fits(const ParameterValues& values, double span, double cell_size) {
  if (values.number("start") >= span) {
    throw InputError("start={} nm is outside the well, which is {:.6g} nm wide. Reduce it.",
                     values.number("start"), span);
  }
  if (values.number("barrier-width") >= span) {
    throw InputError("barrier-width={} nm fills the well, which is {:.6g} nm wide. Reduce it.",
                     values.number("barrier-width"), span);
  }
  for (const auto& [name, min_cell_count] : {std::pair("wavelength", 4), {"packet-width", 2}}) {
    if (values.number(name) < min_cell_count * cell_size) {
      throw InputError("{}={} nm is under {} cells of {:.6g} nm. Increase it, or use a finer grid.",
                       name, values.number(name), min_cell_count, cell_size);
    }
  }
}

}  // namespace

const std::vector<Parameter>& get_oscillator_parameters() {
  // clang-format off
  static const std::vector<Parameter> parameters = {
      {.name = "barrier", .unit = "eV", .default_value = 200.0, .minimum = 0, .maximum = 1e7,
       .is_assumed = true, .help = "Height of the barrier"},
      {.name = "barrier-width", .unit = "nm", .default_value = 0.021, .minimum = 0, .maximum = 1e6,
       .help = "Width of the barrier"},
      {.name = "depth", .unit = "eV", .default_value = 600.0, .minimum = 1e-6, .maximum = 1e7,
       .help = "Depth of the well"},
      {.name = "mass", .unit = "electron masses", .default_value = 1.0, .minimum = 1e-3,
       .maximum = 1e6, .help = "Mass of the particle"},
      {.name = "start", .unit = "nm", .default_value = 1.0, .minimum = 0, .maximum = 1e6,
       .help = "Centre of the packet at first, from the left wall"},
      {.name = "wavelength", .unit = "nm", .default_value = 0.16, .minimum = 1e-6, .maximum = 1e9,
       .help = "Wavelength of the packet, which moves to the right"},
      {.name = "packet-width", .unit = "nm", .default_value = 0.16, .minimum = 1e-6,
       .maximum = 1e6, .help = "σ of the packet's amplitude"},
      {.name = "cells", .default_value = 4001.0, .minimum = 11, .maximum = 1e6, .is_integer = true,
       .help = "Cells in the grid"},
      {.name = "cell-size", .unit = "nm", .default_value = 0.001, .minimum = 1e-7, .maximum = 1e3,
       .help = "Width of a cell"},
      {.name = "time-step", .unit = "fs", .default_value = 0.0, .minimum = 0, .maximum = 1e9,
       .help = "Length of a step; 0 means mΔx²/4ħ"},
      {.name = "steps", .default_value = 100'000.0, .minimum = 0, .maximum = 1e11,
       .is_integer = true, .help = "Steps to take"},
      {.name = "frames", .default_value = 200.0, .minimum = 1, .maximum = 1e5, .is_integer = true,
       .help = "Moments to record after the first"},
  };
  // clang-format on
  return parameters;
}

Well::Well(const ParameterValues& values)
    : Well(values, static_cast<std::size_t>(values.number("cells"))) {}

Well::Well(const ParameterValues& values, std::size_t cells) : potential_(cells) {
  const double length = values.number("cells") * values.number("cell-size");
  const double span = length - values.number("cell-size");
  const double depth = values.number("depth");
  const double barrier_width = values.number("barrier-width");
  const double kinetic_scale = kElectronKineticScale / values.number("mass");
  cell_size_ = span / (cells - 1);
  require_packet_fits(values, span, cell_size_);
  coupling_ = kinetic_scale / (cell_size_ * cell_size_);
  period_ = std::numbers::pi * kReducedPlanck * length / (2 * std::sqrt(depth * kinetic_scale));

  const auto parabola = [&](double x) {
    return 4 * depth * x * (x - length) / (length * length);
  };
  const double barrier_half_width = barrier_width / cell_size_ / 2;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const double offset = cell - (cells - 1) / 2.0;
    const double covered =
        std::min(offset + 0.5, barrier_half_width) - std::max(offset - 0.5, -barrier_half_width);
    potential_[cell] =
        parabola(cell * cell_size_) + values.number("barrier") * std::max(covered, 0.0);
  }

  // The packet is fastest, and its wavelength shortest, at the bottom of the well.
  const double fall = std::max(parabola(values.number("start")) + depth, 0.0);
  const double top_wavenumber = std::hypot(2 * std::numbers::pi / values.number("wavelength"),
                                           std::sqrt(fall / kinetic_scale));
  const double widest_cell = std::min({2 * std::numbers::pi / top_wavenumber / 16,
                                       values.number("packet-width") / 8, barrier_width / 3});
  min_cells_ = std::min<double>(cells, std::ceil(span / widest_cell) + 1);
}

double Well::get_left_fraction(std::size_t cell) const {
  return std::clamp(cells() / 2.0 - cell, 0.0, 1.0);
}

double Well::get_default_time_step() const {
  return kReducedPlanck / (8 * coupling_);
}

// Sturm's count for the Hamiltonian, which is tridiagonal.
std::size_t Well::count_energies_below(double energy) const {
  std::size_t count = 0;
  double pivot = INFINITY;
  for (std::size_t cell = 1; cell + 1 < cells(); ++cell) {
    pivot = 2 * coupling_ + potential_[cell] - energy - coupling_ * coupling_ / pivot;
    count += pivot < 0 ? 1 : 0;
  }
  return count;
}

// A mode of energy E grows unless |E|Δt < 2ħ.
double Well::compute_time_step_limit() const {
  constexpr int kBisections = 48;
  const auto [min_potential, max_potential] = std::ranges::minmax(potential_);
  double lower_bound = 0;
  double upper_bound = std::max(-min_potential, max_potential + 4 * coupling_);
  for (int step = 0; step < kBisections; ++step) {
    const double energy = (lower_bound + upper_bound) / 2;
    const bool bounds_all =
        count_energies_below(-energy) == 0 && count_energies_below(energy) == cells() - 2;
    (bounds_all ? upper_bound : lower_bound) = energy;
  }
  return 2 * kReducedPlanck / upper_bound;
}

void Well::require_stable(double time_step) const {
  const auto [min_potential, max_potential] = std::ranges::minmax(potential_);
  if (time_step * std::max(-min_potential, max_potential + 4 * coupling_) < 2 * kReducedPlanck) {
    return;
  }
  if (const double limit = compute_time_step_limit(); time_step >= limit) {
    // Five digits, rounded down, so that the step in the message is itself stable.
    const double digit = std::pow(10, std::floor(std::log10(limit)) - 4);
    throw InputError(
        "A time step of {:.5g} fs is unstable in this well. The largest stable one is {:.5g} fs: "
        "give a time-step of at most that.",
        time_step, (std::ceil(limit / digit) - 1) * digit);
  }
}

}  // namespace trompe
