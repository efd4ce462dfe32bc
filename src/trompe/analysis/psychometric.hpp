#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/progress.hpp"

// P(yes) = 0.02 + 0.96 Φ((level - pse) / sigma), fitted by maximum likelihood.

namespace trompe {

struct BinaryTrial {
  double level = 0;
  bool yes = false;
  /// Counts up from 0. See `PseBootstrapOptions::resamples_clusters`.
  std::size_t cluster = 0;
  /// The number of trials that this entry represents. It is positive, and may be fractional.
  double weight = 1;
};

enum class PsychometricShape {
  kSloped,
  /// The responses jump from no to yes with no slope to measure, so there is no sigma.
  kStep,
  /// They do not rise with the level, so there is neither a PSE nor a sigma.
  kNotRising,
};

struct PsychometricFit {
  PsychometricShape shape = PsychometricShape::kNotRising;
  double pse = 0;
  double sigma = 0;
  /// The PSEs that fit about as well: the levels on either side of a step, and otherwise the PSE
  /// itself. Infinite when the responses do not rise.
  Interval pse_range;
  /// Twice the log-likelihood that the fit gains over responses that ignore the level.
  double evidence = 0;
};

PsychometricFit fit_psychometric(std::span<const BinaryTrial> trials);

struct PseBootstrapOptions {
  std::size_t resamples = 2000;
  /// Whether whole clusters are resampled, or single trials.
  bool resamples_clusters = false;
  std::uint64_t seed = 0;
  /// Names the random stream, so that a fit does not depend on which others are made.
  std::string stream;
};

/// The 95% percentile interval of the PSE.
Interval bootstrap_pse(std::span<const BinaryTrial> trials, const PseBootstrapOptions& options,
                       Progress& progress = get_silent_progress());

}  // namespace trompe
