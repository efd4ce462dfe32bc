// Times each step of a trained network on one core, against the rate of the dense kernel in cache.
//
//   bench_layers ARCHITECTURE IMAGES.npy

#include <map>
#include <print>

#include "stopwatch.hpp"
#include "trompe/core/names.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/io/npy.hpp"
#include "trompe/kernels/multiply.hpp"
#include "trompe/nn/hub.hpp"
#include "trompe/nn/stored_weights.hpp"

namespace trompe {
namespace {

constexpr std::size_t kBatch = 16;
// The first run takes the page faults, and on a shared machine any run may be disturbed.
constexpr int kRunCount = 3;

// In multiply-adds a second.
double measure_peak() {
  constexpr std::size_t kRows = 240;
  constexpr std::size_t kSize = 64;
  constexpr std::size_t kRepeats = 20000;
  const Tensor values = Tensor::filled({kRows, kSize}, 1);
  const PackedWeights weights(WeightView::of_matrix(values.data(), kSize, kSize));
  const auto rows = Array<RowId>::filled({kRows}, 0);
  Tensor output({kSize});
  const double seconds = seconds_of([&] {
    for (std::size_t repeat = 0; repeat < kRepeats; ++repeat) {
      multiply_strip(weights.strips()[0], {values.data(), kSize}, rows.data(), kRows, output.data(),
                     0);
    }
  });
  return static_cast<double>(kRepeats * kRows * kSize * weights.strips()[0].width) / seconds;
}

struct StepTotals {
  double seconds = 0;
  double distinct_fraction = 0;
  double nonzero_fraction = 0;
};

double compute_density(const Activation& activation) {
  const Tensor values = activation.to_table();
  return 1 - static_cast<double>(std::ranges::count(values.values(), 0.0F)) /
                 static_cast<double>(values.size());
}

std::vector<StepTotals> time_steps(const Graph& graph, NodeId last, const Tensor& stack) {
  std::vector<StepTotals> totals(last + 1);
  std::vector<NodeId> last_reader(last + 1);
  for (NodeId node = 1; node <= last; ++node) {
    graph.nodes()[node].operation->load();
    for (const NodeId input : graph.nodes()[node].inputs) {
      last_reader[input] = node;
    }
  }
  const std::size_t batches = stack.extent(0) / kBatch;
  for (std::size_t batch = 0; batch < batches; ++batch) {
    std::vector<Image> images;
    for (std::size_t image = 0; image < kBatch; ++image) {
      images.push_back(stack.slice(batch * kBatch + image));
    }
    std::vector<Activation> outputs(last + 1);
    totals[0].seconds +=
        best_seconds(kRunCount, [&] { outputs[0] = Activation::from_images(images); });
    for (NodeId node = 1; node <= last; ++node) {
      const Graph::Node& step = graph.nodes()[node];
      std::vector<Activation> inputs;
      for (const NodeId input : step.inputs) {
        inputs.push_back(last_reader[input] == node ? std::move(outputs[input]) : outputs[input]);
      }
      totals[node].seconds +=
          best_seconds(kRunCount, [&] { outputs[node] = step.operation->forward(inputs); });
      const Grid& grid = outputs[node].grid();
      totals[node].distinct_fraction +=
          static_cast<double>(grid.row_count) / static_cast<double>(grid.rows.size() * batches);
      if (step.operation->multiply_adds() > 0) {
        totals[node].nonzero_fraction += compute_density(inputs[0]) / static_cast<double>(batches);
      }
    }
  }
  return totals;
}

void print_steps(const std::string& name, const std::string& path) {
  const Architecture& architecture = find_architecture(name);
  const FetchedFile file =
      fetch_from_hub({architecture.weights, "model.safetensors"}, get_silent_progress());
  const Graph graph = build_graph(
      architecture, 0, open_stored_weights(architecture, {file.path, name, file.checksum}).source);
  std::map<NodeId, std::string> names = {{0, "(distinct pixels)"}};
  for (const auto& [module, node] : graph.modules()) {
    names[node] = module;
  }
  const Tensor stack = read_npy(path).clone();
  const NodeId last = graph.modules().at(architecture.layers.back());
  const auto totals = time_steps(graph, last, stack);
  const std::size_t images = stack.extent(0) / kBatch * kBatch;
  const double peak = measure_peak();

  std::print("{} on one core, whose peak is {:.0f} GFLOP/s\n\n", name, 2e-9 * peak);
  std::print(
      "| Node | Module | ms an image | Distinct | Non-zero | Dense rate / peak | Needed work / "
      "peak |\n|---|---|---|---|---|---|---|\n");
  double in_convolutions = 0;
  double elsewhere = 0;
  for (NodeId node = 0; node < totals.size(); ++node) {
    const auto& [total_seconds, distinct, nonzero] = totals[node];
    const double seconds = total_seconds / static_cast<double>(images);
    const std::size_t work = node == 0 ? 0 : graph.nodes()[node].operation->multiply_adds();
    (work > 0 ? in_convolutions : elsewhere) += seconds;
    const double rate = static_cast<double>(work) / seconds / peak;
    if (seconds > 1e-5) {
      std::print("| {} | {} | {:.3f} | {:.2f} | {:.2f} | {:.2f} | {:.2f} |\n", node, names[node],
                 1e3 * seconds, distinct, nonzero, rate, rate * distinct * nonzero);
    }
  }
  std::print("\nConvolutions {:.2f} ms, all else {:.2f} ms\n\n", 1e3 * in_convolutions,
             1e3 * elsewhere);
}

}  // namespace
}  // namespace trompe

int main(int count, char** values) {
  const std::vector<std::string> arguments(values + 1, values + count);
  trompe::set_thread_count(1);
  trompe::print_steps(arguments.at(0), arguments.at(1));
}
