#include "trompe/experiment/scoring.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "trompe/core/error.hpp"
#include "trompe/core/validation.hpp"

namespace trompe {
namespace {

std::size_t require_index(std::string_view name, std::size_t index, std::size_t count) {
  if (index >= count) {
    throw InputError("'{}' must be below {}, got {}.", name, count, index);
  }
  return index;
}

template <typename Value>
const Value& require_member(std::string_view name, const std::optional<Value>& value) {
  if (!value) {
    throw InputError("The response lacks '{}'.", name);
  }
  return *value;
}

double round_to_four_decimals(double value) {
  return std::round(value * 1e4) / 1e4;
}

TrialResult score_task(const AdjustmentTask& task, const PlannedTrial& trial,
                       const TrialResponse& response) {
  const std::vector<std::size_t>& frames = require_member("frames", response.frames);
  if (frames.empty() || frames.size() != task.ranges.size() ||
      frames.size() != trial.arrangement.size()) {
    throw InputError("'frames' must have {} entries, got {}.", task.ranges.size(), frames.size());
  }
  const auto get_steps = [&](std::size_t control) {
    const SettingRange& range = task.ranges[control];
    return get_frame_steps(range, require_index("frames", frames[control], count_frames(range)));
  };
  TrialResult result;
  result.start = get_frame_steps(task.ranges[0], trial.arrangement[0]) / task.steps_per_unit;
  result.bias = get_steps(0) / task.steps_per_unit;
  if (frames.size() > 1) {
    result.upper_tilt = result.bias;
    result.lower_tilt = get_steps(1) / task.steps_per_unit;
    result.bias = (get_steps(0) + get_steps(1)) / (2 * task.steps_per_unit);
  }
  if (task.is_length) {
    const DisplayState& display = response.display;
    result.bias_deg =
        round_to_four_decimals(*result.bias * display.scale / display.pixels_per_degree);
  }
  return result;
}

TrialResult score_task(const RankingTask&, const PlannedTrial& trial,
                       const TrialResponse& response) {
  const std::vector<std::size_t>& order = require_member("order", response.order);
  const std::size_t count = trial.arrangement.size();
  if (!std::ranges::is_permutation(order, std::views::iota(std::size_t{0}, count))) {
    throw InputError("'order' must name each of the {} panels once.", count);
  }
  TrialResult result{.ranking = "", .arrangement = ""};
  for (std::size_t rank = 0; rank < count; ++rank) {
    *result.ranking += std::to_string(trial.arrangement[order[rank]]);
    *result.arrangement += std::to_string(trial.arrangement[rank]);
  }
  return result;
}

TrialResult score_task(const RatingTask& task, const PlannedTrial&, const TrialResponse& response) {
  return {.rating =
              require_index("choice", require_member("choice", response.choice), task.keys.size())};
}

TrialResult score_task(const ChoiceTask& task, const PlannedTrial&, const TrialResponse& response) {
  const bool chose_first =
      require_index("choice", require_member("choice", response.choice), 2) == 0;
  TrialResult result{.response = chose_first ? task.first_response : task.second_response,
                     .chose_first = chose_first ? 1 : 0};
  if (task.difference != 0) {
    result.strength = task.difference > 0 ? task.context : 0 - task.context;
    result.correct = chose_first == (task.difference > 0) ? 1 : 0;
  }
  return result;
}

TrialResult score_task(const PerceptTask& task, const PlannedTrial& trial,
                       const TrialResponse& response) {
  const double end_ms =
      std::round((trial.is_practice ? task.practice_seconds : task.seconds) * 1000);
  std::vector<PerceptPhaseResult> phases;
  std::size_t percept = 0;
  double start_ms = 0;
  const auto end_phase = [&](double time_ms) {
    if (time_ms > start_ms) {
      phases.push_back({task.percepts[require_index("percept", percept, task.percepts.size())],
                        start_ms / 1000, (time_ms - start_ms) / 1000});
    }
    start_ms = time_ms;
  };
  for (const PerceptChange& change : require_member("changes", response.changes)) {
    end_phase(std::round(require_in_range("time_ms", change.time_ms, start_ms, end_ms)));
    percept = change.percept;
  }
  end_phase(end_ms);
  return {.phases = std::move(phases)};
}

void add_display_columns(TrialResult& result, const BundleCondition& condition,
                         const DisplayState& display) {
  const auto read_positive = [](std::string_view name, double value) {
    return round_to_four_decimals(require_in_range(name, value, 1e-6, 1e6));
  };
  result.scale = read_positive("scale", display.scale);
  result.pixels_per_degree = read_positive("pixels_per_degree", display.pixels_per_degree);
  result.distance_cm = read_positive("distance_cm", display.distance_cm);
  result.pixel_ratio = read_positive("pixel_ratio", display.pixel_ratio);
  result.window_width = read_positive("window_width", display.window_width);
  result.window_height = read_positive("window_height", display.window_height);
  result.calibration = display.method;

  const double width = condition.width * display.scale;
  const double height = condition.height * display.scale;
  result.width_px = round_to_four_decimals(width);
  result.height_px = round_to_four_decimals(height);
  result.width_deg = round_to_four_decimals(width / display.pixels_per_degree);
  result.height_deg = round_to_four_decimals(height / display.pixels_per_degree);
}

}  // namespace

std::size_t count_frames(const SettingRange& range) {
  return range.max - range.min + 1;
}

int get_frame_steps(const SettingRange& range, std::size_t frame) {
  const int offset = static_cast<int>(frame);
  return range.is_reversed ? range.max - offset : range.min + offset;
}

TrialResult score_response(const BundleCondition& condition, const PlannedTrial& trial,
                           const TrialResponse& response) {
  TrialResult result = std::visit(
      [&](const auto& task) { return score_task(task, trial, response); }, condition.task);
  if (condition.is_catch) {
    result.catch_ = 1;
  }
  if (response.rt_ms) {
    result.rt_ms = std::round(require_in_range("rt_ms", *response.rt_ms, 0, 1e12) * 10) / 10;
  }
  result.interruptions = response.interruptions;
  add_display_columns(result, condition, response.display);
  return result;
}

}  // namespace trompe
