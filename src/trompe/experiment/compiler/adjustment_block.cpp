#include "trompe/core/names.hpp"
#include "trompe/experiment/compiler/block_compiler.hpp"
#include "trompe/experiment/scoring.hpp"

namespace trompe {
namespace {

/// Draws the adjustable panel of one condition.
class FrameRenderer {
 public:
  FrameRenderer(const Figure& figure, const AdjustmentSpec& spec, const ParameterValues& values)
      : figure_(figure), spec_(spec), values_(values) {
    const bool has_two_controls = spec.layout == AdjustmentLayout::kAdjustedTargetsBelow;
    for (std::size_t control = 0; control < (has_two_controls ? 2U : 1U); ++control) {
      ranges_.push_back(spec.get_range(values, control));
    }
  }

  const std::vector<SettingRange>& get_ranges() const { return ranges_; }

  /// Not validated, because a participant may move a shape beyond the canvas that networks see.
  Scene draw_frame(std::size_t control, std::size_t frame) const {
    Assignments assignments = values_.assignments();
    assignments.push_back({std::string(kSettingParameter),
                           get_frame_steps(ranges_[control], frame) / spec_.steps_per_unit});
    Scene scene = figure_.draw(ParameterValues(figure_.parameters, assignments));
    return ranges_.size() == 1 ? scene : remove_role(std::move(scene), Role::kInducer);
  }

  Control make_control(std::size_t index) const {
    const Scene first = draw_frame(index, 0);
    const Scene second = draw_frame(index, 1);
    Control control;
    for (std::size_t shape = 0; shape < first.shapes.size(); ++shape) {
      const bool is_upper = compute_bounds(first.shapes[shape]).centre().y > 0;
      const bool is_controlled = ranges_.size() == 1 || is_upper == (index == 0);
      if (is_controlled && first.shapes[shape] != second.shapes[shape]) {
        control.shapes.push_back(shape);
      }
    }
    for (std::size_t frame = 0; frame < count_frames(ranges_[index]); ++frame) {
      const Scene scene = draw_frame(index, frame);
      auto& shapes = control.frames.emplace_back();
      for (const std::size_t shape : control.shapes) {
        shapes.push_back(to_vertices(scene.shapes[shape].points));
      }
    }
    return control;
  }

 private:
  const Figure& figure_;
  const AdjustmentSpec& spec_;
  const ParameterValues& values_;
  std::vector<SettingRange> ranges_;
};

}  // namespace

void compile_task(BlockCompiler& compiler, const AdjustmentSpec& spec) {
  const Figure& figure = compiler.figure();
  const auto stimuli = compiler.draw_stimuli({std::string(kSettingParameter), 0.0});
  AdjustmentTask task{
      .steps = {{"a", -spec.coarse_steps}, {"d", spec.coarse_steps}, {"s", -1}, {"w", 1}},
      .steps_per_unit = spec.steps_per_unit,
      .is_length = find_named("parameter", kSettingParameter, figure.parameters).unit == "px"};
  // The minimum height keeps the ends of two lines from being compared at a glance.
  Panel static_panel{.height = spec.layout == AdjustmentLayout::kPlainTargetsAbove ? 240.0 : 0.0};
  Panel adjustable_panel;

  Task progress = compiler.start_task(stimuli.size());
  for (const Stimulus& stimulus : stimuli) {
    std::vector<Scene> scenes;
    if (spec.layout != AdjustmentLayout::kFigureAlone) {
      const bool is_plain = spec.layout == AdjustmentLayout::kPlainTargetsAbove;
      scenes.push_back(is_plain ? draw_without_inducers(figure, stimulus.values) : stimulus.scene);
      grow_panel(static_panel, scenes.back());
    }
    const FrameRenderer renderer(figure, spec, stimulus.values);
    task.ranges = renderer.get_ranges();
    scenes.push_back(renderer.draw_frame(0, 0));
    grow_panel(adjustable_panel, scenes.back());
    grow_panel(adjustable_panel, renderer.draw_frame(0, count_frames(task.ranges[0]) - 1));

    std::vector<Control> controls;
    for (std::size_t control = 0; control < task.ranges.size(); ++control) {
      controls.push_back(renderer.make_control(control));
    }
    compiler.add_condition(stimulus, task,
                           compiler.writer.add_stimulus(scenes, std::move(controls)));
    progress.advance();
  }
  if (spec.layout != AdjustmentLayout::kFigureAlone) {
    compiler.block.panels.push_back(static_panel);
  }
  compiler.block.panels.push_back(adjustable_panel);
}

}  // namespace trompe
