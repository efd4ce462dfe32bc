#include "trompe/responses/summaries.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "trompe/core/random.hpp"
#include "trompe/responses/choice_fits.hpp"

namespace trompe {
namespace {

StimulusKey make_shaft(double length) {
  return {"muller-lyer", {{"length", length}}};
}

TEST(Summaries, CountEachParticipantOnce) {
  const Responses responses{
      .settings = {{"a", make_shaft(200), 1},
                   {"a", make_shaft(200), 3},
                   {"a", make_shaft(300), 5},
                   {"b", make_shaft(200), 10}},
      .rankings = {{"a", {}, "231"}, {"a", {}, "231"}, {"a", {}, "231"}, {"b", {}, "213"}}};
  const std::vector<SettingSummary> settings = summarise_settings(responses);
  ASSERT_EQ(settings.size(), 2);
  EXPECT_EQ(settings[0].bias.mean, 6);
  EXPECT_NEAR(settings[0].bias.hi, 6 + 12.7062 * 4, 1e-3);
  EXPECT_TRUE(std::isnan(settings[1].bias.lo));
  EXPECT_EQ(summarise_settings(responses, std::vector<std::string>{})[0].bias.mean, 6.5);
  EXPECT_DOUBLE_EQ(compute_within_participant_spread(responses, "muller-lyer").value(),
                   std::sqrt(2.0));
  EXPECT_FALSE(compute_within_participant_spread(responses, "zollner"));

  const RankingSummary ranking = summarise_rankings(responses).at(0);
  EXPECT_THAT(ranking.counts, testing::ElementsAre(0, 0, 1, 3, 0, 0));
  EXPECT_DOUBLE_EQ(ranking.fractions[3], 0.5);
  EXPECT_EQ(ranking.ranks[0].mean, 2.5);
  EXPECT_EQ(ranking.ranks[1].mean, 1);
}

/// Simulated observers whose own PSEs scatter about 2.
Responses simulate_choices(int participant_count, double scatter, std::uint64_t seed) {
  Random random(seed);
  Responses responses;
  for (int participant = 0; participant < participant_count; ++participant) {
    const double pse = random.normal(2, scatter);
    for (int trial = 0; trial < 84; ++trial) {
      const double sign = trial % 2 == 0 ? 1 : -1;
      const double difference = 2.0 * (trial % 7 - 3);
      const bool is_guess = random.uniform() < 0.04;
      const bool first =
          is_guess ? random.uniform() < 0.5 : random.normal(difference, 2) > pse * sign;
      responses.choices.push_back({std::to_string(participant), {}, sign, difference, first});
    }
  }
  return responses;
}

TEST(ChoiceFits, IntervalsCoverAKnownPse) {
  for (const auto& [participant_count, scatter] : {std::pair(3, 0.0), std::pair(20, 1.0)}) {
    int covered = 0;
    double mean_width = 0;
    for (int seed = 0; seed < 100; ++seed) {
      const ChoiceFit fit = fit_choices(simulate_choices(participant_count, scatter, seed),
                                        {.resamples = 200, .fits_each_participant = false})
                                .pooled.at(0);
      EXPECT_EQ(fit.sampling_unit == SamplingUnit::kParticipants, participant_count == 20);
      mean_width += (fit.hi - fit.lo) / 100;
      covered += fit.lo < 2 && 2 < fit.hi ? 1 : 0;
    }
    EXPECT_GE(covered, 88) << participant_count;
    EXPECT_LT(mean_width, 1.2) << participant_count;
  }
}

TEST(ChoiceFits, WarnWhenThePseIsUndetermined) {
  const auto fit_counts = [](const std::vector<int>& first_counts) {
    Responses responses;
    for (std::size_t level = 0; level < first_counts.size(); ++level) {
      for (int trial = 0; trial < 10; ++trial) {
        responses.choices.push_back({"a", {}, 1, 1.0 + level, trial < first_counts[level]});
      }
    }
    return fit_choices(responses, {.resamples = 200}).pooled.at(0);
  };
  using testing::HasSubstr;
  EXPECT_EQ(fit_counts({0, 0, 2, 5, 8, 10, 10}).warning, FitWarning::kNone);
  EXPECT_EQ(fit_counts({0, 0, 1, 2, 4}).warning, FitWarning::kOutOfRange);
  EXPECT_EQ(fit_counts({4, 5, 5, 6}).warning, FitWarning::kWeakDependence);
  for (const std::vector<int>& counts : {std::vector{9, 6, 4, 1}, {10, 10, 10}, {0, 0}, {5}}) {
    EXPECT_EQ(fit_counts(counts).warning, FitWarning::kNotRising);
    EXPECT_TRUE(std::isnan(fit_counts(counts).pse));
  }
  const ChoiceFit step = fit_counts({0, 0, 10, 10});
  EXPECT_THAT(describe_warning(step), HasSubstr("between 2 and 3"));
  EXPECT_THAT((std::array{step.lo, step.pse, step.hi}), testing::ElementsAre(2, 2.5, 3));
  EXPECT_TRUE(std::isnan(step.sigma));
  // A level with a majority of "first" is an upper bound of the step.
  EXPECT_THAT(describe_warning(fit_counts({0, 0, 9, 10})), HasSubstr("between 2 and 3"));
}

}  // namespace
}  // namespace trompe
