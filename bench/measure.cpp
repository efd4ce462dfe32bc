// Saves the images of a measurement, so that a peer can be given the same ones.
//
// bench_measure FIGURE TRAINING_COUNT DIRECTORY [STRENGTH...]

#include <algorithm>
#include <filesystem>
#include <string>

#include "trompe/io/npy.hpp"
#include "trompe/measurement/figure_task.hpp"
#include "trompe/stimuli/render.hpp"

namespace {

using namespace trompe;

void save_scenes(const std::vector<LabelledScene>& scenes, const std::string& stem) {
  constexpr std::size_t kImageSize = 224;
  Tensor images({scenes.size(), kImageSize, kImageSize, 3});
  Tensor differences({scenes.size()});
  for (std::size_t index = 0; index < scenes.size(); ++index) {
    const Image image = render_scene(scenes[index].scene, kImageSize);
    std::ranges::copy(image.values(), images.row(index).begin());
    differences[index] = static_cast<float>(scenes[index].difference);
  }
  write_file(stem + "-images.npy", encode_npy(images), Overwrite::kAnything);
  write_file(stem + "-differences.npy", encode_npy(differences), Overwrite::kAnything);
}

}  // namespace

int main(int count, char** arguments) {
  MeasureOptions options{.figures = {find_figure(arguments[1])},
                         .models = parse_model_choices({"pixels"}),
                         .training_count = std::stoul(arguments[2])};
  for (int index = 4; index < count; ++index) {
    options.strengths.push_back(std::stod(arguments[index]));
  }
  const FigureTask task = plan_figure_tasks(options, get_silent_progress()).front();
  const ReadoutImages images = draw_readout_images(task.figure, task.get_readout_plan(options));
  const std::filesystem::path directory = arguments[3];
  save_scenes(images.training, directory / "training");
  save_scenes(images.normalization, directory / "normalization");
  save_scenes(images.test, directory / "test");
}
