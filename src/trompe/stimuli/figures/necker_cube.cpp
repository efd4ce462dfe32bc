#include <optional>

#include "trompe/stimuli/figures/parts.hpp"

namespace trompe {
namespace {

// A corner's number has a bit for each of right, up and the upper square.
constexpr int kCubeCorners = 8;
constexpr int kUpperSquareBit = 4;

TaskSpec make_necker_cube_task() {
  return {.kind = PerceptSpec{.parameter = "view",
                              .ambiguous_value = "ambiguous",
                              .percepts = {"from-above", "from-below"},
                              .labels = {"from above", "from below"}},
          .instructions =
              {"A wire cube can be seen in two ways, and flips between them by itself. Watch it, "
               "without trying to make it flip.",
               "Hold [←] down for as long as you see it from above, and [→] for as long as you see "
               "it from below. When it is unclear, hold neither."},
          .hint = "Hold [←] from above    [→] from below    neither when unclear"};
}

Scene draw_necker_cube(const ParameterValues& values) {
  const double edge = values.number("edge");
  const double width = values.number("line_width");
  const Point depth = polar(values.number("depth"), values.number("angle"));
  const auto location = [&](int corner) {
    const auto half = [&](int bit) {
      return (corner & bit) != 0 ? 0.5 : -0.5;
    };
    return Point{half(1), half(2)} * edge + depth * half(kUpperSquareBit);
  };

  Scene scene{values.number("canvas")};
  // A solid cube hides one of the two corners that lie within its outline.
  std::optional<int> hidden;
  if (values.choice("view") != "ambiguous") {
    const int front = values.choice("view") == "from-above" ? 0 : kUpperSquareBit;
    hidden = front == 0 ? kUpperSquareBit : kUpperSquareBit - 1;
    scene.add_polygon(
        {location(front), location(front + 1), location(front + 3), location(front + 2)},
        {grey_level(210), Role::kInducer});
  }
  for (int corner = 0; corner < kCubeCorners; ++corner) {
    if (corner == hidden) {
      continue;
    }
    scene.add_disc(location(corner), width / 2, kBlackTarget);
    for (const int bit : {1, 2, kUpperSquareBit}) {
      if ((corner & bit) == 0 && (corner | bit) != hidden) {
        scene.add_line(location(corner), location(corner | bit), width, kBlackTarget);
      }
    }
  }
  return scene;
}

}  // namespace

Figure make_necker_cube_figure() {
  const std::vector<std::string> views = {"ambiguous", "from-above", "from-below"};
  return {.name = "necker-cube",
          .title = "Necker cube",
          .description = "A wire cube flips between being seen from above and from below.",
          .parameters =
              {make_choice_parameter("view", views, "The wire cube, or one of its two readings"),
               make_number_parameter("edge", 300, "px", 10, 4000, "Side of the square faces"),
               make_number_parameter("depth", 150, "px", 1, 4000, "Length of the oblique edges"),
               make_number_parameter("angle", 40, "°", 5, 85, "Angle of the oblique edges"),
               make_line_width_parameter(), make_canvas_parameter()},
          .draw = draw_necker_cube,
          .task = make_necker_cube_task(),
          .factors = {{"view", {views.begin(), views.end()}}}};
}

}  // namespace trompe
