#include "trompe/experiment/compiler/block_compiler.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "trompe/core/ranges.hpp"
#include "trompe/experiment/record_json.hpp"
#include "trompe/io/sha256.hpp"
#include "trompe/stimuli/render.hpp"
#include "trompe/stimuli/textures.hpp"

namespace trompe {
namespace {

Rgb to_rgb(const Colour& colour) {
  return {colour.red, colour.green, colour.blue};
}

/// The parameter that takes several values within one trial, or is fixed by the task.
std::string get_controlled_parameter(const TaskSpec& task) {
  if (const auto* ranking = std::get_if<RankingSpec>(&task.kind)) {
    return ranking->parameter;
  }
  const auto* percept = std::get_if<PerceptSpec>(&task.kind);
  return percept ? percept->parameter : "";
}

}  // namespace

std::string StimulusWriter::add_file(std::string content, std::string_view extension) {
  constexpr std::size_t kMaxBundleBytes = std::size_t{1} << 30;
  std::string name = std::format("stimuli/{:.20}.{}", sha256(content), extension);
  if (const auto [file, is_new] = files_.insert({name, std::move(content)}); is_new) {
    byte_count_ += file->second.size();
  }
  if (byte_count_ > kMaxBundleBytes) {
    throw InputError("The design's stimuli exceed 1 GiB. Use fewer levels or smaller images.");
  }
  return name;
}

Drawing StimulusWriter::make_drawing(const Scene& scene) {
  // The browser draws no textures itself.
  if (has_textures(scene)) {
    const auto size = static_cast<std::size_t>(std::lround(scene.size));
    return {.image = ImageReference{add_file(scene_to_png(scene, size), "png"), size, size}};
  }
  Drawing drawing;
  for (const SceneShape& shape : scene.shapes) {
    const auto kind = parse_enum<VectorShapeKind>("shape", to_string(shape.kind));
    drawing.shapes.push_back(
        {kind, to_vertices(shape.points), shape.width, shape.radius, to_rgb(shape.paint.colour)});
  }
  return drawing;
}

std::string StimulusWriter::add_stimulus(std::span<const Scene> scenes,
                                         std::vector<Control> controls) {
  TrialStimulus stimulus{to_rgb(scenes.front().background), {}, std::move(controls)};
  for (const Scene& scene : scenes) {
    stimulus.drawings.push_back(make_drawing(scene));
  }
  return add_file(format_as_json(stimulus), "json");
}

std::vector<Vertex> to_vertices(const std::vector<Point>& points) {
  return transform_to_vector(points, [](Point point) {
    return Vertex{std::round(point.x * 1e4) / 1e4, std::round(point.y * 1e4) / 1e4};
  });
}

void grow_panel(Panel& panel, const Scene& scene) {
  for (const SceneShape& shape : scene.shapes) {
    const auto get_size = [&](double min, double max) {
      constexpr double kRoundingError = 1e-6;
      const double size = 2 * std::ceil(std::max(-min, max) - kRoundingError);
      return shape.paint.may_overhang ? std::min(size, scene.size) : size;
    };
    const auto [min, max] = compute_bounds(shape);
    panel.width = std::max(panel.width, get_size(min.x, max.x));
    panel.height = std::max(panel.height, get_size(min.y, max.y));
  }
}

Panel make_covering_panel(std::span<const Stimulus> stimuli) {
  Panel panel;
  for (const Stimulus& stimulus : stimuli) {
    grow_panel(panel, stimulus.scene);
  }
  return panel;
}

std::vector<std::string> list_varied_parameters(const BlockDesign& block) {
  const TaskSpec& task = *block.figure.task;
  std::vector<std::string> names;
  const auto add_name = [&](const std::string& name) {
    if (name != get_controlled_parameter(task) && !std::ranges::contains(names, name)) {
      names.push_back(name);
    }
  };
  std::ranges::for_each(block.figure.factors, add_name, &Factor::name);
  std::ranges::for_each(block.levels, add_name, &Factor::name);
  if (std::holds_alternative<ChoiceSpec>(task.kind)) {
    add_name("context");
    add_name("difference");
  }
  return names;
}

std::vector<Stimulus> BlockCompiler::draw_stimuli(const Assignment& fixed) const {
  if (std::ranges::contains(design.levels, fixed.name, &Factor::name)) {
    throw InputError("The task of {} sets '{}' itself. Remove it from the block's levels.",
                     figure().name, fixed.name);
  }
  std::vector<Factor> levels = design.levels;
  levels.push_back({fixed.name, {fixed.value}});
  return make_stimulus_set(figure(), levels).stimuli;
}

Task BlockCompiler::start_task(std::size_t condition_count) const {
  if (condition_count * design.repeats > kMaxTrialCount) {
    throw InputError("The block of {} has more than {} trials. Use fewer repeats or levels.",
                     figure().name, kMaxTrialCount);
  }
  return Task(progress, "Drawing " + figure().name, condition_count);
}

BundleCondition& BlockCompiler::add_condition(const Stimulus& stimulus, TrialTask task,
                                              std::string stimulus_file) {
  Json parameters = Json::object();
  for (const std::string& name : list_varied_parameters(design)) {
    parameters[name] = cell_to_json(parameter_to_cell(stimulus.values.at(name)));
  }
  const Panel size = make_covering_panel({&stimulus, 1});
  return block.conditions.emplace_back(encode_compact_json(parameters), std::move(stimulus_file),
                                       size.width, size.height, std::move(task));
}

}  // namespace trompe
