#include "trompe/experiment/bundle.hpp"

#include <algorithm>

#include "trompe/experiment/compiler/block_compiler.hpp"
#include "trompe/experiment/export.hpp"
#include "trompe/experiment/plan.hpp"
#include "trompe/experiment/record_json.hpp"
#include "trompe/io/sha256.hpp"

namespace trompe {
namespace {

BundleBlock compile_block(const BlockDesign& design, double pixels_per_degree,
                          StimulusWriter& writer, Progress& progress) {
  const TaskSpec& task = design.figure.task.value();
  BlockCompiler compiler{
      design,
      writer,
      progress,
      {.instructions = task.instructions,
       .hint = task.hint,
       .pixel_degrees = design.scale.value_or(task.default_scale) / pixels_per_degree,
       .practice = design.practice,
       .repeats = design.repeats,
       .catch_trials = design.catch_trials,
       .adaptive_trials = design.adaptive_trials}};
  std::visit([&](const auto& spec) { compile_task(compiler, spec); }, task.kind);
  return std::move(compiler.block);
}

/// A parameter with the name of another column would overwrite it, or be overwritten.
void require_free_column_names(const BundleBlock& block, const std::string& figure) {
  const auto regular = std::ranges::find(block.conditions, false, &BundleCondition::is_catch);
  const Json parameters = Json::parse(regular->parameters);
  for (const auto& [name, value] : parameters.items()) {
    if (match_name(name, list_fixed_export_columns())) {
      throw InputError("'{}' of {} is also a column of the export. Rename it.", name, figure);
    }
  }
}

}  // namespace

ExportSettings make_export_settings(const ExperimentDesign& design) {
  ExportSettings settings{.monitor = design.monitor, .exclusion = design.exclusion};
  for (const BlockDesign& block : design.blocks) {
    settings.figures.push_back(block.figure.name);
    settings.parameter_names.append_range(list_varied_parameters(block));
  }
  return settings;
}

ExperimentBundle compile_bundle(const ExperimentDesign& design, Progress& progress) {
  ExperimentBundle bundle{.design = encode_compact_json(design_to_json(design))};
  BundleManifest& manifest = bundle.manifest;
  manifest.page = {.title = design.title,
                   .consent = design.consent,
                   .questions = design.questions,
                   .calibration = design.calibration,
                   .screen_inches = design.screen_inches,
                   .distance_cm = design.distance_cm,
                   .shrink_to_fit = design.shrink_to_fit,
                   .break_seconds = design.break_seconds,
                   .show_results = design.show_results};
  manifest.export_ = make_export_settings(design);
  StimulusWriter writer(bundle.files);
  for (const BlockDesign& block : design.blocks) {
    manifest.blocks.push_back(compile_block(block, design.pixels_per_degree, writer, progress));
    require_free_column_names(manifest.blocks.back(), block.figure.name);
    if (count_trials(manifest) > kMaxTrialCount) {
      throw InputError(
          "The design has more than {} trials for each participant. Use fewer repeats or levels.",
          kMaxTrialCount);
    }
  }
  bundle.id = sha256(format_as_json(manifest));
  return bundle;
}

}  // namespace trompe
