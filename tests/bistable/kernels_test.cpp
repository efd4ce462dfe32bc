#include <gmock/gmock.h>

#include <cmath>

#include "support/instruction_sets.hpp"
#include "trompe/bistable/network.hpp"
#include "trompe/core/random.hpp"
#include "trompe/kernels/lane_networks.hpp"
#include "trompe/kernels/leapfrog.hpp"

namespace trompe {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

std::vector<double> make_random_cells(std::size_t count, double low, double high, Random& random) {
  std::vector<double> cells(count);
  for (std::size_t cell = 1; cell + 1 < count; ++cell) {
    cells[cell] = random.uniform(low, high);
  }
  return cells;
}

void add_product(std::vector<double>& target, double sign, const std::vector<double>& source,
                 const std::vector<double>& diagonal, double coupling) {
  for (std::size_t cell = 1; cell + 1 < target.size(); ++cell) {
    target[cell] +=
        sign * (diagonal[cell] * source[cell] - coupling * (source[cell - 1] + source[cell + 1]));
  }
}

TEST(Leapfrog, MatchesAPlainLoopAcrossLanesTilesAndBlocks) {
  constexpr double kCoupling = 0.3;
  Random random(1);
  for (const std::size_t cells : {3, 4, 9, 17, 64, 131, 520, 777, 1601}) {
    for (const std::size_t steps : {0, 1, 7, 8, 9, 35}) {
      SCOPED_TRACE(testing::Message() << cells << " cells, " << steps << " steps");
      const std::vector<double> diagonal = make_random_cells(cells, 0, 1, random);
      const std::vector<double> first_real = make_random_cells(cells, -1, 1, random);
      const std::vector<double> first_imaginary = make_random_cells(cells, -1, 1, random);
      std::vector<double> expected_real = first_real;
      std::vector<double> expected_imaginary = first_imaginary;
      for (std::size_t step = 0; step < steps; ++step) {
        add_product(expected_real, 1, expected_imaginary, diagonal, kCoupling);
        add_product(expected_imaginary, -1, expected_real, diagonal, kCoupling);
      }
      for_each_instruction_set([&] {
        std::vector<double> real = first_real;
        std::vector<double> imaginary = first_imaginary;
        advance_leapfrog(real, imaginary, diagonal, kCoupling, steps);
        EXPECT_THAT(real, Pointwise(DoubleNear(1e-13), expected_real));
        EXPECT_THAT(imaginary, Pointwise(DoubleNear(1e-13), expected_imaginary));
        EXPECT_TRUE(real.front() == 0 && real.back() == 0);
      });
    }
  }
}

// The command's tests check the best instruction set against autograd.
TEST(LaneNetworks, AgreeOnEveryInstructionSet) {
  for (const char* activation : {"relu", "tunnelling", "sigmoid"}) {
    const NeckerOptions options = {
        .parameters = {{"runs", 11.0}, {"epochs", 15.0}, {"activation", activation}},
        .hidden_layers = {20, 19, 3}};
    const std::vector<double> expected = run_necker_networks(options, get_silent_progress()).p0;
    EXPECT_NE(expected.front(), expected.back());
    for_each_instruction_set([&] {
      EXPECT_THAT(run_necker_networks(options, get_silent_progress()).p0,
                  Pointwise(DoubleNear(1e-9), expected));
    });
  }
}

TEST(LaneNetworks, PruningChangesNoBit) {
  // The larger rates revive units late in training, and make some networks diverge.
  for (const double rate : {0.01, 0.3, 50.0}) {
    for (const std::vector<std::size_t>& widths : {std::vector{12UZ, 9UZ, 15UZ, 1UZ}, {5UZ, 1UZ}}) {
      const LaneNetworkPlan plan = {.widths = widths,
                                    .rates = std::vector(widths.size(), rate),
                                    .inner_products = {{{3, 2, 2}, {2, 3, 2}, {2, 2, 3}}},
                                    .epochs = 420};
      Random random(5);
      const std::vector<double> initial = make_random_cells(70 * plan.state_size(), -1, 1, random);
      for_each_instruction_set([&] {
        std::vector<double> actual = initial;
        std::vector<double> expected = initial;
        train_lane_networks(plan, actual, get_silent_progress());
        train_in_lanes(plan, expected, get_silent_progress());
        ASSERT_NE(expected, initial);
        EXPECT_TRUE(std::ranges::equal(actual, expected, [](double first, double second) {
          return first == second || (std::isnan(first) && std::isnan(second));
        })) << rate;
      });
    }
  }
}

// One hidden unit whose sum is the same for every pattern, with a weight of 1 to the log odds.
double compute_unit_logit(double sum, double thickness, double rate, std::size_t epochs) {
  const LaneNetworkPlan plan = {.widths = {1, 1},
                                .rates = {rate, 0},
                                .inner_products = {{{0, 0, 1}, {0, 0, 0}, {0, 0, 0}}},
                                .activation = UnitActivation::kTunnelling,
                                .barrier_thickness = thickness,
                                .epochs = epochs};
  std::vector<double> state = {sum, sum, sum, 1};
  const double p0 = train_lane_networks(plan, state, get_silent_progress())[2];
  return std::log(p0 / (1 - p0));
}

TEST(LaneNetworks, TunnellingIsSmoothOverTheTopOfTheBarrier) {
  constexpr double kThickness = 2;
  // At the top, T = 1 / (1 + s²/4), and dT/dv = (1 + s²/3)·s²·T² / 12.
  constexpr double kTop = 0.5;
  constexpr double kSlope = 7.0 / 36;
  constexpr double kRate = 1e-4;
  const double step = kRate * kSlope / (1 + std::exp(kTop));
  for_each_instruction_set([&] {
    for (const double offset : {-1e-4, -5e-5, -1e-12, 0.0, 1e-12, 5e-5, 1e-4}) {
      const double output = compute_unit_logit(3 + offset, kThickness, 0, 0);
      EXPECT_NEAR(output, kTop + kSlope * offset, 1e-9);
      EXPECT_NEAR(compute_unit_logit(3 + offset, kThickness, kRate, 1) - output, kSlope * step,
                  1e-9);
    }
    EXPECT_EQ(compute_unit_logit(-1, kThickness, kRate, 1), 0);
  });
}

}  // namespace
}  // namespace trompe
