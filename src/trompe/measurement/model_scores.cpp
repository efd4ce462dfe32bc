#include "trompe/measurement/model_scores.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"
#include "trompe/io/tables.hpp"
#include "trompe/measurement/scoreboard_sentences.hpp"

namespace trompe {
namespace {

/// Papers write "ResNet-50" and "Inception v3".
std::string fold_model_name(const std::string& name) {
  std::string folded = canonicalize_name(name);
  std::erase(folded, '-');
  return folded;
}

}  // namespace

struct ModelScorePoint {
  static constexpr std::string_view kTable = "scoreboard-against";

  std::string measure;
  std::string model;
  double value = 0;
  double mean_score = 0;
  double lo = 0;
  double hi = 0;
  double mean_agreement = 0;
  double agreement_lo = 0;
  double agreement_hi = 0;

  TROMPE_FIELDS(measure, model, value, mean_score, lo, hi, mean_agreement, agreement_lo,
                agreement_hi)
};

ModelScores read_model_scores(const std::filesystem::path& path) {
  const ParsedTable table =
      read_table(path, {.expected_columns = {"model"}, .text_columns = {"model"}});
  const std::size_t model_column = table.require_column("model");
  ModelScores scores{path.filename().string()};
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const bool has_numbers = std::ranges::any_of(table.rows, [&](const auto& cells) {
      return std::holds_alternative<double>(cells[column]) ||
             std::holds_alternative<std::int64_t>(cells[column]);
    });
    if (column == model_column || !has_numbers) {
      continue;
    }
    auto& values = scores.columns.emplace_back(table.columns[column]).values;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const std::string model = table.text(row, model_column);
      const auto value = table.number(row, column);
      if (value && std::isinf(*value)) {
        throw InputError("{} is infinite. Give a finite score, or NA.",
                         table.location(row, column));
      }
      if (value && !model.empty() && !values.emplace(fold_model_name(model), *value).second) {
        throw InputError("{} repeats '{}'. Give each model once.",
                         table.location(row, model_column), model);
      }
    }
  }
  if (scores.columns.empty()) {
    throw InputError("{} has no column of numbers. Put each model's score beside its name.",
                     table.source);
  }
  return scores;
}

void add_model_scores(const ModelScores& scores, std::span<const ModelSummary> summaries,
                      Results& results) {
  std::vector<ModelScorePoint> points;
  for (const auto& [measure, values] : scores.columns) {
    std::vector<double> matched_values;
    std::vector<double> agreements;
    for (const ModelSummary& summary : summaries) {
      const auto match = values.find(fold_model_name(summary.model));
      if (match != values.end() && !std::isnan(summary.mean_agreement)) {
        matched_values.push_back(match->second);
        agreements.push_back(summary.mean_agreement);
        points.push_back({measure, summary.model, match->second, summary.mean_score, summary.lo,
                          summary.hi, summary.mean_agreement, summary.agreement_lo,
                          summary.agreement_hi});
      } else if (summary.kind == ObserverKind::kTrained) {
        results.sentences.push_back(
            {kScoreboardSection,
             std::format("{} is not plotted against {}, as it has no {}.", summary.model, measure,
                         match == values.end() ? "number in your table" : "mean agreement")});
      }
    }
    const double coefficient = correlation(matched_values, agreements);
    if (agreements.size() > 3 && !std::isnan(coefficient)) {
      const auto [lo, hi] =
          compute_correlation_interval(coefficient, static_cast<double>(agreements.size()));
      results.sentences.push_back(
          {kScoreboardSection,
           std::format("Over {} models, the mean agreement correlates with {} at r = {:.2f} (from "
                       "{:.2f} to {:.2f}).",
                       agreements.size(), measure, coefficient, lo, hi)});
    }
  }
  if (points.empty()) {
    results.sentences.push_back(
        {kScoreboardSection,
         std::format(
             "{} names none of the models that have a mean agreement, so nothing is plotted "
             "against it. Spell the models as the scoreboard does.",
             scores.file_name),
         true});
  }
  results.add_rows(points);
}

}  // namespace trompe
