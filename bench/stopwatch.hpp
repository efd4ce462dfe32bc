#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace trompe {

template <typename Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The shortest of several runs, since other processes only ever add time.
template <typename Work>
double best_seconds(int repeats, const Work& work) {
  double best = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < repeats; ++repeat) {
    best = std::min(best, seconds_of(work));
  }
  return best;
}

}  // namespace trompe
