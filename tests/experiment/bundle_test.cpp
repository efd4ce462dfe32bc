#include "trompe/experiment/bundle.hpp"

#include <set>

#include "experiment/experiment_fixture.hpp"
#include "support/errors.hpp"
#include "trompe/experiment/plan.hpp"
#include "trompe/experiment/record_json.hpp"
#include "trompe/experiment/scoring.hpp"

namespace trompe {
namespace {

using testing::SizeIs;

const BundleCondition& get_condition(const ExperimentBundle& bundle, const PlannedTrial& trial) {
  return bundle.manifest.blocks[trial.block].conditions[trial.condition];
}

TrialResult score(const ExperimentBundle& bundle, const PlannedTrial& trial, const Json& response) {
  return score_response(get_condition(bundle, trial), trial,
                        value_from_json<TrialResponse>(make_response(0, response), "response"));
}

TEST(Plan, HasEachConditionOncePerRepeatAfterThePractice) {
  const auto bundle = compile_bundle(parse_design(R"(blocks = ["colour-assimilation",
    {figure = "muller-lyer", repeats = 2, levels = {length = [20, 30, 40]}}])"));
  std::vector<std::multiset<std::size_t>> conditions(2);
  for (const PlannedTrial& trial : plan_trials(bundle.manifest, 0, "anna")) {
    if (trial.is_practice) {
      EXPECT_TRUE(conditions[trial.block].empty());
    } else {
      conditions[trial.block].insert(trial.condition);
    }
  }
  EXPECT_THAT(conditions[0], testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  EXPECT_THAT(conditions[1], testing::ElementsAre(0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5));
  EXPECT_EQ(count_trials(bundle.manifest), 28);

  const auto format_plan = [&](std::uint64_t seed, const char* participant) {
    return format_as_json(plan_trials(bundle.manifest, seed, participant));
  };
  EXPECT_EQ(format_plan(0, "anna"), format_plan(0, "anna"));
  EXPECT_NE(format_plan(0, "anna"), format_plan(0, "ben"));
  EXPECT_NE(format_plan(0, "anna"), format_plan(1, "anna"));
}

TEST(Plan, BalancesEveryTwoChoiceBlockInBothSigns) {
  for (const Figure& figure : get_built_in_figures()) {
    if (!figure.task || !std::holds_alternative<ChoiceSpec>(figure.task->kind)) {
      continue;
    }
    const std::vector<Factor> levels = {{"context", {get_judgement(figure).strengths[0]}},
                                        {"difference", {get_judgement(figure).largest_difference}}};
    const auto bundle = compile_bundle({.blocks = {{figure, 1, 0, 1, {}, levels}}});
    std::set<std::pair<bool, bool>> signs;
    for (const PlannedTrial& trial : plan_trials(bundle.manifest, 0, "anna")) {
      const Json parameters = Json::parse(get_condition(bundle, trial).parameters);
      const bool is_first_correct = parameters["difference"] > 0;
      EXPECT_TRUE(signs.emplace(parameters["context"] > 0, is_first_correct).second);
      EXPECT_EQ(score(bundle, trial, {{"choice", 0}}).correct, is_first_correct ? 1 : 0);
    }
    EXPECT_THAT(signs, SizeIs(4)) << figure.name;
  }
}

TEST(Plan, SpreadsCatchTrialsWithoutAnIllusionOverTheBlock) {
  const auto bundle = compile_bundle(
      parse_design(R"(blocks = [{figure = "2afc/ponzo", practice = 0, catch_trials = 4}])"));
  const auto plan = plan_trials(bundle.manifest, 0, "anna");
  ASSERT_THAT(plan, SizeIs(112 + 4));
  std::vector<std::size_t> quarters;
  for (std::size_t position = 0; position < plan.size(); ++position) {
    if (const auto& condition = get_condition(bundle, plan[position]); condition.is_catch) {
      quarters.push_back(position / 29);
      EXPECT_EQ(std::get<ChoiceTask>(condition.task).context, 0);
      EXPECT_EQ(std::abs(std::get<ChoiceTask>(condition.task).difference), 0.46);
    }
  }
  EXPECT_THAT(quarters, testing::ElementsAre(0, 1, 2, 3));
}

TEST(Bundle, ShowsTheSceneThatANetworkGetsAtTheScoredSetting) {
  const ExperimentDesign design = parse_design(R"(blocks = [
    {figure = "muller-lyer", practice = 0, levels = {length = 300}},
    {figure = "poggendorff", practice = 0, levels = {angle = 45, bar_width = 120}}])");
  const auto bundle = compile_bundle(design);
  for (const PlannedTrial& trial : plan_trials(bundle.manifest, 0, "anna")) {
    const BundleCondition& condition = get_condition(bundle, trial);
    const Json stimulus = Json::parse(bundle.files.at(condition.stimulus));
    const Json& control = stimulus["controls"][0];
    for (const std::size_t frame : {0, 77, 300}) {
      Json shapes = stimulus["drawings"].back()["shapes"];
      for (std::size_t index = 0; index < control["shapes"].size(); ++index) {
        shapes[control["shapes"][index].get<std::size_t>()]["points"] =
            control["frames"][frame][index];
      }
      const TrialResult result = score(bundle, trial, {{"frames", {frame}}});
      EXPECT_DOUBLE_EQ(result.bias_deg.value(), result.bias.value() * 2 / 50);

      Assignments values = assignments_from_json(Json::parse(condition.parameters));
      values.push_back({"setting", result.bias.value()});
      const Scene expected = draw_figure(design.blocks[trial.block].figure, values);
      ASSERT_EQ(shapes.size(), expected.shapes.size());
      for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
        const std::vector<Point>& points = expected.shapes[shape].points;
        for (std::size_t point = 0; point < points.size(); ++point) {
          EXPECT_NEAR(shapes[shape]["points"][point][0].get<double>(), points[point].x, 1e-4);
          EXPECT_NEAR(shapes[shape]["points"][point][1].get<double>(), points[point].y, 1e-4);
        }
      }
    }
  }
}

TEST(Scoring, RanksDepthsAndNotPanelPositions) {
  const auto bundle = compile_bundle(
      parse_design(R"(blocks = [{figure = "colour-assimilation", levels = {hue = 0}}])"));
  const PlannedTrial trial{.arrangement = {3, 1, 2}};
  EXPECT_EQ(score(bundle, trial, {{"order", {2, 0, 1}}}).ranking, "231");
  EXPECT_INPUT_ERROR(score(bundle, trial, {{"order", {2, 2, 1}}}), "each of the 3");
}

TEST(Scoring, TurnsHeldKeysIntoPhases) {
  const auto bundle =
      compile_bundle(parse_design(R"(blocks = [{figure = "necker-cube", seconds = 10}])"));
  const Json changes = Json::parse(R"({"changes": [
    {"time_ms": 500, "percept": 1}, {"time_ms": 4000, "percept": 0},
    {"time_ms": 4000, "percept": 2}]})");
  EXPECT_EQ(value_to_json(score(bundle, {}, changes).phases.value()), Json::parse(R"([
    {"percept": "mixed", "time": 0, "duration": 0.5},
    {"percept": "from-above", "time": 0.5, "duration": 3.5},
    {"percept": "from-below", "time": 4, "duration": 6}])"));
}

TEST(Design, NamesWhatIsWrong) {
  const auto compile = [](const std::string& toml) {
    compile_bundle(parse_design(toml));
  };
  const auto compile_block = [&](const std::string& block) {
    compile("blocks = [{" + block + "}]");
  };
  EXPECT_INPUT_ERROR(compile("consnet = 'x'"), "consent");
  EXPECT_INPUT_ERROR(compile("blocks = ['zolner']"), "zollner");
  EXPECT_INPUT_ERROR(compile("blocks = []"), "no blocks");
  EXPECT_INPUT_ERROR(compile("questions = [{text = 'A', accept = 'Maybe'}]"), "Maybe");
  EXPECT_INPUT_ERROR(compile("format_version = 2"), "newer");
  EXPECT_INPUT_ERROR(compile("exclusion = {min_catch_accuracy = 0.5}"), "catch_trials");
  EXPECT_INPUT_ERROR(compile("online = {completion_url = 'C0DE'}"), "https://");
  EXPECT_INPUT_ERROR(compile_block("figure = 'zollner', repeats = 1.5"), "'repeats' must be");
  EXPECT_INPUT_ERROR(compile_block("figure = 'zollner', repeats = 999"), "10000 trials");
  EXPECT_INPUT_ERROR(compile_block("figure = 'zollner', levels = {angel = 30}"), "angle");
  EXPECT_INPUT_ERROR(compile_block("figure = 'zollner', levels = {setting = 1}"), "itself");
  EXPECT_INPUT_ERROR(compile_block("figure = 'zollner', catch_trials = 1"), "two-choice");
  EXPECT_INPUT_ERROR(
      compile_block("figure = '2afc/ponzo', adaptive_trials = 9, levels = {difference = 0.1}"),
      "4 to 200");
}

TEST(Design, SurvivesJson) {
  for (const ExperimentDesign& design : {make_default_design(), make_demo_design()}) {
    const Json written = design_to_json(design);
    EXPECT_EQ(design_to_json(design_from_json(written, {"store"})), written);
  }
}

TEST(Design, BuiltInDesignsHaveTheFiguresThatDeclareThemInOrder) {
  using Names = std::vector<std::string>;
  EXPECT_EQ(
      make_export_settings(make_default_design()).figures,
      (Names{"colour-assimilation", "hermann-grid", "muller-lyer", "poggendorff", "zollner"}));
  EXPECT_EQ(make_export_settings(make_demo_design()).figures,
            (Names{"muller-lyer", "poggendorff", "zollner"}));
}

}  // namespace
}  // namespace trompe
