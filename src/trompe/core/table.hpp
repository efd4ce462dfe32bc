#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "trompe/core/json.hpp"
#include "trompe/core/record.hpp"

namespace trompe {

/// `std::monostate` is a missing value.
using Cell = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

/// Tidy data: named columns, and a row for each observation.
struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
  TROMPE_FIELDS(columns, rows)

  /// Throws unless there is a cell for each column.
  void add_row(std::vector<Cell> row);
  /// Throws if there is no such column.
  std::size_t column_index(std::string_view name) const;
};

/// A count or an index as a cell.
inline Cell count_cell(std::size_t count) {
  return static_cast<std::int64_t>(count);
}

/// Missing unless the number is finite.
Cell make_finite_cell(double number);

/// A missing or non-finite value becomes null.
Json cell_to_json(const Cell& cell);
Cell cell_from_json(const Json& value);

/// A list with an object for each row.
Json table_to_records(const Table& table);

}  // namespace trompe
