#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>

#include "trompe/stimuli/figures/parts.hpp"

namespace trompe {
namespace {

/// For each `depth_order`, the position in a cycle of the stripe that each depth replaces.
const std::map<std::string, std::array<int, 3>> kDepthOrders = {
    {"black-grey-white", {0, 1, 2}}, {"black-white-grey", {0, 2, 1}},
    {"grey-black-white", {1, 0, 2}}, {"grey-white-black", {1, 2, 0}},
    {"white-black-grey", {2, 0, 1}}, {"white-grey-black", {2, 1, 0}}};

/// The fully saturated colour at an angle on the RGB wheel.
Colour get_hue_colour(double degrees) {
  const auto level = [&](double peak) {
    const double away = std::abs(std::remainder(degrees - peak, 360));
    return std::round(255 * std::clamp(2 - away / 60, 0.0, 1.0));
  };
  return {level(0), level(120), level(240)};
}

TaskSpec make_colour_assimilation_task() {
  return {
      .kind = RankingSpec{"depth"},
      .instructions =
          {"You will see a coloured square, the original, and three striped squares. Rank the "
           "three by how much their colour looks like the original's.",
           "Press [A], [S] and [D] in that ranking's order, the most similar first. [Backspace] "
           "takes the last one back, and [Space] goes on."},
      .hint = "[A] [S] [D] most similar first    [Backspace] undo    [Space] go on",
      // Four full-size canvases fit no screen.
      .default_scale = 0.5};
}

Scene draw_colour_assimilation(const ParameterValues& values) {
  Scene scene{values.number("canvas"), grey_level(values.number("grey"))};
  const Colour stripe_colours[] = {kBlack, scene.background, kWhite};
  const int stripe_count = 3 * static_cast<int>(values.number("cycles"));
  const double stripe_width = scene.size / stripe_count;
  const auto get_left_edge = [&](int stripe) {
    return stripe * stripe_width - scene.size / 2;
  };
  for (int stripe = 0; stripe < stripe_count; ++stripe) {
    scene.add_rectangle({get_left_edge(stripe) + stripe_width / 2, 0}, stripe_width, scene.size,
                        {stripe_colours[stripe % 3], Role::kInducer});
  }

  const Paint colour = {get_hue_colour(values.number("hue")), Role::kTarget};
  const double square = values.number("square") * scene.size;
  const int depth = static_cast<int>(values.number("depth"));
  if (depth == 0) {
    scene.add_rectangle({}, square, square, colour);
    return scene;
  }
  const int first_stripe = kDepthOrders.at(values.choice("depth_order")).at(depth - 1);
  for (int stripe = first_stripe; stripe < stripe_count; stripe += 3) {
    const double left = std::max(get_left_edge(stripe), -square / 2);
    const double right = std::min(get_left_edge(stripe + 1), square / 2);
    if (right - left > 1e-6) {
      scene.add_rectangle({(left + right) / 2, 0}, right - left, square, colour);
    }
  }
  return scene;
}

}  // namespace

Figure make_colour_assimilation_figure() {
  return {
      .name = "colour-assimilation",
      .title = "Colour assimilation",
      .description =
          "A square of coloured stripes, set among black, grey and white ones, takes on the shade "
          "of its neighbours.",
      .parameters =
          {make_number_parameter("hue", 0, "°", 0, 360,
                                 "Angle on the RGB wheel: 0 is red, 120 green"),
           mark_integer(make_number_parameter(
               "depth", 2, "", 0, 3,
               "Which stripes of `depth_order` the colour replaces; 0 is the solid original")),
           mark_assumed(make_choice_parameter("depth_order",
                                              {std::from_range, std::views::keys(kDepthOrders)},
                                              "The stripes at depths 1, 2 and 3")),
           mark_assumed(mark_integer(
               make_number_parameter("cycles", 15, "", 1, 200, "Cycles of three stripes"))),
           mark_assumed(make_number_parameter("square", 0.6, "of the canvas", 0.05, 1,
                                              "Side of the square")),
           mark_assumed(
               make_number_parameter("grey", 128, "level", 0, 255, "Shade of the grey stripes")),
           make_canvas_parameter()},
      .draw = draw_colour_assimilation,
      .task = make_colour_assimilation_task(),
      .factors = {{"hue", make_level_range(0, 330, 30)}, {"depth", {1.0, 2.0, 3.0, 0.0}}},
      .analysis = {.kind = AnalysisKind::kColourOrders,
                   .claims = {"1a", "1b", "1c", "1d", "5d", "5e", "6a", "6b"},
                   .paper_figure = "2A",
                   .unstated_values = {{"cycles", 10.0},
                                       {"cycles", 20.0},
                                       {"depth_order", "black-white-grey"},
                                       {"depth_order", "grey-black-white"},
                                       {"depth_order", "grey-white-black"},
                                       {"depth_order", "white-black-grey"},
                                       {"depth_order", "white-grey-black"}}},
      .reference = {{"depth", 0.0}}};
}

}  // namespace trompe
