#include "trompe/core/table.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"

namespace trompe {

void Table::add_row(std::vector<Cell> row) {
  if (row.size() != columns.size()) {
    throw InputError("A row has {} cells, but the table has {} columns. Give one cell for each.",
                     row.size(), columns.size());
  }
  rows.push_back(std::move(row));
}

std::size_t Table::column_index(std::string_view name) const {
  return find_name("column", name, columns);
}

Cell make_finite_cell(double number) {
  return std::isfinite(number) ? Cell(number) : Cell();
}

Json cell_to_json(const Cell& cell) {
  if (const auto* number = std::get_if<double>(&cell); number && !std::isfinite(*number)) {
    return nullptr;
  }
  const auto convert = []<typename Value>(const Value& value) -> Json {
    if constexpr (std::is_same_v<Value, std::monostate>) {
      return nullptr;
    } else {
      return value;
    }
  };
  return std::visit(convert, cell);
}

Cell cell_from_json(const Json& value) {
  if (value.is_null()) {
    return std::monostate();
  }
  if (value.is_boolean()) {
    return value.get<bool>();
  }
  if (value.is_number_integer()) {
    return value.get<std::int64_t>();
  }
  if (value.is_number()) {
    return value.get<double>();
  }
  return value.is_string() ? value.get<std::string>() : value.dump();
}

Json table_to_records(const Table& table) {
  Json records = Json::array();
  for (const auto& row : table.rows) {
    Json& record = records.emplace_back(Json::object());
    for (std::size_t column = 0; column < row.size(); ++column) {
      record[table.columns[column]] = cell_to_json(row[column]);
    }
  }
  return records;
}

}  // namespace trompe
