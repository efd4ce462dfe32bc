#include "trompe/commands/compare.hpp"

#include <algorithm>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/core/record_table.hpp"
#include "trompe/io/tables.hpp"

namespace trompe {
namespace {

struct MatrixComparisonRow {
  std::string first;
  std::string second;
  std::string measure;
  double value = 0;
  double lo = 0;
  double hi = 0;
  double p = 0;
  std::size_t pairs = 0;
  TROMPE_FIELDS(first, second, measure, value, lo, hi, p, pairs)
};

struct NoiseCeilingRow {
  MatrixComparisonRow comparison;
  double ceiling_lo = 0;
  double ceiling_hi = 0;
  TROMPE_FIELDS(comparison, ceiling_lo, ceiling_hi)
};

MatrixComparisonRow to_comparison_row(const std::string& first, const std::string& second,
                                      Similarity measure, const Comparison& result) {
  return {first,
          second,
          to_string(measure),
          result.value,
          result.interval.low,
          result.interval.high,
          result.p_value,
          result.pair_count};
}

struct ComparedMatrices {
  /// The matrices, then the participants', then the control.
  std::vector<NamedMatrix> all;
  /// For each input, the index in `all` at which its matrices start; and lastly the total.
  std::vector<std::size_t> starts;
};

ComparedMatrices read_compared_matrices(const CompareRequest& request, Progress& progress) {
  std::vector<MatrixInput> inputs = request.matrices;
  inputs.append_range(request.participants);
  if (request.control) {
    inputs.push_back(*request.control);
  }
  std::vector<std::string> names;
  std::vector<std::vector<DistanceMatrix>> stacks;
  for (const MatrixInput& input : inputs) {
    if (const auto* path = std::get_if<std::filesystem::path>(&input)) {
      require_not_an_input(request.output, {path, 1});
      names.push_back(path->string());
      stacks.push_back(read_distance_matrices(*path));
    } else {
      names.push_back(std::get<NamedMatrix>(input).name);
      stacks.push_back({std::get<NamedMatrix>(input).matrix});
    }
  }
  unfold_condensed_stacks(stacks);
  ComparedMatrices compared{.starts = {0}};
  for (std::size_t input = 0; input < stacks.size(); ++input) {
    for (std::size_t index = 0; index < stacks[input].size(); ++index) {
      const std::string suffix = stacks[input].size() > 1 ? std::format("[{}]", index) : "";
      compared.all.push_back({names[input] + suffix, std::move(stacks[input][index])});
    }
    compared.starts.push_back(compared.all.size());
  }
  align_matrices(compared.all, std::ranges::contains(request.measures, Similarity::kLinearCka),
                 progress);
  return compared;
}

}  // namespace

std::vector<Similarity> find_similarities(std::span<const std::string> names) {
  if (names.size() == 1 && canonicalize_name(names.front()) == "all") {
    return {std::begin(kAllSimilarities), std::end(kAllSimilarities)};
  }
  return transform_to_vector(names, find_similarity);
}

Table run_compare(const CompareRequest& request, Progress& progress) {
  const auto [all, starts] = read_compared_matrices(request, progress);
  if (!request.output.empty()) {
    require_replaceable(request.output, overwrite_if(request.force));
  }
  const std::size_t matrix_count = starts[request.matrices.size()];
  const std::size_t control_index = starts[request.matrices.size() + request.participants.size()];
  std::vector<Matrix> participants;
  for (std::size_t index = matrix_count; index < control_index; ++index) {
    participants.push_back(all[index].matrix.values);
  }
  if (matrix_count < (participants.empty() ? 2U : 1U)) {
    throw InputError(
        "There is nothing to compare with. Give two matrices or more, or add --people.");
  }
  ComparisonOptions options = request.options;
  if (all.size() > control_index + 1) {
    throw InputError("The control holds {} matrices. Give one to partial out.",
                     all.size() - control_index);
  }
  if (request.control) {
    options.control = all.back().matrix.values;
  }

  std::vector<MatrixComparisonRow> pair_rows;
  std::vector<NoiseCeilingRow> ceiling_rows;
  for (const Similarity measure : request.measures) {
    options.measure = measure;
    const Interval ceiling = compute_noise_ceiling(participants, measure, options.control);
    for (std::size_t first = 0; first < matrix_count; ++first) {
      const auto compare_with = [&](const std::string& name, const auto& other) {
        return to_comparison_row(
            all[first].name, name, measure,
            test_comparison(all[first].matrix.values, other, options, progress));
      };
      if (!participants.empty()) {
        ceiling_rows.push_back({compare_with("people", participants), ceiling.low, ceiling.high});
        continue;
      }
      for (std::size_t second = first + 1; second < matrix_count; ++second) {
        pair_rows.push_back(compare_with(all[second].name, all[second].matrix.values));
      }
    }
  }
  Table table = participants.empty() ? to_table(pair_rows) : to_table(ceiling_rows);
  if (!request.output.empty()) {
    write_file(request.output, encode_csv(table), overwrite_if(request.force));
  }
  return table;
}

}  // namespace trompe
