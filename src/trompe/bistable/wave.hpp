#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "trompe/bistable/well.hpp"
#include "trompe/core/progress.hpp"

namespace trompe {

/// A wave function in a well, moved by Sullivan's FDTD scheme. The scheme keeps the imaginary part
/// half a step ahead of the real one; between calls, both are of the same moment.
class Wave {
 public:
  /// The Gaussian packet that the values describe. The well must outlive the wave. Throws if the
  /// step is unstable.
  Wave(const Well& well, const ParameterValues& values, double time_step);

  void advance(std::size_t steps, Progress& progress);

  /// The probability of each cell.
  std::vector<double> density() const;
  /// P(|0⟩), from a `density`.
  double compute_left_probability(std::span<const double> density) const;
  /// Σ(Rₙ² + Iₙ₋½·Iₙ₊½), which the scheme conserves.
  double compute_conserved_norm() const;
  double energy() const;

  /// Projects on to one half of the well, as a measurement that found the particle there does.
  void collapse(bool to_left);

 private:
  /// HΔt/ħ applied to one part, at one cell.
  double apply_hamiltonian(const std::vector<double>& part, std::size_t cell) const;
  void shift_imaginary_part(double steps);
  void normalise();

  const Well& well_;
  double time_step_;
  double coupling_;
  std::vector<double> diagonal_;
  std::vector<double> real_;
  std::vector<double> imaginary_;
};

}  // namespace trompe
