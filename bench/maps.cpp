// Prints the shortest time, in seconds, that a loaded model takes for the paper's four maps.

#include <print>

#include "stopwatch.hpp"
#include "trompe/io/images.hpp"
#include "trompe/nn/models.hpp"
#include "trompe/observation/maps/maps.hpp"

int main(int argument_count, char** arguments) {
  using namespace trompe;
  constexpr int kRepeats = 6;
  if (argument_count != 3) {
    std::print(stderr, "Usage: bench_maps MODEL IMAGE\n");
    return 2;
  }
  const ObserverPointer observer = open_model(arguments[1], 0, get_silent_progress());
  const Image image = read_fitted_image(arguments[2], observer->info().input_size);
  const MapRequest request{{"gradcam", "gradcam++", "guided-gradcam", "guided-gradcam++"}};
  const double shortest = best_seconds(
      kRepeats, [&] { compute_maps(*observer, {&image, 1}, request, get_silent_progress()); });
  std::print("{}\n", shortest);
}
