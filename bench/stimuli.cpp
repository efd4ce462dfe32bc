// Writes the study's stimuli as (image, y, x, 3): bench_stimuli SIZE OUT.npy

#include <nlohmann/json.hpp>

#include "trompe/io/npy.hpp"
#include "trompe/stimuli/render.hpp"
#include "trompe/stimuli/sets.hpp"

namespace trompe {
namespace {

void write_stimuli(std::size_t size, const std::string& path) {
  std::vector<Stimulus> stimuli;
  for (const Figure& figure : list_paper_figures()) {
    std::ranges::move(make_stimulus_set(figure).stimuli, std::back_inserter(stimuli));
  }
  NpyWriter writer(path, {stimuli.size(), size, size, 3}, Overwrite::kAnything);
  for (const Stimulus& stimulus : stimuli) {
    writer.append(render_scene(stimulus.scene, size).values());
  }
  writer.commit(Json::object());
}

}  // namespace
}  // namespace trompe

int main(int count, char** values) {
  const std::vector<std::string> arguments(values + 1, values + count);
  trompe::write_stimuli(std::stoul(arguments.at(0)), arguments.at(1));
}
