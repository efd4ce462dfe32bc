#include "trompe/measurement/model_summaries.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "trompe/analysis/bias_scores.hpp"
#include "trompe/analysis/statistics.hpp"

namespace trompe {
namespace {

/// A stand-in is no human data: it has no participants and no interval.
bool is_summarized(const ScoreboardCell& cell) {
  return (cell.people == HumanSource::kPublished || cell.people == HumanSource::kResponses) &&
         cell.verdict != ScoreVerdict::kNoScore;
}

/// With a t interval over figures. A single figure keeps its own interval.
BoundedValue average_over_figures(std::span<const BoundedValue> figures) {
  if (figures.size() == 1) {
    return figures.front();
  }
  std::vector<double> values;
  for (const BoundedValue& figure : figures) {
    values.push_back(figure.value);
  }
  const auto [lo, hi] = compute_t_interval(values);
  return {mean(values), lo, hi};
}

void add_drift(const Measurement& measurement, ModelSummary& summary) {
  std::vector<double> changes;
  std::vector<double> unsettled;
  for (const BiasEstimate& estimate : measurement.estimates) {
    if (estimate.model == summary.model && estimate.scored && estimate.valid && estimate.settled) {
      unsettled.push_back(*estimate.settled ? 0 : 1);
      // A relative change is undefined for a bias that may be 0.
      if (estimate.lo * estimate.hi > 0) {
        changes.push_back(std::abs(estimate.half_bias / estimate.bias - 1));
      }
    }
  }
  summary.drift = median(changes);
  summary.unsettled = mean(unsettled);
}

ModelSummary summarize_model(const Measurement& measurement, const MeasuredModel& model,
                             std::span<const ScoreboardCell> cells) {
  ModelSummary summary{.model = model.row.observer, .kind = model.row.kind, .method = model.method};
  std::vector<BoundedValue> scores;
  std::vector<BoundedValue> agreements;
  std::vector<double> band_lows;
  std::vector<double> band_highs;
  for (const ScoreboardCell& cell : cells) {
    const SeriesScore& series = cell.series;
    if (series.model != summary.model || !is_summarized(cell)) {
      continue;
    }
    summary.same_direction += cell.verdict == ScoreVerdict::kSameDirection ? 1 : 0;
    summary.reversed += cell.verdict == ScoreVerdict::kReversed ? 1 : 0;
    if (series.valid) {
      scores.push_back({series.score, series.lo, series.hi});
      agreements.push_back({series.agreement, series.agreement_lo, series.agreement_hi});
    } else {
      agreements.push_back({0});
    }
    const auto figure =
        std::ranges::find(measurement.figures, series.figure, &MeasuredFigure::figure);
    band_lows.push_back(figure->agreement_lo);
    band_highs.push_back(figure->agreement_hi);
  }
  summary.figures = agreements.size();
  summary.measurable = scores.size();

  const BoundedValue score = average_over_figures(scores);
  summary.mean_score = score.value;
  summary.lo = score.lo;
  summary.hi = score.hi;
  const BoundedValue agreement = average_over_figures(agreements);
  summary.mean_agreement = agreement.value;
  summary.agreement_lo = std::clamp(agreement.lo, -1.0, 1.0);
  summary.agreement_hi = std::clamp(agreement.hi, -1.0, 1.0);
  summary.participants_lo = mean(band_lows);
  summary.participants_hi = mean(band_highs);
  add_drift(measurement, summary);
  return summary;
}

}  // namespace

std::vector<ModelSummary> summarize_models(const Measurement& measurement,
                                           std::span<const ScoreboardCell> cells) {
  std::vector<ModelSummary> summaries;
  summaries.reserve(measurement.models.size());
  for (const MeasuredModel& model : measurement.models) {
    summaries.push_back(summarize_model(measurement, model, cells));
  }
  return summaries;
}

std::vector<ModelComparison> compare_models(std::span<const ScoreboardCell> cells) {
  // By model, then by figure.
  std::map<std::string, std::map<std::string, double>> agreements;
  for (const ScoreboardCell& cell : cells) {
    if (is_summarized(cell) && cell.series.valid) {
      agreements[cell.series.model][cell.series.figure] = cell.series.agreement;
    }
  }
  std::vector<ModelComparison> comparisons;
  for (auto first = agreements.begin(); first != agreements.end(); ++first) {
    for (auto second = std::next(first); second != agreements.end(); ++second) {
      std::vector<double> differences;
      for (const auto& [figure, agreement] : first->second) {
        if (second->second.contains(figure)) {
          differences.push_back(agreement - second->second.at(figure));
        }
      }
      const auto [lo, hi] = compute_t_interval(differences);
      comparisons.push_back({first->first, second->first, differences.size(), mean(differences), lo,
                             hi, compute_t_test_p_value(differences)});
    }
  }
  return comparisons;
}

}  // namespace trompe
