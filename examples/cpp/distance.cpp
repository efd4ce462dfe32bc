// Prints how far apart ResNet-18 puts the two Müller-Lyer figures.

#include <print>

#include <trompe/commands/rdm.hpp>
#include <trompe/stimuli/figure.hpp>
#include <trompe/stimuli/render.hpp>

int main() {
  const std::vector<std::string> fins = {"arrows", "tails"};
  const auto draw = [&](std::size_t index, std::size_t side) {
    const trompe::Figure& figure = trompe::find_figure("muller-lyer");
    return trompe::render_scene(trompe::draw_figure(figure, {{"fins", fins[index]}}), side);
  };
  const trompe::RdmRequest request{.rows = trompe::ImageSource{fins, draw},
                                   .model = trompe::parse_model_spec("resnet18")};
  const trompe::DistanceMatrix matrix =
      trompe::run_rdm(request, trompe::get_silent_progress()).matrix;
  std::print("{}\n", matrix.values(0, 1));
}
