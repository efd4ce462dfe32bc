#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "trompe/core/record_table.hpp"

namespace trompe {

/// A Record that names its table: `static constexpr std::string_view kTable = "diagonals";`.
template <typename Row>
concept TableRow = Record<Row> && requires { std::string_view(Row::kTable); };

using DescribeColumnsFunction = std::vector<ColumnSchema> (*)();

/// The schema of each table that the program can add to Results, by name. The report's TypeScript
/// types are generated from it.
inline std::map<std::string_view, DescribeColumnsFunction>& get_table_schemas() {
  static std::map<std::string_view, DescribeColumnsFunction> schemas;
  return schemas;
}

/// Naming this variable registers the row type before `main`, so no list of tables can go stale.
template <TableRow Row>
inline const bool kIsTableRegistered =
    get_table_schemas().emplace(Row::kTable, describe_columns<Row>).second;

}  // namespace trompe
