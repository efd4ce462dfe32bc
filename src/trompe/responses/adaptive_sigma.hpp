#pragma once

#include <optional>
#include <span>

#include "trompe/analysis/psychometric.hpp"

namespace trompe {

/// An adaptive procedure gathers each participant's trials at their own PSE, so a curve through all
/// trials is too shallow. This is the sigma that a fixed design would have given: that within
/// participants and the spread of their PSEs, in quadrature. Each cluster is a participant.
///
/// Absent if all participants saw similar levels, or fewer than two have a PSE among theirs.
std::optional<double> estimate_adaptive_sigma(std::span<const BinaryTrial> trials);

}  // namespace trompe
