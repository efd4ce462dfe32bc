// Rankings, ratings and viewings: blocks whose stimuli do not change during a trial.

#include <algorithm>

#include "trompe/core/ranges.hpp"
#include "trompe/experiment/compiler/block_compiler.hpp"

namespace trompe {
namespace {

std::vector<Scene> draw_each_value(const Figure& figure, const Stimulus& stimulus,
                                   const std::string& parameter,
                                   const std::vector<ParameterValue>& values) {
  return transform_to_vector(values, [&](const ParameterValue& value) {
    return vary_stimulus(figure, stimulus, {{parameter, value}}).scene;
  });
}

std::vector<Panel> label_panels(const Panel& panel, const std::vector<std::string>& labels) {
  return transform_to_vector(
      labels, [&](const std::string& label) { return Panel{panel.width, panel.height, label}; });
}

void add_single_panel_conditions(BlockCompiler& compiler, std::span<const Stimulus> stimuli,
                                 const TrialTask& task) {
  compiler.block.panels = {make_covering_panel(stimuli)};
  Task progress = compiler.start_task(stimuli.size());
  for (const Stimulus& stimulus : stimuli) {
    compiler.add_condition(stimulus, task, compiler.writer.add_stimulus({&stimulus.scene, 1}));
    progress.advance();
  }
}

}  // namespace

void compile_task(BlockCompiler& compiler, const RankingSpec& spec) {
  const auto stimuli = compiler.draw_stimuli({spec.parameter, 0.0});
  compiler.block.panels =
      label_panels(make_covering_panel(stimuli), {"Original", "[A]", "[S]", "[D]"});
  Task progress = compiler.start_task(stimuli.size());
  for (const Stimulus& stimulus : stimuli) {
    const auto scenes =
        draw_each_value(compiler.figure(), stimulus, spec.parameter, {0.0, 1.0, 2.0, 3.0});
    compiler.add_condition(stimulus, RankingTask{{"a", "s", "d"}},
                           compiler.writer.add_stimulus(scenes));
    progress.advance();
  }
}

void compile_task(BlockCompiler& compiler, const RatingSpec& spec) {
  add_single_panel_conditions(compiler,
                              make_stimulus_set(compiler.figure(), compiler.design.levels).stimuli,
                              RatingTask{spec.keys});
}

void compile_task(BlockCompiler& compiler, const PerceptSpec& spec) {
  constexpr double kMaxPracticeSeconds = 15;
  const double seconds = compiler.design.seconds;
  const auto stimuli = compiler.draw_stimuli({spec.parameter, spec.ambiguous_value});
  add_single_panel_conditions(
      compiler, stimuli,
      PerceptTask{.keys = {"arrowleft", "arrowright"},
                  .percepts = {"mixed", spec.percepts[0], spec.percepts[1]},
                  .seconds = seconds,
                  .practice_seconds = std::min(seconds, kMaxPracticeSeconds)});
  const auto examples = draw_each_value(compiler.figure(), stimuli.front(), spec.parameter,
                                        {spec.percepts[0], spec.percepts[1]});
  compiler.block.example = BlockExample{
      label_panels(compiler.block.panels[0], {"[←] " + spec.labels[0], "[→] " + spec.labels[1]}),
      compiler.writer.add_stimulus(examples)};
}

}  // namespace trompe
