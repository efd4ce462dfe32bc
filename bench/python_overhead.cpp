// Times the library calls that python_overhead.py makes from Python: a line of seconds for each
// name that it reads.

#include <cstdio>
#include <iostream>
#include <print>

#include "stopwatch.hpp"
#include "trompe/commands/features.hpp"
#include "trompe/commands/study.hpp"
#include "trompe/core/random.hpp"
#include "trompe/io/pixels.hpp"
#include "trompe/nn/models.hpp"
#include "trompe/observation/matrices/rdm.hpp"
#include "trompe/stimuli/render.hpp"

int main() {
  using namespace trompe;
  Progress& progress = get_silent_progress();
  const ObserverPointer network = open_model("resnet18", 0, progress);
  Tensor noise({32, 224, 224, 3});
  Random random(0);
  std::ranges::generate(noise.values(), [&] { return static_cast<float>(random.uniform()); });
  const auto features_of = [&](std::size_t count) {
    const auto load = [&](std::size_t index, std::size_t side) {
      return fit_to_input(noise.slice(index), side);
    };
    run_features({{std::vector<std::string>(count), load}, network}, progress);
  };
  const StudyRequest request{.models = std::vector<ModelChoice>{network},
                             .figures = std::vector{find_figure("muller-lyer")},
                             .includes_bistable = false};

  const std::map<std::string, std::function<void()>> calls = {
      {"draw", [] { render_scene(draw_figure(find_figure("zollner")), 768); }},
      {"one", [&] { features_of(1); }},
      {"many", [&] { features_of(32); }},
      {"rdm",
       [&] {
         compute_rdm({make_feature_rows(noise)}, std::nullopt, Metric::kEuclidean, progress);
       }},
      {"study", [&] { run_study(request, {}, progress); }}};
  for (std::string name; std::cin >> name;) {
    std::print("{}\n", seconds_of(calls.at(name)));
    std::fflush(stdout);
  }
}
