#include <algorithm>
#include <nlohmann/json.hpp>

#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"
#include "trompe/experiment/design.hpp"
#include "trompe/io/documents.hpp"
#include "trompe/io/json_fields.hpp"

namespace trompe {
namespace {

std::vector<Factor> levels_from_json(const Json& levels, const Figure& figure,
                                     const std::string& source) {
  if (!levels.is_object()) {
    throw InputError("{}: 'levels' must be a table, such as {{ length = [200, 300] }}.", source);
  }
  std::vector<Factor> factors;
  for (const auto& [key, values] : levels.items()) {
    Factor factor{find_named("parameter", key, figure.parameters).name};
    // Iterating over a single value yields that value.
    for (const Json& value : values) {
      const Assignments given = assignments_from_json({{factor.name, value}});
      factor.levels.push_back(ParameterValues(figure.parameters, given).at(factor.name));
    }
    if (factor.levels.empty()) {
      throw InputError("{}: '{}' needs at least one level.", source, key);
    }
    factors.push_back(std::move(factor));
  }
  return factors;
}

void reject_keys(const JsonFields& fields, std::initializer_list<const char*> keys,
                 const std::string& source, std::string_view requirement) {
  for (const char* key : keys) {
    if (fields.has(key)) {
      throw InputError("{}: '{}' applies only to {}.", source, key, requirement);
    }
  }
}

BlockDesign read_image_block(const JsonFields& fields, const DesignContext& context) {
  reject_keys(fields, {"levels"}, context.source, "a block without 'images'");
  const std::vector<std::string> responses = fields.texts("responses");
  if (responses.size() != 2 || responses[0] == responses[1]) {
    throw InputError(R"({}: 'responses' must be two different words, such as ["left", "right"].)",
                     context.source);
  }
  BlockDesign block;
  block.figure.name = fields.text("figure");
  block.figure.task = TaskSpec{ChoiceSpec{}};
  block.figure.judgement = Judgement{.question = fields.text("question"),
                                     .first_response = responses[0],
                                     .second_response = responses[1]};
  ImageSet& images = block.images.emplace(context.directory / fields.text("images"));
  images.table = fields.has("table") ? context.directory / fields.text("table")
                                     : images.directory / "conditions.csv";
  images.background = fields.number("background", 0, 255, images.background);
  return block;
}

BlockDesign read_figure_block(const JsonFields& fields, const DesignContext& context) {
  reject_keys(fields, {"table", "background", "question", "responses"}, context.source,
              "a block with 'images'");
  const std::string name = fields.text("figure");
  const auto custom = std::ranges::find(context.figures, name, &Figure::name);
  BlockDesign block{custom == context.figures.end() ? find_figure(name) : *custom};
  if (!block.figure.task) {
    throw InputError(
        "{}: figure '{}' declares no task for participants. In Python, give its Judgement a "
        "question and responses.",
        context.source, name);
  }
  if (fields.has("levels")) {
    block.levels = levels_from_json(fields.at("levels"), block.figure, context.source);
  }
  return block;
}

}  // namespace

BlockDesign block_from_json(const Json& document, const DesignContext& context) {
  const Json object = canonicalize_keys(
      document.is_string() ? Json{{"figure", document}} : document,
      {"figure", "repeats", "practice", "seconds", "scale", "levels", "catch_trials",
       "adaptive_trials", "images", "table", "background", "question", "responses"},
      context.source);
  const JsonFields fields(object, context.source);
  BlockDesign block =
      fields.has("images") ? read_image_block(fields, context) : read_figure_block(fields, context);
  block.repeats = fields.count("repeats", 1, 1000, block.repeats);
  block.practice = fields.count("practice", 0, 1000, block.practice);
  block.seconds = fields.number("seconds", 1, 3600, block.seconds);
  block.scale = fields.optional_number("scale", 0.05, 20);
  if (!std::holds_alternative<ChoiceSpec>(block.figure.task->kind)) {
    reject_keys(fields, {"catch_trials", "adaptive_trials"}, context.source, "a two-choice block");
  }
  block.catch_trials = fields.count("catch_trials", 0, 1000, 0);
  block.adaptive_trials = fields.count("adaptive_trials", 0, 1000, 0);
  if (block.adaptive_trials > 0 && block.repeats > 1) {
    throw InputError("{}: 'adaptive_trials' replaces 'repeats'. Give only one.", context.source);
  }
  return block;
}

Json block_to_json(const BlockDesign& block) {
  Json object = {{"figure", block.figure.name},
                 {"repeats", block.repeats},
                 {"practice", block.practice},
                 {"seconds", block.seconds},
                 {"scale", block.scale ? Json(*block.scale) : Json()}};
  for (const Factor& factor : block.levels) {
    for (const ParameterValue& level : factor.levels) {
      object["levels"][factor.name].push_back(cell_to_json(parameter_to_cell(level)));
    }
  }
  if (std::holds_alternative<ChoiceSpec>(block.figure.task->kind)) {
    object["catch_trials"] = block.catch_trials;
    object["adaptive_trials"] = block.adaptive_trials;
  }
  if (block.images) {
    const Judgement& judgement = get_judgement(block.figure);
    object["images"] = block.images->directory.string();
    object["table"] = block.images->table.string();
    object["background"] = block.images->background;
    object["question"] = judgement.question;
    object["responses"] = Json::array({judgement.first_response, judgement.second_response});
  }
  return object;
}

}  // namespace trompe
