
#include <format>

#include "trompe/commands/bistable/bistable_results.hpp"
#include "trompe/core/ranges.hpp"

namespace trompe {
namespace {

constexpr const char* kDwellSection = "bistable-people";
constexpr const char* kHumanSource = "people";

void add_dwell_histogram(const std::string& source, std::span<const double> relative_durations,
                         double human_shape, Results& results) {
  constexpr std::size_t kBins = 32;
  constexpr double kBinWidth = 0.125;
  std::array<double, kBins> counts{};
  for (const double duration : relative_durations) {
    if (duration < kBins * kBinWidth) {
      ++counts[static_cast<std::size_t>(duration / kBinWidth)];
    }
  }
  std::vector<DwellHistogramRow> rows;
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    rows.push_back({source, bin * kBinWidth, (bin + 1) * kBinWidth,
                    counts[bin] / (relative_durations.size() * kBinWidth),
                    compute_unit_gamma_density(human_shape, (bin + 0.5) * kBinWidth)});
  }
  results.add_rows(rows);
}

std::string describe_judged_model(const JudgedModel& model, const HumanDwellTimes& humans) {
  const DwellStatistics& dwell = model.statistics;
  if (!model.shape_differs) {
    return std::format("The {} gave {} complete percepts, too few to compare with people's.",
                       dwell.observer, dwell.n);
  }
  const auto verdict = [](bool differs) {
    return differs ? "differs from" : "cannot be told from";
  };
  const std::string text = std::format(
      "{} (CV {:.2f}, people {:.2f}): the shape of its dwell times {} people's (distance {:.2f} "
      "from their gamma fit, people {:.2f})",
      dwell.observer, dwell.cv, humans.analysis.pooled.cv, verdict(*model.shape_differs),
      model.shape_distance, humans.shape_distance);
  if (!model.lag1_differs) {
    return std::format("The {}.", text);
  }
  return std::format("The {}, and its serial correlation {} theirs ({:.2f}, people {:.2f}).", text,
                     verdict(*model.lag1_differs), dwell.lag1, humans.analysis.pooled.lag1);
}

// Such as "consistent with the network, but not with the oscillator or the coin flip".
std::string describe_agreement(std::span<const JudgedModel> models,
                               std::optional<bool> JudgedModel::* differs) {
  std::string alike;
  std::string unlike;
  for (const JudgedModel& model : models) {
    if (model.*differs == false) {
      alike += std::format("{}the {}", alike.empty() ? "" : " and ", model.statistics.observer);
    } else if (model.*differs == true) {
      unlike += std::format("{}the {}", unlike.empty() ? "" : " or ", model.statistics.observer);
    }
  }
  if (alike.empty()) {
    return unlike.empty() ? "untested" : "not consistent with " + unlike;
  }
  return "consistent with " + alike + (unlike.empty() ? "" : ", but not with " + unlike);
}

std::string describe_dwell_verdicts(const DwellComparison& comparison) {
  const std::string shape = describe_agreement(comparison.models, &JudgedModel::shape_differs);
  const std::string lag1 = describe_agreement(comparison.models, &JudgedModel::lag1_differs);
  const std::string opening = "As an ambiguous figure flips, the shape";
  if (shape == lag1) {
    return std::format("{} and the serial correlation of people's dwell times are {}.", opening,
                       shape);
  }
  return std::format("{} of people's dwell times is {}. Their serial correlation is {}.", opening,
                     shape, lag1);
}

}  // namespace

std::vector<DwellComparisonRow> make_dwell_comparison_rows(const DwellComparison& comparison) {
  const HumanDwellTimes& humans = comparison.humans;
  std::vector<JudgedModel> sources = {{.method = humans.credit,
                                       .statistics = humans.analysis.pooled,
                                       .shape_distance = humans.shape_distance}};
  sources.front().statistics.observer = kHumanSource;
  sources.append_range(comparison.models);
  std::vector<DwellComparisonRow> rows;
  for (const JudgedModel& source : sources) {
    const DwellStatistics& dwell = source.statistics;
    rows.push_back({{dwell.observer, dwell.n, dwell.mean, dwell.cv, dwell.gamma_shape,
                     source.shape_distance, source.shape_differs, dwell.lag1, dwell.lag1_lo,
                     dwell.lag1_hi, source.lag1_differs, dwell.mixed_share},
                    source.is_fitted,
                    source.method});
  }
  return rows;
}

void add_dwell_results(const DwellComparison& comparison, Results& results) {
  const HumanDwellTimes& humans = comparison.humans;
  const double human_shape = humans.analysis.pooled.gamma_shape;
  results.add_rows(make_dwell_comparison_rows(comparison));
  results.add_rows(
      transform_to_vector(make_dwell_rows(humans.analysis),
                          [](const DwellStatistics& dwell) { return DwellObserverRow{dwell}; }));
  results.sentences.push_back({kDwellSection, describe_dwell_verdicts(comparison), true});
  add_dwell_histogram(kHumanSource, humans.analysis.relative_durations, human_shape, results);
  for (const JudgedModel& model : comparison.models) {
    add_dwell_histogram(model.statistics.observer, model.relative_durations, human_shape, results);
    results.sentences.push_back({kDwellSection, describe_judged_model(model, humans)});
  }
  if (comparison.oscillator.is_heated) {
    results.sentences.push_back(
        {kDwellSection,
         std::format("Measuring heated the oscillator by {:.0f} eV in a block, so its dwell times "
                     "drift and depend on the grid. Use fewer measurements in a block, or more "
                     "measurement cells, before you rely on them.",
                     comparison.oscillator.energy_gain)});
  }
  if (!comparison.rivalry.has_reached_cv) {
    results.sentences.push_back(
        {kDwellSection,
         "No amount of noise gives the rivalry model people's CV; it is the nearest."});
  }
  results.provenance["bistable comparison"] = {
      {"people", humans.credit},
      {"measurement interval", std::format("{:.6g} fs", comparison.oscillator.interval)},
      {"measurement cells", std::to_string(comparison.oscillator.cells)},
      {"measurement blocks", std::to_string(comparison.oscillator.percepts.blocks.size())},
      {"heating in a block", std::format("{:.3g} eV", comparison.oscillator.energy_gain)},
      {"rivalry noise (fitted)", std::format("{:.3g}", comparison.rivalry.noise)},
      {"rivalry adaptation time (fitted)",
       std::format("{:.3g} s", comparison.rivalry.adaptation_time)}};
}

}  // namespace trompe
