#include "trompe/responses/records.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "trompe/io/tables.hpp"

namespace trompe {

RecordTable::RecordTable(std::string source, const std::vector<std::string>& first_columns)
    : source_(std::move(source)) {
  for (const std::string& name : first_columns) {
    find_or_add_column(name);
  }
}

std::size_t RecordTable::find_or_add_column(const std::string& name) {
  const auto [entry, is_new] = column_indices_.try_emplace(name, table_.columns.size());
  if (is_new) {
    table_.columns.push_back(name);
  }
  require_table_limits(table_.rows.size(), table_.columns.size(), source_);
  return entry->second;
}

void RecordTable::add_members(const Json& object, const std::string& prefix) {
  for (const auto& [key, value] : object.items()) {
    if (value.is_object()) {
      add_members(value, prefix + key + ".");
      continue;
    }
    const std::size_t column = find_or_add_column(prefix + key);
    std::vector<Cell>& row = table_.rows.back();
    row.resize(std::max(row.size(), column + 1));
    row[column] = value.is_array() ? Cell(value.dump()) : cell_from_json(value);
  }
}

void RecordTable::add(const Json& record) {
  table_.rows.emplace_back();
  add_members(record, "");
}

Table RecordTable::finish() {
  for (std::vector<Cell>& row : table_.rows) {
    row.resize(table_.columns.size());
  }
  return std::move(table_);
}

}  // namespace trompe
