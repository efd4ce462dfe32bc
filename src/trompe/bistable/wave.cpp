#include "trompe/bistable/wave.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "trompe/kernels/leapfrog.hpp"

namespace trompe {

Wave::Wave(const Well& well, const ParameterValues& values, double time_step)
    : well_(well),
      time_step_(time_step),
      coupling_(well.coupling() * time_step / kReducedPlanck),
      real_(well.cells()),
      imaginary_(well.cells()) {
  well.require_stable(time_step);
  for (const double potential : well.potential()) {
    diagonal_.push_back(2 * coupling_ + potential * time_step / kReducedPlanck);
  }
  const double start = values.number("start");
  const double width = values.number("packet-width");
  const double wavenumber = 2 * std::numbers::pi / values.number("wavelength");
  for (std::size_t cell = 1; cell + 1 < well.cells(); ++cell) {
    const double offset = cell * well.cell_size() - start;
    // The floor keeps the far tail out of the subnormal numbers, which are slow.
    const double amplitude = std::exp(-std::min(std::pow(offset / width, 2) / 2, 200.0));
    real_[cell] = amplitude * std::cos(wavenumber * offset);
    imaginary_[cell] = amplitude * std::sin(wavenumber * offset);
  }
  normalise();
}

void Wave::advance(std::size_t steps, Progress& progress) {
  constexpr std::size_t kCellUpdatesBetweenChecks = 200'000'000;
  const std::size_t stride = kCellUpdatesBetweenChecks / real_.size();
  shift_imaginary_part(0.5);
  for (std::size_t done = 0; done < steps; done += stride) {
    progress.throw_if_cancelled();
    advance_leapfrog(real_, imaginary_, diagonal_, coupling_, std::min(stride, steps - done));
  }
  shift_imaginary_part(-0.5);
}

std::vector<double> Wave::density() const {
  std::vector<double> density(real_.size());
  double total = 0;
  for (std::size_t cell = 0; cell < density.size(); ++cell) {
    density[cell] = real_[cell] * real_[cell] + imaginary_[cell] * imaginary_[cell];
    total += density[cell];
  }
  const double scale = 1 / total;
  for (double& probability : density) {
    probability *= scale;
  }
  return density;
}

double Wave::compute_left_probability(std::span<const double> density) const {
  double probability = 0;
  for (std::size_t cell = 0; cell <= density.size() / 2; ++cell) {
    probability += well_.get_left_fraction(cell) * density[cell];
  }
  return std::min(probability, 1.0);
}

double Wave::compute_conserved_norm() const {
  double norm = 0;
  for (std::size_t cell = 1; cell + 1 < real_.size(); ++cell) {
    const double half_step = apply_hamiltonian(real_, cell) / 2;
    norm +=
        real_[cell] * real_[cell] + (imaginary_[cell] + half_step) * (imaginary_[cell] - half_step);
  }
  return norm;
}

double Wave::energy() const {
  double phase_per_step = 0;
  double norm = 0;
  for (const auto* part : {&real_, &imaginary_}) {
    for (std::size_t cell = 1; cell + 1 < part->size(); ++cell) {
      phase_per_step += (*part)[cell] * apply_hamiltonian(*part, cell);
      norm += (*part)[cell] * (*part)[cell];
    }
  }
  return phase_per_step / norm * kReducedPlanck / time_step_;
}

void Wave::collapse(bool to_left) {
  for (std::size_t cell = 0; cell < real_.size(); ++cell) {
    const double kept =
        std::sqrt(to_left ? well_.get_left_fraction(cell) : 1 - well_.get_left_fraction(cell));
    real_[cell] *= kept;
    imaginary_[cell] *= kept;
  }
  normalise();
}

double Wave::apply_hamiltonian(const std::vector<double>& part, std::size_t cell) const {
  return diagonal_[cell] * part[cell] - coupling_ * (part[cell - 1] + part[cell + 1]);
}

void Wave::shift_imaginary_part(double steps) {
  for (std::size_t cell = 1; cell + 1 < real_.size(); ++cell) {
    imaginary_[cell] -= steps * apply_hamiltonian(real_, cell);
  }
}

void Wave::normalise() {
  double total = 0;
  for (std::size_t cell = 0; cell < real_.size(); ++cell) {
    total += real_[cell] * real_[cell] + imaginary_[cell] * imaginary_[cell];
  }
  const double scale = 1 / std::sqrt(total);
  for (std::size_t cell = 0; cell < real_.size(); ++cell) {
    real_[cell] *= scale;
    imaginary_[cell] *= scale;
  }
}

}  // namespace trompe
