#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "trompe/core/parameters.hpp"

namespace trompe {

// Lengths are in nanometres, times in femtoseconds and energies in electronvolts.

/// ħ, from CODATA 2018.
inline constexpr double kReducedPlanck = 0.6582119569509066;

/// The well, its barrier, the packet and the solver's steps.
const std::vector<Parameter>& get_oscillator_parameters();

/// A parabolic well with a barrier at its centre, on a grid whose end cells are walls.
class Well {
 public:
  /// Throws if the grid cannot hold the barrier and the packet.
  explicit Well(const ParameterValues& values);
  /// The same well on another number of cells.
  Well(const ParameterValues& values, std::size_t cells);

  std::size_t cells() const { return potential_.size(); }
  double cell_size() const { return cell_size_; }
  std::span<const double> potential() const { return potential_; }
  /// ħ² / 2mΔx², the energy that joins neighbouring cells.
  double coupling() const { return coupling_; }
  /// The period of the motion without the barrier.
  double period() const { return period_; }

  /// How much of a cell lies left of the centre: 1, 0, or a half for the centre's own.
  double get_left_fraction(std::size_t cell) const;

  /// mΔx² / 4ħ.
  double get_default_time_step() const;
  /// The scheme is stable for any step shorter than this, and for no longer one.
  double compute_time_step_limit() const;
  /// Throws, naming the largest stable step, unless this one is stable.
  void require_stable(double time_step) const;

  /// The minimum number of cells, and no more than it has, that still resolve the packet and the
  /// barrier.
  std::size_t min_cells() const { return min_cells_; }

 private:
  std::size_t count_energies_below(double energy) const;

  std::vector<double> potential_;
  double cell_size_ = 0;
  double coupling_ = 0;
  double period_ = 0;
  std::size_t min_cells_ = 0;
};

}  // namespace trompe
