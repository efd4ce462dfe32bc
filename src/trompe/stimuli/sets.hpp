#pragma once

#include <string>
#include <vector>

#include "trompe/core/parameters.hpp"
#include "trompe/core/table.hpp"
#include "trompe/stimuli/figure.hpp"
#include "trompe/stimuli/scene.hpp"

namespace trompe {

struct Stimulus {
  /// The factors that vary in its set, such as "fins=arrows length=200".
  std::string label;
  ParameterValues values;
  Scene scene;
};

/// Plain data, with no reference to its Figure.
struct StimulusSet {
  std::string figure;
  /// The parameters that vary.
  std::vector<std::string> factors;
  std::vector<Stimulus> stimuli;
};

/// Every combination of the figure's factors. Each of `changes` replaces the factor of that name,
/// or is added as the fastest; one with a single level just fixes a parameter.
StimulusSet make_stimulus_set(const Figure& figure, const std::vector<Factor>& changes = {});

/// The same stimulus, under the same label, with some parameters changed.
Stimulus vary_stimulus(const Figure& figure, const Stimulus& stimulus, const Assignments& changes);

/// The stimulus with a signed setting applied, in the unit of the figure's `setting` parameter.
Stimulus make_perceived_stimulus(const Figure& figure, const Stimulus& stimulus, double setting);

/// A row for each stimulus: its label and the factors.
Table list_conditions(const StimulusSet& set);

}  // namespace trompe
