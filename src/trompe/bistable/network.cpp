#include "trompe/bistable/network.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "trompe/bistable/percepts.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/rounding.hpp"
#include "trompe/kernels/lane_networks.hpp"

namespace trompe {
namespace {

// In the order of `UnitActivation`.
const std::vector<std::string> kActivationNames = {"relu", "tunnelling", "sigmoid"};

void require_layer_limits(const std::vector<std::size_t>& hidden_layers) {
  constexpr std::size_t kMaxLayers = 16;
  constexpr std::size_t kMaxUnits = 512;
  if (hidden_layers.empty() || hidden_layers.size() > kMaxLayers) {
    throw InputError("{} hidden layers were given. Give from 1 to {}.", hidden_layers.size(),
                     kMaxLayers);
  }
  for (const std::size_t width : hidden_layers) {
    if (width == 0 || width > kMaxUnits) {
      throw InputError("A hidden layer has {} units. Give each from 1 to {}.", width, kMaxUnits);
    }
  }
}

LaneNetworkPlan plan_networks(const NeckerOptions& options, const ParameterValues& values) {
  require_layer_limits(options.hidden_layers);
  require_learnable(options.patterns);
  LaneNetworkPlan plan = {.widths = options.hidden_layers,
                          .activation = UnitActivation(find_name(
                              "activation", values.choice("activation"), kActivationNames)),
                          .barrier_thickness = values.number("thickness"),
                          .epochs = static_cast<std::size_t>(values.number("epochs"))};
  // Only the difference of a softmax's two inputs matters. One unit holds it, and takes both steps.
  plan.widths.push_back(1);
  plan.rates.assign(plan.widths.size(), values.number("rate"));
  plan.rates.back() *= 2;
  for (const std::size_t layer : options.frozen_layers) {
    if (layer < 1 || layer > plan.rates.size()) {
      throw InputError("There is no layer {} to freeze. Give one from 1 to {}.", layer,
                       plan.rates.size());
    }
    plan.rates[layer - 1] = 0;
  }
  for (std::size_t row = 0; row < kLanePatterns; ++row) {
    const std::span<const double> pattern = options.patterns[row].values();
    for (std::size_t column = 0; column < kLanePatterns; ++column) {
      plan.inner_products[row][column] =
          std::inner_product(pattern.begin(), pattern.end(), options.patterns[column].data(), 0.0);
    }
  }
  return plan;
}

std::size_t count_weights(const LaneNetworkPlan& plan, std::size_t inputs) {
  const std::size_t second_output_weights = plan.widths.end()[-2];
  return plan.state_size() - kLanePatterns * plan.widths[0] + inputs * plan.widths[0] +
         second_output_weights;
}

// A larger chunk lets the kernel group networks that prune alike. Results do not depend on it.
std::size_t choose_chunk_size(const LaneNetworkPlan& plan, std::size_t run_count) {
  constexpr std::size_t kMaxChunkEntries = std::size_t{7} << 19;
  constexpr std::size_t kMinChunksPerThread = 4;
  const std::size_t min_count = divide_rounding_up(run_count * plan.state_size(), kMaxChunkEntries);
  const std::size_t count =
      round_up_to(std::max(min_count, kMinChunksPerThread * thread_count()), thread_count());
  return round_up_to(divide_rounding_up(run_count, count), kLaneGroup);
}

constexpr double kMaxByte = 255;
// A byte b is the weight 2b / 255 - 1.
constexpr auto kByteWeights = [] {
  std::array<double, 256> weights{};
  for (std::size_t byte = 0; byte < weights.size(); ++byte) {
    weights[byte] = (2 * byte - kMaxByte) / kMaxByte;
  }
  return weights;
}();

// Dividing last keeps the sums over a pattern of 0 and 1 exact, so that rounding never decides
// whether a unit starts active.
void fill_network_state(const LaneNetworkPlan& plan, const PerceptPatterns& patterns,
                        const std::uint8_t* bytes, double* state) {
  std::size_t inputs = plan.widths[0];
  for (std::size_t unit = 0; unit < inputs; ++unit) {
    std::array<double, kLanePatterns> sums{};
    for (std::size_t pixel = 0; pixel < patterns[0].size(); ++pixel) {
      const double weight = 2 * *bytes++ - kMaxByte;
#pragma GCC unroll 3
      for (std::size_t pattern = 0; pattern < kLanePatterns; ++pattern) {
        sums[pattern] += weight * patterns[pattern][pixel];
      }
    }
    for (std::size_t pattern = 0; pattern < kLanePatterns; ++pattern) {
      state[pattern * inputs + unit] = sums[pattern] / kMaxByte;
    }
  }
  state += kLanePatterns * inputs;
  for (const std::size_t width : std::span(plan.widths).subspan(1)) {
    for (std::size_t unit = 0; unit < width; ++unit) {
      for (std::size_t input = 0; input < inputs; ++input) {
        state[input * width + unit] = kByteWeights[*bytes++];
      }
    }
    state += inputs * width;
    inputs = width;
  }
  for (double& weight : std::span(state - plan.widths.end()[-2], state)) {
    weight -= kByteWeights[*bytes++];
  }
}

// From P(|0⟩) for each pattern.
RunOutcome judge_run(const double* probabilities) {
  const bool has_learnt = probabilities[0] >= 1 - kClearMargin && probabilities[1] <= kClearMargin;
  if (!has_learnt || std::isnan(probabilities[2])) {
    return RunOutcome::kFailedToTrain;
  }
  return probabilities[2] == 0.5 ? RunOutcome::kSilent : RunOutcome::kTrained;
}

}  // namespace

const std::vector<Parameter>& get_necker_network_parameters() {
  // clang-format off
  static const std::vector<Parameter> parameters = {
      {.name = "runs", .default_value = 100.0, .minimum = 1, .maximum = 1e8, .is_integer = true,
       .help = "Networks to train, each from new weights"},
      {.name = "epochs", .default_value = 1000.0, .minimum = 0, .maximum = 1e7, .is_integer = true,
       .help = "Passes over the two training patterns"},
      {.name = "rate", .default_value = 0.01, .minimum = 0, .maximum = 100,
       .help = "Learning rate"},
      {.name = "activation", .default_value = "relu", .choices = kActivationNames,
       .help = "What the hidden units compute"},
      {.name = "thickness", .default_value = 1.0, .minimum = 0.01, .maximum = 20,
       .help = "Thickness of the barrier in the tunnelling activation"},
  };
  // clang-format on
  return parameters;
}

NeckerRuns run_necker_networks(const NeckerOptions& options, Progress& progress) {
  NeckerRuns runs = {
      .options = options,
      .values = ParameterValues(get_necker_network_parameters(), options.parameters)};
  const LaneNetworkPlan plan = plan_networks(options, runs.values);
  const auto run_count = static_cast<std::size_t>(runs.values.number("runs"));
  const std::size_t weight_count = count_weights(plan, options.patterns[0].size());
  runs.p0.resize(run_count);
  runs.outcomes.resize(run_count);

  RandomBytes random(options.source, run_count, weight_count, progress);
  Task task(progress, "Training networks", run_count);
  std::mutex source_mutex;
  std::size_t next_run = 0;
  parallel_for_chunks(
      run_count, choose_chunk_size(plan, run_count), [&](std::size_t begin, std::size_t end) {
        // A source can only be read in order, so a thread takes whichever runs are next.
        Array<std::uint8_t> bytes({end - begin, weight_count});
        std::unique_lock lock(source_mutex);
        const std::size_t first_run = std::exchange(next_run, next_run + end - begin);
        for (std::size_t run = 0; run < end - begin; ++run) {
          random.draw_run(bytes.row(run));
        }
        lock.unlock();

        Matrix states({end - begin, plan.state_size()});
        for (std::size_t run = 0; run < end - begin; ++run) {
          fill_network_state(plan, options.patterns, bytes.row(run).data(), states.row(run).data());
        }
        const std::vector<double> probabilities =
            train_lane_networks(plan, states.values(), progress);
        for (std::size_t run = 0; run < end - begin; ++run) {
          runs.p0[first_run + run] = probabilities[run * kLanePatterns + 2];
          runs.outcomes[first_run + run] = judge_run(&probabilities[run * kLanePatterns]);
        }
        task.advance(end - begin);
      });
  runs.random = random.finish();
  return runs;
}

}  // namespace trompe
