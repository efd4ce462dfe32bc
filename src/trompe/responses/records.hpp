#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "trompe/core/json.hpp"
#include "trompe/core/table.hpp"

namespace trompe {

/// Builds a table from objects that need not have the same members. A nested object's members
/// become columns such as "response.Q0", and a list becomes its JSON text.
class RecordTable {
 public:
  /// Other columns follow `first_columns` in the order in which they occur.
  explicit RecordTable(std::string source, const std::vector<std::string>& first_columns = {});

  void add(const Json& record);
  Table finish();

 private:
  void add_members(const Json& object, const std::string& prefix);
  std::size_t find_or_add_column(const std::string& name);

  std::string source_;
  Table table_;
  std::map<std::string, std::size_t> column_indices_;
};

}  // namespace trompe
