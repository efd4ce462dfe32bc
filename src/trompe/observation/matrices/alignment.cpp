#include "trompe/observation/matrices/alignment.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <optional>

#include "trompe/analysis/pair_values.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/indices.hpp"
#include "trompe/core/unicode.hpp"
#include "trompe/io/images.hpp"

namespace trompe {
namespace {

using Labels = std::vector<std::string>;
using LabelOrder = std::vector<std::size_t>;

/// The index in `labels` of each of `reference`, if they are the same distinct labels.
std::optional<LabelOrder> find_label_order(const Labels& reference, const Labels& labels) {
  std::map<std::string_view, std::size_t> indices;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    indices[labels[index]] = index;
  }
  LabelOrder order;
  for (const std::string& label : reference) {
    const auto entry = indices.extract(label);
    if (entry.empty()) {
      return std::nullopt;
    }
    order.push_back(entry.mapped());
  }
  return order;
}

/// Without letter case or an image's extension.
Labels normalise_labels(Labels labels) {
  for (std::string& label : labels) {
    if (has_image_extension(label)) {
      label.erase(label.rfind('.'));
    }
    label = fold_case(label);
  }
  return labels;
}

bool is_sequence(const Labels& labels, std::string_view prefix, std::size_t first) {
  return std::ranges::all_of(labels, [&](const std::string& label) {
    return label == std::format("{}{}", prefix, first++);
  });
}

/// pandas numbers the rows of a matrix without labels from 0, and R its columns from V1.
bool has_own_labels(const DistanceMatrix& matrix) {
  return !(is_sequence(matrix.row_labels, "", 0) && is_sequence(matrix.column_labels, "", 0)) &&
         !(is_sequence(matrix.column_labels, "V", 1) &&
           (is_sequence(matrix.row_labels, "", 1) || is_sequence(matrix.row_labels, "V", 1)));
}

const Labels& get_labels(const DistanceMatrix& matrix, bool prefers_rows) {
  const bool uses_rows =
      matrix.column_labels.empty() || (prefers_rows && !matrix.row_labels.empty());
  return uses_rows ? matrix.row_labels : matrix.column_labels;
}

LabelOrder match_labels(const NamedMatrix& named, const Labels& labels,
                        const NamedMatrix& reference) {
  const Labels& expected = get_labels(reference.matrix, true);
  const Labels stems = normalise_labels(labels);
  const Labels expected_stems = normalise_labels(expected);
  std::optional<LabelOrder> order = find_label_order(expected, labels);
  order = order ? order : find_label_order(expected_stems, stems);
  if (order && !order->empty()) {
    return *order;
  }
  if (labels == expected || !has_own_labels(named.matrix)) {
    return make_first_indices(named.matrix.values.extent(0));
  }
  const auto unknown = std::ranges::find_if(
      stems, [&](const std::string& stem) { return !std::ranges::contains(expected_stems, stem); });
  throw InputError(
      "The labels of '{}' do not match the rows of '{}': {}. Give all matrices the same labels, or "
      "remove them from one to match its stimuli by position.",
      named.name, reference.name,
      unknown == stems.end() ? "a label is repeated"
                             : std::format("'{}' is not among those, which start with '{}'",
                                           labels[unknown - stems.begin()], expected.front()));
}

/// Users often keep one triangle, and leave the other empty or 0.
void make_symmetric(Matrix& matrix, std::string_view name) {
  // Room for float32 and for numbers that were rounded when saved.
  constexpr double kTolerance = 1e-5;
  bool has_upper = false;
  bool has_lower = false;
  double max_magnitude = 0;
  for_each_pair(matrix.extent(0), [&](std::size_t /*pair*/, std::size_t row, std::size_t column) {
    has_upper = has_upper || std::abs(matrix(row, column)) > 0;
    has_lower = has_lower || std::abs(matrix(column, row)) > 0;
    max_magnitude = std::fmax(max_magnitude, std::abs(matrix(row, column)));
  });
  for_each_pair(matrix.extent(0), [&](std::size_t /*pair*/, std::size_t row, std::size_t column) {
    double& upper = matrix(row, column);
    double& lower = matrix(column, row);
    if (has_upper && has_lower && std::abs(upper - lower) > kTolerance * max_magnitude) {
      throw InputError(
          "'{}' is not symmetric: row {}, column {} (from 0) is {:.6g}, and its mirror {:.6g}. "
          "Compare distances within one set of stimuli, not a cross matrix.",
          name, row, column, upper, lower);
    }
    upper = lower = has_upper && !std::isnan(upper) ? upper : (has_lower ? lower : upper);
  });
}

/// A stimulus is most similar to itself, and least distant from itself.
bool holds_similarities(const Matrix& matrix) {
  const std::size_t count = matrix.extent(0);
  double excess = 0;
  for_each_pair(count, [&](std::size_t /*pair*/, std::size_t row, std::size_t column) {
    const double diagonal = (matrix(row, row) + matrix(column, column)) / 2;
    if (diagonal > 0 && std::isfinite(diagonal - matrix(row, column))) {
      excess += diagonal - matrix(row, column);
    }
  });
  return excess > 0;
}

void require_comparable(const NamedMatrix& named, const NamedMatrix& first, bool needs_euclidean) {
  const auto& [name, matrix] = named;
  const Shape& shape = matrix.values.shape();
  if (shape[0] != shape[1] || shape[0] < 3) {
    throw InputError(
        "'{}' has the shape {}. Give a square matrix of 3 stimuli or more; 'trompe rdm' makes "
        "one from features.",
        name, describe_shape(shape));
  }
  if (shape[0] != first.matrix.values.extent(0)) {
    throw InputError("'{}' has {} stimuli, but '{}' has {}. Make both from the same stimuli.", name,
                     shape[0], first.name, first.matrix.values.extent(0));
  }
  if (needs_euclidean && !matrix.metric.empty() && matrix.metric != "euclidean") {
    throw InputError(
        "CKA needs euclidean distances, but '{}' holds {} ones. Choose other measures.", name,
        matrix.metric);
  }
}

Matrix reorder_matrix(const Matrix& values, const LabelOrder& rows, const LabelOrder& columns) {
  Matrix reordered(values.shape());
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    reordered[cell] = values(rows[cell / rows.size()], columns[cell % rows.size()]);
  }
  return reordered;
}

Matrix align_matrix(const NamedMatrix& named, const NamedMatrix& reference, Progress& progress) {
  const auto& [name, matrix] = named;
  const LabelOrder rows = match_labels(named, get_labels(matrix, true), reference);
  const LabelOrder columns = match_labels(named, get_labels(matrix, false), reference);
  // A single triangle is mirrored in the matrix's own order, where it is still a triangle.
  LabelOrder own_columns(rows.size());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    own_columns[rows[index]] = columns[index];
  }
  Matrix symmetric = reorder_matrix(matrix.values, make_first_indices(rows.size()), own_columns);
  make_symmetric(symmetric, name);
  Matrix aligned = reorder_matrix(symmetric, rows, rows);
  if (const auto missing_count =
          std::ranges::count_if(PairValues(aligned, Similarity::kPearson).values,
                                [](double value) { return !std::isfinite(value); })) {
    progress.note(std::format("'{}' is NaN or infinite for {} pairs, which are excluded.", name,
                              missing_count));
  }
  return aligned;
}

}  // namespace

void align_matrices(std::span<NamedMatrix> matrices, bool needs_euclidean, Progress& progress) {
  for (const NamedMatrix& named : matrices) {
    require_comparable(named, matrices.front(), needs_euclidean);
  }
  const auto labelled = std::ranges::find_if(matrices, has_own_labels, &NamedMatrix::matrix);
  std::vector<std::string> similarity_names;
  for (NamedMatrix& named : matrices) {
    named.matrix.values =
        align_matrix(named, labelled == matrices.end() ? named : *labelled, progress);
    if (holds_similarities(named.matrix.values)) {
      similarity_names.push_back(named.name);
    }
  }
  if (!similarity_names.empty() && (needs_euclidean || similarity_names.size() < matrices.size())) {
    throw InputError(
        "'{}' has its largest values on the diagonal, so it holds similarities, not distances. "
        "Convert it to distances, such as 1 − similarity, with 0 on the diagonal.",
        similarity_names.front());
  }
}

}  // namespace trompe
