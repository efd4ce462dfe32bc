#pragma once

#include <cstddef>
#include <string_view>

#include "trompe/io/tables.hpp"

namespace trompe {

struct TableLayout {
  /// As `RecordReader` takes it.
  char separator = ',';
  /// How many records, such as titles, come before the table.
  std::size_t skipped_records = 0;
  /// How many of the expected column names the header has.
  std::size_t expected_name_count = 0;
};

/// Judges from the first lines which separator the text uses and where its table starts.
/// `separators` are in order of preference: a comma or a space is the likeliest to be part of a
/// cell.
TableLayout find_table_layout(std::string_view text, const TableOptions& options,
                              std::string_view separators = "\t;|, ");

/// A header's cell without the `#` that NumPy puts before it or the apostrophe that trompe does.
std::string parse_column_name(std::string_view cell);

}  // namespace trompe
