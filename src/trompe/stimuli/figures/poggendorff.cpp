#include <cmath>

#include "trompe/stimuli/figures/parts.hpp"

namespace trompe {
namespace {

/// `tuck` is how far the segments reach under the bar, which keeps viewers of SVG and PDF from
/// showing a seam.
Scene draw_poggendorff_segments(const ParameterValues& values, double tuck) {
  const double angle = values.number("angle");
  const Point upwards = polar(1, values.choice("falls") == "right" ? 180 - angle : angle);
  const Point entry = upwards * (values.number("bar_width") / 2 / upwards.y);

  Scene scene{values.number("canvas")};
  for (const double sign : {1, -1}) {
    const Point start = entry * sign - Point{sign < 0 ? values.number("setting") : 0, 0};
    scene.add_polygon(make_emerging_line(start - upwards * (sign * tuck / upwards.y),
                                         start + upwards * (sign * values.number("segment")),
                                         values.number("line_width"), {1, 0}),
                      kBlackTarget);
  }
  return scene;
}

TaskSpec make_poggendorff_task() {
  const auto get_range = [](const ParameterValues& values, std::size_t) {
    return values.choice("falls") == "right" ? SettingRange{-150, 300, 80, true}
                                             : SettingRange{-300, 150, 80, true};
  };
  return {
      .kind = AdjustmentSpec{.get_range = get_range},
      .instructions =
          {"A line passes behind a bar. Move its lower part until the two parts look like one "
           "straight line.",
           "[A] moves it left and [D] right. [S] and [W] do the same in small steps. Go by how it "
           "looks, without a ruler, and press [Space] when the line looks straight."},
      .hint = "[A] [D] left, right    [S] [W] small steps    [Space] it looks straight",
      .demo = DemoBlock{
          .levels = {{"angle", {45.0}}, {"bar_width", {140.0, 200.0}}, {"bar_length", {0.55}}},
          .repeats = 2}};
}

Scene draw_poggendorff(const ParameterValues& values) {
  Scene scene = draw_poggendorff_segments(values, 1);
  scene.add_rectangle({}, values.number("bar_length") * scene.size, values.number("bar_width"),
                      kBlackInducer);
  return scene;
}

Assignments assign_poggendorff(double context, double difference) {
  return {{"falls", context > 0 ? "right" : "left"},
          {"angle", std::abs(context)},
          {"setting", difference}};
}

double compute_poggendorff_bias(const ParameterValues& values, double setting) {
  return values.choice("falls") == "right" ? setting : -setting;
}

}  // namespace

Figure make_poggendorff_figure() {
  return {
      .name = "poggendorff",
      .title = "Poggendorff",
      .description = "The two halves of a straight line that passes behind a bar look offset.",
      .parameters = {make_number_parameter("angle", 45, "°", 5, 90, "Angle of the line to the bar"),
                     make_number_parameter("bar_width", 180, "px", 4, 2000,
                                           "Width of the bar, top to bottom"),
                     make_number_parameter(
                         "setting", 0, "px", -1000, 1000,
                         "A person's bias: it moves the lower segment left along the bar"),
                     make_choice_parameter("falls", {"right", "left"},
                                           "The side to which the line falls"),
                     mark_assumed(make_number_parameter("segment", 140, "px", 10, 2000,
                                                        "Length of each segment")),
                     mark_assumed(make_number_parameter("bar_length", 0.9375, "of the canvas", 0.01,
                                                        1, "Length of the bar")),
                     make_line_width_parameter(), make_canvas_parameter(1280)},
      .draw = draw_poggendorff,
      .task = make_poggendorff_task(),
      .draw_targets_alone =
          [](const ParameterValues& values) { return draw_poggendorff_segments(values, 0); },
      .factors = {{"angle", make_level_range(15, 75, 15)},
                  {"bar_width", make_level_range(120, 240, 20)}},
      .analysis = {.claims = {"4a", "5a", "5b", "8a"},
                   .paper_figure = "2D",
                   .authors_aspect_ratio = 2.2,
                   .unstated_values = {{"canvas", 1216.0},
                                       {"canvas", 1600.0},
                                       {"line_width", 2.0},
                                       {"line_width", 8.0}}},
      .stand_in = load_stand_in(
          "poggendorff",
          [](const ParameterValues& values) { return compute_poggendorff_bias(values, 1); }),
      .human_data = HumanData{"2afc-poggendorff", 400},
      .judgement = Judgement{.question = "Is the lower segment left or right of the upper's line?",
                             .first_response = "left",
                             .second_response = "right",
                             .unit = "px",
                             .largest_difference = 120,
                             .strengths = {15, 30, 45, 60, 75},
                             .strength_unit = "° to the bar",
                             .smallest_context = 15,
                             .assign = assign_poggendorff,
                             .adjustment = Adjustment{"angle", compute_poggendorff_bias}}};
}

}  // namespace trompe
