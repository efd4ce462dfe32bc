#include "trompe/stimuli/figures/two_choice/common.hpp"

namespace trompe {
namespace {

Scene draw_game_rod_frame(const ParameterValues& values) {
  constexpr double kHalfFrame = 200;
  Scene scene{kGameCanvas};
  for (const double edge_angle : {0, 90, 180, 270}) {
    const double angle = edge_angle + values.number("context");
    const Point middle = polar(kHalfFrame - kGameLineWidth / 2, angle);
    const Point half = polar(kHalfFrame, angle + 90);
    scene.add_line(middle - half, middle + half, kGameLineWidth, kBlackInducer);
  }
  const Point tip = polar(160, 90 + values.number("difference"));
  scene.add_line(tip * -1, tip, kGameLineWidth, kRedTarget);
  return scene;
}

}  // namespace

Figure make_two_choice_rod_frame_figure() {
  return make_two_choice_figure(
      {.name = "2afc/rod-frame",
       .title = "Rod and frame",
       .description = "An upright rod in a tilted frame seems to lean the other way.",
       .draw = draw_game_rod_frame,
       .human_data = HumanData{"2afc-rod-frame"},
       .judgement =
           Judgement{.question = "Which way does the red rod lean?",
                     .reversed_question = "Which side does the top of the red rod lean away from?",
                     .first_response = "left",
                     .second_response = "right",
                     .unit = "°",
                     .largest_difference = 7.1,
                     .strengths = {2, 4, 6, 8, 10, 12, 14},
                     .strength_unit = "°"}},
      {45, "Turn of the frame, anticlockwise"},
      {45, "Turn of the rod, anticlockwise from upright"});
}

}  // namespace trompe
