#include "trompe/stimuli/figures/parts.hpp"

namespace trompe {
namespace {

Colour get_grid_bar_colour(const ParameterValues& values) {
  const std::string& name = values.choice("bars");
  if (name == "grey") {
    return grey_level(values.number("grey"));
  }
  return {name == "red" ? 255.0 : 0, name == "green" ? 255.0 : 0, name == "blue" ? 255.0 : 0};
}

TaskSpec make_hermann_grid_task() {
  return {
      .kind = RatingSpec{{"d", "s", "a"}},
      .instructions =
          {"You will see a grid. Let your eyes wander over it. Do dots seem to flicker at its "
           "crossings?",
           "Press [A] if the flicker is clear, [S] if it is weak, and [D] if there is none. The "
           "next grid follows at once."},
      .hint = "Flicker:    [A] clear    [S] weak    [D] none"};
}

Scene draw_hermann_grid(const ParameterValues& values) {
  Scene scene{values.number("canvas"), kBlack};
  const int count = static_cast<int>(values.number("count"));
  std::vector<double> locations;
  for (int bar = 1; bar <= count; ++bar) {
    locations.push_back(scene.size * bar / (count + 1) - scene.size / 2);
  }

  const Paint bar = {get_grid_bar_colour(values), Role::kInducer};
  for (const double location : locations) {
    scene.add_rectangle({location, 0}, values.number("bar_width"), scene.size, bar);
    scene.add_rectangle({0, location}, scene.size, values.number("bar_width"), bar);
  }
  const Paint dot = {grey_level(values.number("shade")), Role::kTarget};
  for (const double y : locations) {
    for (const double x : locations) {
      scene.add_disc({x, y}, values.number("radius"), dot);
    }
  }
  return scene;
}

}  // namespace

Figure make_hermann_grid_figure() {
  const std::vector<std::string> colours = {"red", "green", "blue", "grey"};
  return {.name = "hermann-grid",
          .title = "Hermann grid",
          .description =
              "Bars on a black field, with a dot on each crossing. Light dots seem to flicker dark "
              "(the scintillating grid).",
          .parameters = {make_choice_parameter("bars", colours, "Colour of the bars"),
                         mark_assumed(make_number_parameter(
                             "radius", 8, "px", 0, 100,
                             "Size of the dots, taken to be their radius; 0 gives none")),
                         make_number_parameter(
                             "shade", 255, "level", 0, 255,
                             "Grey of the dots: μ1 to μ5 are 255, 191, 128, 64 and 0"),
                         mark_assumed(mark_integer(make_number_parameter(
                             "count", 6, "", 1, 40, "Bars in each direction"))),
                         mark_assumed(make_number_parameter("bar_width", 10, "px", 0.5, 100,
                                                            "Width of the bars")),
                         mark_assumed(make_number_parameter("grey", 128, "level", 0, 255,
                                                            "Shade of grey bars")),
                         make_canvas_parameter()},
          .draw = draw_hermann_grid,
          .task = make_hermann_grid_task(),
          .factors = {{"bars", {colours.begin(), colours.end()}},
                      {"radius", make_level_range(6, 10, 1)},
                      {"shade", {255.0, 191.0, 128.0, 64.0, 0.0}}},
          .analysis = {.kind = AnalysisKind::kGridCurves,
                       .claims = {"2a", "2b", "2c", "5f", "5g", "7"},
                       .paper_figure = "2B",
                       // The bars are about 3% of the canvas.
                       .authors_conditions = {{"canvas", {336.0}},
                                              {"shade", make_level_range(255, 51, -51)}},
                       .unstated_values = {{"canvas", 256.0},
                                           {"canvas", 512.0},
                                           {"bar_width", 8.0},
                                           {"bar_width", 12.0}}},
          .reference = {{"radius", 6.0}, {"shade", 255.0}}};
}

}  // namespace trompe
