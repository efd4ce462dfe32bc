#include "trompe/kernels/multiply.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "support/instruction_sets.hpp"
#include "trompe/core/random.hpp"
#include "trompe/core/rounding.hpp"

namespace trompe {
namespace {

Tensor draw_sparse_matrix(std::size_t rows, std::size_t columns, double density, Random& random) {
  Tensor values({rows, columns});
  for (float& value : values.values()) {
    value = random.uniform() < density ? static_cast<float>(random.normal()) : 0;
  }
  return values;
}

Tensor multiply_all_strips(const PackedWeights& weights, const InputRows& input, std::size_t rows) {
  std::vector<RowId> windows(rows);
  std::iota(windows.begin(), windows.end(), 0);
  Tensor output({rows, weights.padded_outputs()});
  for (const WeightStrip& strip : weights.strips()) {
    multiply_strip(strip, input, windows.data(), rows, output.data(), weights.padded_outputs());
  }
  return output;
}

TEST(Multiply, SkippingZerosChangesNoBit) {
  constexpr std::size_t kRows = 13;
  constexpr std::size_t kChannels = 203;
  Random random(1);
  // One spare row, since marking may read past the last.
  const Tensor input = draw_sparse_matrix(kRows + 1, kChannels, 0.2, random);
  for (const std::size_t outputs : {3, 64, 100, 200, 384}) {
    const Tensor weights = draw_sparse_matrix(outputs, kChannels, 1, random);
    for_each_instruction_set([&] {
      const PackedWeights packed(WeightView::of_matrix(weights.data(), outputs, kChannels));
      const std::size_t words = divide_rounding_up(kChannels, kMaskChannels);
      std::vector<std::uint64_t> masks(kRows * words);
      const std::size_t marked =
          mark_nonzero(input.data(), kChannels, kRows, kChannels, masks.data());
      EXPECT_EQ(marked, kRows * kChannels - std::count(input.data(), &input(kRows, 0), 0.0F));

      const Tensor dense = multiply_all_strips(packed, {input.data(), kChannels}, kRows);
      const Tensor sparse =
          multiply_all_strips(packed, {input.data(), kChannels, masks.data(), words, 0}, kRows);
      EXPECT_TRUE(std::ranges::equal(dense.values(), sparse.values()));
      for (std::size_t index = 0; index < kRows * outputs; ++index) {
        const auto row = input.row(index / outputs);
        const double expected =
            std::inner_product(row.begin(), row.end(), &weights(index % outputs, 0), 0.0);
        ASSERT_NEAR(dense(index / outputs, index % outputs), expected, 2e-5);
      }
    });
  }
}

}  // namespace
}  // namespace trompe
