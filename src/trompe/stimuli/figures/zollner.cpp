#include <cmath>

#include "trompe/stimuli/figures/parts.hpp"

namespace trompe {
namespace {

TaskSpec make_zollner_task() {
  const auto get_range = [](const ParameterValues&, std::size_t control) {
    return SettingRange{-250, 250, 0, control == 1};
  };
  return {
      .kind = AdjustmentSpec{.layout = AdjustmentLayout::kAdjustedTargetsBelow,
                             .steps_per_unit = 50,
                             .coarse_steps = 5,
                             .get_range = get_range},
      .instructions =
          {"Two long lines cross a row of chevrons, and two plain lines lie below. Tilt each plain "
           "line to match how its long line looks. If that looks level, leave it as it is.",
           "[A] turns the marked line anticlockwise and [D] clockwise. [S] and [W] do the same in "
           "small steps. [Enter] marks the other line. Press [Space] when both match."},
      .hint = "[A] [D] tilt    [S] [W] small steps    [Enter] other line    [Space] both match",
      .demo = DemoBlock{{{"angle", {30.0, 40.0}}, {"spacing", {25.0, 35.0}}, {"crossing", {0.5}}}}};
}

Scene draw_zollner(const ParameterValues& values) {
  const double length = values.number("length");
  const double width = values.number("line_width");
  const double spacing = values.number("spacing");
  const double height = values.number("arm_height");
  const double crossing = values.number("crossing");
  const double reach = (values.choice("pointing") == "left" ? height : -height) /
                       std::tan(to_radians(values.number("angle")));

  Scene scene{values.number("canvas")};
  const int count = static_cast<int>(length / spacing);
  for (int chevron = 0; chevron < count; ++chevron) {
    // The row is placed so that its crossings are centred on the lines.
    const Point apex = {(chevron - (count - 1) / 2.0) * spacing - crossing * reach, 0};
    scene.add_line(apex, apex + Point{reach, height}, width, kBlackInducer);
    scene.add_line(apex, apex + Point{reach, -height}, width, kBlackInducer);
  }
  for (const double sign : {1, -1}) {
    const Point middle = {0, sign * crossing * height};
    const Point half = polar(length / 2, -sign * values.number("setting"));
    scene.add_line(middle - half, middle + half, width, kBlackTarget);
  }
  return scene;
}

// This setting copies the illusion instead of cancelling it, so `<<<<` is the negative context.
Assignments assign_zollner(double context, double difference) {
  return {{"pointing", context > 0 ? "right" : "left"},
          {"angle", std::abs(context)},
          {"setting", difference}};
}

double compute_zollner_bias(const ParameterValues& values, double setting) {
  return values.choice("pointing") == "left" ? setting : -setting;
}

double get_zollner_stand_in_scale(const ParameterValues& values) {
  return values.number("angle") <= 40 ? compute_zollner_bias(values, 1) : 0;
}

}  // namespace

Figure make_zollner_figure() {
  return {
      .name = "zollner",
      .title = "Zöllner",
      .description = "Two parallel lines that cross a row of chevrons seem to converge.",
      .parameters =
          {make_number_parameter("angle", 40, "°", 10, 90, "Angle of the arms to the horizontal"),
           make_number_parameter("spacing", 25, "px", 5, 500, "Distance between chevrons"),
           make_number_parameter("crossing", 0.5, "of the arm", 0.05, 1,
                                 "Where the lines cross the arms, from the apex"),
           make_number_parameter("setting", 0, "°", -20, 20,
                                 "A person's bias: it turns the upper line clockwise and the lower "
                                 "anticlockwise"),
           make_choice_parameter("pointing", {"left", "right"}, "Left is `<<<<`"),
           mark_assumed(
               make_number_parameter("length", 440, "px", 20, 4000, "Length of the two lines")),
           mark_assumed(
               make_number_parameter("arm_height", 120, "px", 5, 2000, "Height of each arm")),
           make_line_width_parameter(), make_canvas_parameter()},
      .draw = draw_zollner,
      .task = make_zollner_task(),
      .factors = {{"angle", {30.0, 40.0, 45.0, 55.0, 60.0, 75.0}},
                  {"spacing", make_level_range(15, 35, 10)},
                  {"crossing", {1.0 / 3, 0.5, 2.0 / 3}}},
      .analysis = {.claims = {"4b", "5c", "8b"},
                   .paper_figure = "2E",
                   .authors_aspect_ratio = 2.2,
                   .unstated_values = {{"canvas", 736.0},
                                       {"canvas", 960.0},
                                       {"line_width", 2.0},
                                       {"line_width", 8.0}}},
      .stand_in = load_stand_in("zollner", get_zollner_stand_in_scale),
      .human_data = HumanData{"2afc-zollner"},
      .judgement = Judgement{.question = "On which side do the long lines converge?",
                             .first_response = "right",
                             .second_response = "left",
                             .unit = "°",
                             .largest_difference = 4,
                             .strengths = {30, 40, 45, 55, 60, 75},
                             .strength_unit = "° of arm",
                             .smallest_context = 30,
                             .assign = assign_zollner,
                             .adjustment = Adjustment{"angle", compute_zollner_bias}}};
}

}  // namespace trompe
