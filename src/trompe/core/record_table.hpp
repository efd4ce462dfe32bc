#pragma once

#include <concepts>
#include <limits>
#include <string>
#include <vector>

#include "trompe/core/enum_names.hpp"
#include "trompe/core/record.hpp"
#include "trompe/core/table.hpp"

// Records as table rows. A field is a string, bool, number, `NamedEnum` or `Cell`, or an optional
// one. A field that is itself a Record contributes its own columns, so rows can share key columns.

namespace trompe {

enum class ColumnType { kString, kBoolean, kNumber, kAny };

struct ColumnSchema {
  std::string name;
  ColumnType type = ColumnType::kAny;
  /// The names of an enum's values.
  std::vector<std::string> choices;
  /// True for an optional field. A `double` that is not finite is also stored as missing.
  bool is_optional = false;
};

template <typename Field>
Cell to_cell(const Field& field) {
  if constexpr (kIsOptional<Field>) {
    return field ? to_cell(*field) : Cell();
  } else if constexpr (NamedEnum<Field>) {
    return to_string(field);
  } else if constexpr (std::floating_point<Field>) {
    return make_finite_cell(field);
  } else if constexpr (std::integral<Field> && !std::same_as<Field, bool>) {
    return static_cast<std::int64_t>(field);
  } else {
    return field;
  }
}

namespace detail {

template <typename Field>
ColumnSchema describe_column(const std::string& name) {
  if constexpr (kIsOptional<Field>) {
    ColumnSchema column = describe_column<typename Field::value_type>(name);
    column.is_optional = true;
    return column;
  } else if constexpr (NamedEnum<Field>) {
    return {name, ColumnType::kString, list_enum_names<Field>()};
  } else if constexpr (std::same_as<Field, bool>) {
    return {name, ColumnType::kBoolean};
  } else if constexpr (std::is_arithmetic_v<Field>) {
    return {name, ColumnType::kNumber};
  } else {
    return {name, std::same_as<Field, Cell> ? ColumnType::kAny : ColumnType::kString};
  }
}

/// Calls `visit(name, field)` for each field that is not a Record, depth first.
template <typename AnyRecord, typename Visitor>
void visit_columns(AnyRecord& record, const Visitor& visit) {
  visit_named_fields(record, [&]<typename Field>(const std::string& name, Field& field) {
    if constexpr (Record<Field>) {
      visit_columns(field, visit);
    } else {
      visit(name, field);
    }
  });
}

/// These throw an `InputError` that names `column` if the cell has another type.
double read_number_cell(const Cell& cell, std::string_view column);
bool read_boolean_cell(const Cell& cell, std::string_view column);
std::string read_string_cell(const Cell& cell, std::string_view column);

template <typename Field>
Field read_cell(const Cell& cell, std::string_view column) {
  const bool is_missing = std::holds_alternative<std::monostate>(cell);
  if constexpr (kIsOptional<Field>) {
    return is_missing ? Field() : read_cell<typename Field::value_type>(cell, column);
  } else if constexpr (NamedEnum<Field>) {
    return parse_enum<Field>(column, read_string_cell(cell, column));
  } else if constexpr (std::same_as<Field, bool>) {
    return read_boolean_cell(cell, column);
  } else if constexpr (std::floating_point<Field>) {
    return is_missing ? std::numeric_limits<Field>::quiet_NaN() : read_number_cell(cell, column);
  } else if constexpr (std::integral<Field>) {
    return static_cast<Field>(read_number_cell(cell, column));
  } else if constexpr (std::same_as<Field, Cell>) {
    return cell;
  } else {
    return read_string_cell(cell, column);
  }
}

}  // namespace detail

template <Record Row>
std::vector<ColumnSchema> describe_columns() {
  std::vector<ColumnSchema> columns;
  const Row row{};
  detail::visit_columns(row, [&]<typename Field>(const std::string& name, const Field&) {
    columns.push_back(detail::describe_column<Field>(name));
  });
  return columns;
}

template <Record Row>
Table to_table(const std::vector<Row>& rows) {
  Table table;
  for (const ColumnSchema& column : describe_columns<Row>()) {
    table.columns.push_back(column.name);
  }
  for (const Row& row : rows) {
    std::vector<Cell>& cells = table.rows.emplace_back();
    detail::visit_columns(
        row, [&](const std::string&, const auto& field) { cells.push_back(to_cell(field)); });
  }
  return table;
}

/// Parses a stored table or a data file. Throws if a column is absent or has another type.
template <Record Row>
std::vector<Row> from_table(const Table& table) {
  std::vector<std::size_t> indices;
  for (const ColumnSchema& column : describe_columns<Row>()) {
    indices.push_back(table.column_index(column.name));
  }
  std::vector<Row> rows;
  for (const std::vector<Cell>& cells : table.rows) {
    auto index = indices.begin();
    const auto read_field = [&]<typename Field>(const std::string& name, Field& field) {
      field = detail::read_cell<Field>(cells.at(*index++), name);
    };
    detail::visit_columns(rows.emplace_back(), read_field);
  }
  return rows;
}

}  // namespace trompe
