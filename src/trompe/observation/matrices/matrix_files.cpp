#include "trompe/observation/matrices/matrix_files.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "trompe/analysis/pair_values.hpp"
#include "trompe/core/error.hpp"
#include "trompe/io/npy.hpp"
#include "trompe/io/sidecar.hpp"
#include "trompe/io/tables.hpp"

namespace trompe {
namespace {

void write_matrix_csv(const std::filesystem::path& path, const DistanceMatrix& matrix,
                      const Json& description, Overwrite overwrite) {
  OutputFile table(path, overwrite);
  std::vector<Cell> cells = {std::string("stimulus")};
  cells.insert(cells.end(), matrix.column_labels.begin(), matrix.column_labels.end());
  table.write(encode_csv_row(cells));
  for (std::size_t row = 0; row < matrix.row_labels.size(); ++row) {
    cells.front() = matrix.row_labels[row];
    std::ranges::copy(matrix.values.row(row), cells.begin() + 1);
    table.write(encode_csv_row(cells));
  }
  OutputFile sidecar(get_sidecar_path(path), overwrite);
  commit_with_sidecar(table, sidecar, matrix.values.shape(), description);
}

std::string get_sidecar_metric(const Json& sidecar) {
  return sidecar.contains("metric") && sidecar["metric"].is_string()
             ? sidecar["metric"].get<std::string>()
             : "";
}

/// The number of stimuli that have this many pairs; 0 if there is none.
std::size_t count_stimuli(std::size_t pair_count) {
  const auto count =
      static_cast<std::size_t>(std::ceil(std::sqrt(2.0 * static_cast<double>(pair_count))));
  return count >= 2 && count * (count - 1) / 2 == pair_count ? count : 0;
}

/// From the upper triangle, as SciPy and rsatoolbox store it.
Matrix unfold_triangle(std::span<const double> pairs) {
  const std::size_t count = count_stimuli(pairs.size());
  Matrix matrix = Matrix::filled({count, count}, 0);
  for_each_pair(count, [&](std::size_t pair, std::size_t row, std::size_t column) {
    matrix(row, column) = matrix(column, row) = pairs[pair];
  });
  return matrix;
}

std::vector<DistanceMatrix> read_npy_matrices(const std::filesystem::path& path) {
  const Matrix array = read_npy<double>(path);
  if (array.rank() == 1 || (array.rank() == 2 && array.extent(0) == 1)) {
    if (count_stimuli(array.size()) == 0) {
      throw InputError(
          "'{}' has {} numbers, which is not the upper triangle of any matrix. Save a square "
          "matrix.",
          path.string(), array.size());
    }
    return {{unfold_triangle(array.values())}};
  }
  if (array.rank() < 2 || array.rank() > 3 || array.empty()) {
    throw InputError(
        "'{}' has the shape {}. Give a matrix, or a stack of them; 'trompe rdm' makes one from "
        "features.",
        path.string(), describe_shape(array.shape()));
  }
  const std::size_t rows = array.extent(array.rank() - 2);
  const std::size_t columns = array.extent(array.rank() - 1);
  const Matrix stack = array.reshaped({array.size() / (rows * columns), rows, columns});
  const Json sidecar = read_sidecar(path, array.shape());
  std::vector<DistanceMatrix> matrices;
  matrices.reserve(stack.extent(0));
  for (std::size_t index = 0; index < stack.extent(0); ++index) {
    matrices.push_back({stack.slice(index), get_sidecar_labels(sidecar, "rows", rows),
                        get_sidecar_labels(sidecar, "columns", columns),
                        get_sidecar_metric(sidecar)});
  }
  return matrices;
}

/// Labels may be numbers, as pandas writes them, with an empty corner above a filled diagonal.
DistanceMatrix read_table_matrix(const std::filesystem::path& path) {
  const ParsedTable table = read_table(path, {.has_header = false});
  const std::size_t height = table.rows.size();
  const std::size_t width = table.columns.size();
  const auto is_text = [&](std::size_t row, std::size_t column) {
    return std::holds_alternative<std::string>(table.rows[row][column]);
  };
  const auto repeats_first_column = [&] {
    for (std::size_t index = 1; index < height; ++index) {
      if (table.is_missing(0, index) || table.rows[0][index] != table.rows[index][0]) {
        return false;
      }
    }
    return true;
  };
  const auto has_corner = [&] {
    return is_text(0, 0) || is_text(0, 1) ||
           (table.is_missing(0, 0) && !table.is_missing(1, 1) && repeats_first_column());
  };
  const bool has_both = std::min(height, width) > 1 &&
                        (height == width ? has_corner() : is_text(0, 1) && is_text(1, 0));
  const std::size_t top = has_both || height == width + 1 ? 1 : 0;
  const std::size_t left = has_both || width == height + 1 ? 1 : 0;
  if (height - top != width - left) {
    throw InputError(
        "{} has {} rows and {} columns of values. Give a square matrix, with no totals or notes "
        "beside it.",
        table.source, height - top, width - left);
  }

  const std::size_t count = height - top;
  DistanceMatrix matrix = {Matrix({count, count})};
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < count; ++column) {
      matrix.values(row, column) = table.number(top + row, left + column).value_or(NAN);
    }
    if (top + left > 0) {
      matrix.row_labels.push_back(left > 0 ? table.text(top + row, 0) : table.text(0, row));
      matrix.column_labels.push_back(top > 0 ? table.text(0, left + row) : table.text(row, 0));
    }
  }
  matrix.metric = get_sidecar_metric(read_sidecar(path, matrix.values.shape()));
  return matrix;
}

}  // namespace

void require_matrix_path(const std::filesystem::path& path, Overwrite overwrite) {
  if (const std::string extension = get_lowercase_extension(path);
      extension != ".npy" && extension != ".csv") {
    throw InputError("A matrix cannot be written as '{}'. End the name in .npy or .csv.",
                     path.string());
  }
  require_replaceable_with_sidecar(path, overwrite);
}

void write_distance_matrix(const std::filesystem::path& path, const DistanceMatrix& matrix,
                           const Json& description, Overwrite overwrite) {
  require_matrix_path(path, overwrite);
  Json sidecar = {{"kind", "distances"}, {"metric", matrix.metric}};
  if (description.is_object()) {
    sidecar.update(description);
  }
  sidecar["rows"] = matrix.row_labels;
  sidecar["columns"] = matrix.column_labels;
  if (get_lowercase_extension(path) == ".npy") {
    write_npy(path, matrix.values, sidecar, overwrite);
  } else {
    write_matrix_csv(path, matrix, sidecar, overwrite);
  }
}

std::vector<DistanceMatrix> read_distance_matrices(const std::filesystem::path& path) {
  if (get_lowercase_extension(path).starts_with(".np")) {
    return read_npy_matrices(path);
  }
  return {read_table_matrix(path)};
}

void unfold_condensed_stacks(std::span<std::vector<DistanceMatrix>> stacks) {
  for (std::vector<DistanceMatrix>& stack : stacks) {
    const DistanceMatrix condensed = stack.front();
    const Shape& shape = condensed.values.shape();
    const std::size_t count = count_stimuli(shape[1]);
    const auto has_unfolded_shape = [&](const std::vector<DistanceMatrix>& other) {
      return other.front().values.shape() == Shape{count, count};
    };
    if (stack.size() == 1 && count >= 3 && shape[0] > 0 && condensed.row_labels.empty() &&
        (shape[0] != shape[1] || (count > 3 && std::ranges::any_of(stacks, has_unfolded_shape)))) {
      stack.clear();
      for (std::size_t row = 0; row < shape[0]; ++row) {
        stack.push_back({unfold_triangle(condensed.values.row(row))});
      }
    }
  }
}

std::vector<std::string> get_sidecar_labels(const Json& sidecar, const char* key,
                                            std::size_t count) {
  const auto labels = sidecar.find(key);
  if (labels == sidecar.end() || !labels->is_array() || labels->size() != count ||
      !std::ranges::all_of(*labels, &Json::is_string)) {
    return {};
  }
  return labels->get<std::vector<std::string>>();
}

}  // namespace trompe
