#include <algorithm>
#include <map>

#include "trompe/analysis/statistics.hpp"
#include "trompe/replication/analyses/layer_analysis.hpp"

namespace trompe {
namespace {

using DistancesByStimulus = std::map<std::size_t, double>;

/// A tie with another image is not a minimum, or constant features would score 100%.
bool is_row_minimum(const MatrixPlan& plan, std::span<const float> distances, std::size_t paired) {
  for (std::size_t column = 0; column < distances.size(); ++column) {
    if (plan.columns[column] != plan.columns[paired] && !(distances[paired] < distances[column])) {
      return false;
    }
  }
  return true;
}

/// The nearest column's length minus the row's, before any setting. Tied columns are averaged.
double compute_length_offset(const StudySet& set, const MatrixPlan& plan, std::size_t row,
                             std::span<const float> distances) {
  const float min_distance = std::ranges::min(distances);
  std::vector<double> lengths;
  for (std::size_t column = 0; column < distances.size(); ++column) {
    if (distances[column] == min_distance) {
      lengths.push_back(set.get_number(plan.column_stimuli[column], "length"));
    }
  }
  return mean(lengths) - set.get_number(plan.row_stimuli[row], "length");
}

/// A row whose partner is its own image is listed, but excluded from the result and every mean.
DistancesByStimulus analyse_diagonal(const StudySet& set, const MatrixPlan& plan,
                                     const Tensor& matrix, LayerAnalysis& layer) {
  DistancesByStimulus by_stimulus;
  std::vector<double> distances;
  std::vector<double> offsets;
  double minimum_count = 0;
  for (std::size_t row = 0; row < plan.rows.size(); ++row) {
    const double distance = matrix(row, plan.pairs[row]);
    const bool is_own_partner = plan.rows[row] == plan.columns[plan.pairs[row]];
    const bool is_minimum = is_row_minimum(plan, matrix.row(row), plan.pairs[row]);
    layer.partner_distances.push_back({layer.scale.key, plan.kind,
                                       set.stimuli[plan.row_stimuli[row]].label, distance,
                                       layer.to_relative(distance), is_minimum, is_own_partner});
    if (!is_own_partner) {
      by_stimulus[plan.row_stimuli[row]] = distance;
      distances.push_back(distance);
      minimum_count += is_minimum ? 1 : 0;
      if (set.analysis.kind == AnalysisKind::kOppositeFins) {
        offsets.push_back(compute_length_offset(set, plan, row, matrix.row(row)));
      }
    }
  }
  if (plan.is_shown && !distances.empty()) {
    const Interval interval = compute_t_interval(distances);
    const Interval minima = compute_wilson_interval(minimum_count, distances.size());
    const Interval offset = compute_t_interval(offsets);
    layer.diagonals.push_back({layer.scale.key, plan.kind, distances.size(), mean(distances),
                               layer.to_relative(mean(distances)), layer.to_relative(interval.low),
                               layer.to_relative(interval.high), minimum_count / distances.size(),
                               minima.low, minima.high, mean(offsets), offset.low, offset.high});
  }
  return by_stimulus;
}

}  // namespace

void analyse_partners(const StudySet& set, std::span<const Tensor> matrices, LayerAnalysis& layer) {
  DistancesByStimulus to_partner;
  DistancesByStimulus to_reversed;
  for (std::size_t index = 0; index < matrices.size(); ++index) {
    const MatrixPlan& plan = set.matrices[index];
    if (!plan.pairs.empty()) {
      DistancesByStimulus distances = analyse_diagonal(set, plan, matrices[index], layer);
      if (plan.kind != MatrixKind::kTrue) {
        (plan.kind == MatrixKind::kReversed ? to_reversed : to_partner) = std::move(distances);
      }
    }
  }
  std::vector<double> differences;
  for (const auto& [stimulus, distance] : to_reversed) {
    if (to_partner.contains(stimulus)) {
      differences.push_back(layer.to_relative(distance - to_partner.at(stimulus)));
    }
  }
  if (!differences.empty()) {
    const auto [low, high] = compute_t_interval(differences);
    layer.sign_effect = {layer.scale.key, differences.size(), mean(differences), low, high};
  }
}

}  // namespace trompe
