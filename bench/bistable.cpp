// Prints the oscillator's best of five times, in seconds, and then its P(|0⟩):
//   bench_bistable [name=value...]

#include <print>

#include "stopwatch.hpp"
#include "trompe/bistable/oscillator.hpp"

int main(int argument_count, char** arguments) {
  using namespace trompe;
  constexpr int kRepeats = 5;
  Assignments parameters;
  for (int index = 1; index < argument_count; ++index) {
    parameters.push_back(parse_assignment(arguments[index]));
  }
  double p0 = 0;
  const double best =
      best_seconds(kRepeats, [&] { p0 = run_oscillator(parameters, get_silent_progress()).p0; });
  std::print("{} {}\n", best, p0);
}
