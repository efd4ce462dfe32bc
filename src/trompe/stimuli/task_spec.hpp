#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "trompe/core/parameters.hpp"
#include "trompe/core/record.hpp"
#include "trompe/stimuli/factor.hpp"

namespace trompe {

/// The settings that a participant can reach, in fine steps from 0.
struct SettingRange {
  int min = 0;
  int max = 0;
  /// A trial starts within this many steps of 0.
  int start_radius = 0;
  /// Whether the keys D and W decrease the setting, so that they always act in one direction on the
  /// screen.
  bool is_reversed = false;
  TROMPE_FIELDS(min, max, start_radius, is_reversed)
};

enum class AdjustmentLayout {
  kFigureAlone,
  kPlainTargetsAbove,
  /// The figure is static. Each of its two targets is copied below it, with a control of its own.
  kAdjustedTargetsBelow,
};

/// The participant adjusts the parameter `setting`.
struct AdjustmentSpec {
  AdjustmentLayout layout = AdjustmentLayout::kFigureAlone;
  double steps_per_unit = 1;
  /// Fine steps in one coarse step.
  int coarse_steps = 10;
  std::function<SettingRange(const ParameterValues& values, std::size_t control)> get_range;
};

/// The participant ranks the values 1, 2 and 3 of `parameter` by similarity to the value 0.
struct RankingSpec {
  std::string parameter;
};

struct RatingSpec {
  /// The key for each rating, from 0.
  std::vector<std::string> keys;
};

/// A speeded choice over the parameters `context` and `difference`. The question and the responses
/// are those of the figure's `Judgement`.
struct ChoiceSpec {};

/// The participant holds a key for the current percept of an ambiguous figure.
struct PerceptSpec {
  std::string parameter;
  std::string ambiguous_value;
  /// The values of `parameter` that depict the percepts of the left and the right arrow key.
  std::array<std::string, 2> percepts;
  std::array<std::string, 2> labels;
};

/// A figure's block in the demo experiment, which has no practice trials.
struct DemoBlock {
  /// Changes to the figure's published set.
  std::vector<Factor> levels;
  std::size_t repeats = 1;
};

/// What a participant does with a figure in the experiment. In its texts, "[A]" is drawn as a key.
struct TaskSpec {
  /// The importer's `ResponseKind` has the same order.
  std::variant<ChoiceSpec, AdjustmentSpec, RankingSpec, RatingSpec, PerceptSpec> kind;
  /// Paragraphs that precede the block, and the line below each trial. A choice generates both.
  std::vector<std::string> instructions;
  std::string hint;
  /// Multiplies the figure's size, unless the design gives a scale.
  double default_scale = 1;
  std::optional<DemoBlock> demo;
};

}  // namespace trompe
