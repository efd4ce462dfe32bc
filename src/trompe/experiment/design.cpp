#include "trompe/experiment/design.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "trompe/experiment/record_json.hpp"
#include "trompe/io/json_fields.hpp"

namespace trompe {
namespace {

constexpr int kDesignFormat = 1;
constexpr std::size_t kMaxBlocksOrQuestions = 100;

ScreeningQuestion question_from_json(const Json& document, std::size_t number,
                                     const std::string& source) {
  const std::string location = std::format("{}, question {}", source, number);
  const Json object = canonicalize_keys(document, {"name", "text", "answers", "accept"}, location);
  const JsonFields fields(object, location);
  ScreeningQuestion question{fields.text("name", std::to_string(number)), fields.text("text"),
                             fields.texts("answers")};
  if (question.answers.empty()) {
    question.answers = {"Yes", "No"};
  }
  for (const std::string& answer : fields.texts("accept")) {
    question.accept.push_back(question.answers[find_name("answer", answer, question.answers)]);
  }
  return question;
}

std::vector<ScreeningQuestion> read_questions(const JsonFields& fields, const std::string& source) {
  std::vector<ScreeningQuestion> questions;
  std::set<std::string> names;
  for (const Json& question : fields.list("questions", kMaxBlocksOrQuestions)) {
    questions.push_back(question_from_json(question, questions.size() + 1, source));
    if (!names.insert(canonicalize_name(questions.back().name)).second) {
      throw InputError("{} has two questions named '{}'.", source, questions.back().name);
    }
  }
  return questions;
}

std::vector<BlockDesign> read_blocks(const JsonFields& fields, const DesignContext& context) {
  std::vector<BlockDesign> blocks;
  for (const Json& block : fields.list("blocks", kMaxBlocksOrQuestions)) {
    DesignContext block_context = context;
    block_context.source += std::format(", block {}", blocks.size() + 1);
    blocks.push_back(block_from_json(block, block_context));
  }
  if (blocks.empty()) {
    throw InputError("{} has no blocks. Add one, or omit the key for the default five.",
                     context.source);
  }
  return blocks;
}

ExclusionRules exclusion_from_json(const Json& document, const std::string& source) {
  const Json object =
      canonicalize_keys(document, split_field_names(ExclusionRules::kFieldNames), source);
  const JsonFields fields(object, source);
  return {.min_catch_accuracy = fields.optional_number("min_catch_accuracy", 0, 1),
          .min_median_rt_ms = fields.optional_number("min_median_rt_ms", 0, 1e6),
          .max_interruptions = fields.optional_number("max_interruptions", 0, 1e6),
          .require_finished = fields.truth("require_finished", false)};
}

OnlineDesign online_from_json(const Json& document, const std::string& source) {
  const Json object =
      canonicalize_keys(document, split_field_names(OnlineDesign::kFieldNames), source);
  const JsonFields fields(object, source);
  const auto read_url = [&](const std::string& key, const std::string& fallback) {
    std::string url = fields.text(key, fallback);
    if (fields.has(key) && !url.starts_with("https://") && !url.starts_with("http://")) {
      throw InputError("{}: '{}' must start with https:// or http://, got '{}'.", source, key, url);
    }
    return url;
  };
  OnlineDesign online;
  if (fields.has("results")) {
    online.results = parse_enum<ResultDestination>("destination", fields.text("results"));
  }
  online.datapipe_id = fields.text("datapipe_id", "");
  online.datapipe_url = read_url("datapipe_url", online.datapipe_url);
  online.completion_url = read_url("completion_url", "");
  online.screened_out_url = read_url("screened_out_url", "");
  return online;
}

}  // namespace

ExperimentDesign make_default_design() {
  ExperimentDesign design;
  design.consent =
      "You will look at simple figures and judge them with the keyboard. Some have stripes or "
      "seem to flicker.\n\nYour answers, their timing and the size of your display are stored "
      "under your participant code. Your name and address are not. You may stop at any time, and "
      "withdraw to have your answers deleted.";
  design.questions = {{"vision", "Is your eyesight normal, or corrected to normal?", {"Yes", "No"}},
                      {"colour_vision", "Is your colour vision normal?", {"Yes", "No", "Unsure"}}};
  for (Figure& figure : list_paper_figures()) {
    design.blocks.push_back({std::move(figure)});
  }
  return design;
}

ExperimentDesign make_demo_design() {
  ExperimentDesign design{.title = "Measure your own illusions",
                          .consent = make_default_design().consent,
                          .shrink_to_fit = true,
                          .break_seconds = 0,
                          .screen_inches = 15,
                          .distance_cm = 55,
                          .show_results = true};
  for (const Figure& figure : get_built_in_figures()) {
    if (figure.task && figure.task->demo) {
      const auto& [levels, repeats] = *figure.task->demo;
      design.blocks.push_back(
          {.figure = figure, .repeats = repeats, .practice = 0, .levels = levels});
    }
  }
  return design;
}

ExperimentDesign design_from_json(const Json& document, const DesignContext& context) {
  const std::string& source = context.source;
  if (document.contains("format_version")) {
    require_format_version(document, kDesignFormat, source);
  }
  const Json object = canonicalize_keys(
      document,
      {"format_version", "title", "consent", "monitor", "pixels_per_degree", "shrink_to_fit",
       "break_seconds", "calibration", "screen_inches", "distance_cm", "show_results", "questions",
       "blocks", "exclusion", "online"},
      source);
  const JsonFields fields(object, source);
  ExperimentDesign design = make_default_design();
  design.title = fields.text("title", design.title);
  design.consent = fields.text("consent", design.consent);
  design.monitor = fields.text("monitor", design.monitor);
  design.pixels_per_degree = fields.number("pixels_per_degree", 1, 1000, design.pixels_per_degree);
  design.shrink_to_fit = fields.truth("shrink_to_fit", design.shrink_to_fit);
  design.break_seconds = fields.number("break_seconds", 0, 3600, design.break_seconds);
  design.calibration = parse_enum<CalibrationMethod>(
      "calibration", fields.text("calibration", to_string(design.calibration)));
  design.screen_inches =
      fields.optional_number("screen_inches", kScreenInchesRange.min, kScreenInchesRange.max);
  design.distance_cm =
      fields.optional_number("distance_cm", kDistanceCmRange.min, kDistanceCmRange.max);
  design.show_results = fields.truth("show_results", design.show_results);
  if (fields.has("questions")) {
    design.questions = read_questions(fields, source);
  }
  if (fields.has("blocks")) {
    design.blocks = read_blocks(fields, context);
  }
  if (fields.has("exclusion")) {
    design.exclusion = exclusion_from_json(fields.at("exclusion"), source + ", [exclusion]");
  }
  if (fields.has("online")) {
    design.online = online_from_json(fields.at("online"), source + ", [online]");
  }
  if (design.exclusion.min_catch_accuracy &&
      std::ranges::none_of(design.blocks, &BlockDesign::catch_trials)) {
    throw InputError("{}: 'min_catch_accuracy' needs a block with 'catch_trials'.", source);
  }
  return design;
}

Json design_to_json(const ExperimentDesign& design) {
  Json document = {{"format_version", kDesignFormat},
                   {"title", design.title},
                   {"consent", design.consent},
                   {"monitor", design.monitor},
                   {"pixels_per_degree", design.pixels_per_degree},
                   {"shrink_to_fit", design.shrink_to_fit},
                   {"break_seconds", design.break_seconds},
                   {"calibration", to_string(design.calibration)},
                   {"screen_inches", design.screen_inches ? Json(*design.screen_inches) : Json()},
                   {"distance_cm", design.distance_cm ? Json(*design.distance_cm) : Json()},
                   {"show_results", design.show_results},
                   {"questions", value_to_json(design.questions)},
                   {"exclusion", value_to_json(design.exclusion)}};
  for (const BlockDesign& block : design.blocks) {
    document["blocks"].push_back(block_to_json(block));
  }
  return document;
}

}  // namespace trompe
