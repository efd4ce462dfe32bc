#include "trompe/responses/adaptive_sigma.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "trompe/core/random.hpp"
#include "trompe/responses/choice_fits.hpp"

namespace trompe {
namespace {

constexpr double kWithinSigma = 0.2;
constexpr double kPseSpread = 0.3;

/// Each simulated participant follows a staircase, or sees the same eight levels.
double fit_simulated_sigma(bool is_adaptive) {
  Random random(1);
  Responses responses;
  for (int participant = 0; participant < 300; ++participant) {
    const double pse = random.normal(0.4, kPseSpread);
    double level = 0.4;
    for (int trial = 0; trial < 32; ++trial) {
      level = is_adaptive ? level : -0.3 + 0.2 * (trial % 8);
      ChoiceResponse& choice = responses.choices.emplace_back();
      choice.participant = std::to_string(participant);
      choice.context = 1;
      choice.difference = level;
      choice.chose_first = random.uniform() < predict_choice(level, pse, kWithinSigma);
      level += choice.chose_first ? -0.15 : 0.15;
    }
  }
  return fit_choices(responses, {.resamples = 100, .fits_each_participant = false}).pooled[0].sigma;
}

TEST(AdaptiveSigma, IsThatOfAFixedDesign) {
  const double expected = std::hypot(kWithinSigma, kPseSpread);
  EXPECT_NEAR(fit_simulated_sigma(false), expected, 0.1 * expected);
  EXPECT_NEAR(fit_simulated_sigma(true), expected, 0.1 * expected);
}

TEST(AdaptiveSigma, IsAbsentWhenParticipantsSawTheSameLevels) {
  std::vector<BinaryTrial> trials;
  for (std::size_t index = 0; index < 16; ++index) {
    trials.push_back({static_cast<double>(index % 8), index % 8 > 3, index / 8});
  }
  EXPECT_FALSE(estimate_adaptive_sigma(trials));
}

}  // namespace
}  // namespace trompe
