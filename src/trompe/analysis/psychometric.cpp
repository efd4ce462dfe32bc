#include "trompe/analysis/psychometric.hpp"

#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <cmath>
#include <limits>
#include <vector>

#include "trompe/analysis/probit.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/random.hpp"
#include "trompe/core/ranges.hpp"

namespace trompe {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// More distinct levels than this are binned by quantile for the grid search and the bootstrap,
/// whose cost would otherwise grow with the number of trials.
constexpr std::size_t kMaxLevelBins = 64;

struct CountedLevels {
  std::vector<LevelCounts> levels;
  /// Each at the mean position of its trials. Equal to `levels` if those are few.
  std::vector<LevelCounts> bins;
  std::vector<std::size_t> trial_bin_indices;
  double centre = 0;
  double half_range = 1;

  double to_level(double position) const { return centre + position * half_range; }
};

void add_to_bin(LevelCounts& bin, const LevelCounts& level) {
  bin.yes += level.yes;
  bin.no += level.no;
  bin.position += (level.yes + level.no) / (bin.yes + bin.no) * (level.position - bin.position);
}

CountedLevels count_levels(std::span<const BinaryTrial> trials) {
  std::vector<double> levels = transform_to_vector(trials, &BinaryTrial::level);
  std::ranges::sort(levels);
  levels.erase(std::ranges::unique(levels).begin(), levels.end());

  CountedLevels counted;
  if (levels.size() > 1) {
    counted.centre = levels.front() / 2 + levels.back() / 2;
    counted.half_range = levels.back() / 2 - levels.front() / 2;
  }
  for (const double level : levels) {
    counted.levels.push_back({.position = (level - counted.centre) / counted.half_range});
  }
  counted.bins.resize(std::min(levels.size(), kMaxLevelBins));
  const auto get_bin_index = [&](std::size_t level_index) {
    return level_index * counted.bins.size() / levels.size();
  };
  for (const BinaryTrial& trial : trials) {
    const std::size_t index = std::ranges::lower_bound(levels, trial.level) - levels.begin();
    counted.trial_bin_indices.push_back(get_bin_index(index));
    (trial.yes ? counted.levels[index].yes : counted.levels[index].no) += trial.weight;
  }
  for (std::size_t index = 0; index < levels.size(); ++index) {
    add_to_bin(counted.bins[get_bin_index(index)], counted.levels[index]);
  }
  return counted;
}

/// The nearest levels at which the line's z is below `-min_z` and above `min_z`.
Interval bracket_crossing(const ProbitLine& line, std::span<const LevelCounts> levels,
                          const CountedLevels& scale, double min_z) {
  Interval bracket{-kUnbounded, kUnbounded};
  for (const LevelCounts& level : levels) {
    const double z = line.intercept + line.slope * level.position;
    if (z < -min_z) {
      bracket.low = std::max(bracket.low, scale.to_level(level.position));
    } else if (z > min_z) {
      bracket.high = std::min(bracket.high, scale.to_level(level.position));
    }
  }
  return bracket;
}

PsychometricFit describe_probit(const ProbitLine& line, std::span<const LevelCounts> levels,
                                const CountedLevels& scale) {
  constexpr double kSaturatedZ = 4;
  constexpr double kTolerance = 1e-3;
  double yes = 0;
  double total = 0;
  std::size_t levels_on_slope = 0;
  for (const LevelCounts& level : levels) {
    yes += level.yes;
    total += level.yes + level.no;
    if (std::abs(line.intercept + line.slope * level.position) <= kSaturatedZ) {
      ++levels_on_slope;
    }
  }
  const double fraction = std::clamp(yes / total, kLapseRate, 1 - kLapseRate);
  const double flat_likelihood = yes * std::log(fraction) + (total - yes) * std::log(1 - fraction);

  PsychometricFit fit{.pse = NAN, .sigma = NAN};
  fit.evidence = std::max(0.0, 2 * (line.log_likelihood - flat_likelihood));
  if (line.slope < kTolerance || fit.evidence < kTolerance) {
    const double bound = fraction < 0.5 ? kUnbounded : -kUnbounded;
    fit.pse_range = {bound, bound};
    return fit;
  }
  // Balanced responses should give a PSE of 0, not of 1e-17.
  constexpr double kResolution = 1e12;
  fit.pse = scale.to_level(std::round(-line.intercept / line.slope * kResolution) / kResolution);
  if (levels_on_slope >= 2) {
    fit.shape = PsychometricShape::kSloped;
    fit.sigma = scale.half_range / line.slope;
    fit.pse_range = {fit.pse, fit.pse};
    return fit;
  }
  // A level with mixed responses still bounds the step, on the side of its majority.
  fit.shape = PsychometricShape::kStep;
  fit.pse_range = bracket_crossing(line, levels, scale, kTolerance);
  if (levels_on_slope == 0) {
    fit.pse = (fit.pse_range.low + fit.pse_range.high) / 2;
  }
  return fit;
}

std::vector<LevelCounts> resample_clusters(std::span<const BinaryTrial> trials,
                                           const CountedLevels& counted, std::size_t cluster_count,
                                           Random& random) {
  std::vector<double> copies(cluster_count);
  for (std::size_t draw = 0; draw < cluster_count; ++draw) {
    copies[random.below(cluster_count)] += 1;
  }
  std::vector<LevelCounts> bins = counted.bins;
  for (LevelCounts& bin : bins) {
    bin.yes = bin.no = 0;
  }
  for (std::size_t index = 0; index < trials.size(); ++index) {
    const BinaryTrial& trial = trials[index];
    LevelCounts& bin = bins[counted.trial_bin_indices[index]];
    (trial.yes ? bin.yes : bin.no) += copies[trial.cluster] * trial.weight;
  }
  return bins;
}

/// Adapts `Random` to Boost's distributions.
struct RandomBitGenerator {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() const { return random.bits(); }

  Random& random;
};

/// Draws the multinomial counts as conditional binomials, so that the result depends neither on
/// the order of the trials nor on whether they were aggregated.
std::vector<LevelCounts> resample_trials(std::vector<LevelCounts> bins, Random& random) {
  double remaining_weight = 0;
  for (const LevelCounts& bin : bins) {
    remaining_weight += bin.yes + bin.no;
  }
  std::int64_t remaining_draws = std::max(std::llround(remaining_weight), 1LL);
  RandomBitGenerator engine{random};
  const auto redraw = [&](double& count) {
    const double probability = count < remaining_weight ? count / remaining_weight : 1;
    const std::int64_t draws = count > 0 ? boost::random::binomial_distribution<std::int64_t>(
                                               remaining_draws, probability)(engine)
                                         : 0;
    remaining_weight -= count;
    remaining_draws -= draws;
    count = static_cast<double>(draws);
  };
  for (LevelCounts& bin : bins) {
    redraw(bin.yes);
    redraw(bin.no);
  }
  return bins;
}

}  // namespace

PsychometricFit fit_psychometric(std::span<const BinaryTrial> trials) {
  const CountedLevels counted = count_levels(trials);
  return describe_probit(fit_probit(counted.levels, counted.bins), counted.levels, counted);
}

Interval bootstrap_pse(std::span<const BinaryTrial> trials, const PseBootstrapOptions& options,
                       Progress& progress) {
  const CountedLevels counted = count_levels(trials);
  const ProbitLine estimate = fit_probit(counted.bins, counted.bins);
  const std::size_t cluster_count = std::ranges::max(trials, {}, &BinaryTrial::cluster).cluster + 1;
  std::vector<double> lows(options.resamples);
  std::vector<double> highs(options.resamples);

  constexpr std::size_t kChunkSize = 100;
  parallel_for_chunks(options.resamples, kChunkSize, [&](std::size_t begin, std::size_t end) {
    progress.throw_if_cancelled();
    Random random(options.seed, options.stream, begin);
    for (std::size_t resample = begin; resample < end; ++resample) {
      std::vector<LevelCounts> bins =
          options.resamples_clusters ? resample_clusters(trials, counted, cluster_count, random)
                                     : resample_trials(counted.bins, random);
      std::erase_if(bins, [](const LevelCounts& bin) { return bin.yes + bin.no == 0; });
      const ProbitLine line = select_likelier(
          maximize_probit(bins, estimate.intercept, estimate.slope), maximize_probit(bins, 0, 1));
      const Interval range = describe_probit(line, bins, counted).pse_range;
      lows[resample] = range.low;
      highs[resample] = range.high;
    }
  });
  // Order statistics, because infinite values cannot be interpolated.
  std::ranges::sort(lows);
  std::ranges::sort(highs);
  const std::size_t tail = options.resamples / 40;
  return {lows[tail], highs[options.resamples - 1 - tail]};
}

}  // namespace trompe
