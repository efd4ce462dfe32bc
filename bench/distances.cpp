// Prints the shortest time that the distances between the rows of a NumPy file take, and saves
// them. bench_distances FEATURES.npy METRIC REPEATS OUT.npy

#include <print>

#include "trompe/analysis/distances.hpp"

#include "stopwatch.hpp"
#include "trompe/io/npy.hpp"

int main(int argument_count, char** arguments) {
  using namespace trompe;
  if (argument_count != 5) {
    std::print(stderr, "Run bench/distances.py instead.\n");
    return 2;
  }
  // The peer's features are in memory too.
  const FeatureRows rows = make_feature_rows(read_npy(arguments[1]).clone());
  const Metric metric = find_metric(arguments[2]);
  Distances distances;
  const double best = best_seconds(std::stoi(arguments[3]),
                                   [&] { distances = compute_distances(rows, {.only = metric}); });
  write_file(arguments[4], encode_npy(distances[metric]), Overwrite::kOwnFiles);
  std::print("{}\n", best);
}
