#pragma once

#include <span>
#include <string>

#include "trompe/analysis/dwell.hpp"

namespace trompe {

/// The human observers whom the models are compared with.
struct HumanDwellTimes {
  /// Where the figures come from, as a sentence.
  std::string credit;
  /// The built-in figures have no `relative_durations`.
  DwellAnalysis analysis;
  /// The pool's `compute_distance_from_gamma` for its own fit.
  double shape_distance = 0;
};

/// Figures for five observers of the Necker cube.
HumanDwellTimes load_published_dwell_times();

/// Whether the reports have enough complete, clear phases to compare with.
bool has_enough_dwell_times(std::span<const PerceptBlock> blocks);

/// From a user's percept reports; `origin` names them. Throws unless there are enough.
HumanDwellTimes analyse_reported_dwell_times(std::span<const PerceptBlock> blocks,
                                             const std::string& origin);

}  // namespace trompe
