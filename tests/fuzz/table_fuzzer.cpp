#include "harness.hpp"
#include "trompe/io/tables.hpp"

// The first byte chooses the options.
void fuzz(std::string_view bytes) {
  using namespace trompe;
  const TableOptions choices[] = {{}, {{"name", "rt"}, {"name"}}, {.has_header = false}};
  if (bytes.empty()) {
    return;
  }
  const ParsedTable table =
      parse_table(bytes.substr(1), "fuzzed", choices[static_cast<unsigned char>(bytes[0]) % 3]);
  require(table.lines.size() == table.rows.size(), "each row has a line");
  for (const auto& row : table.rows) {
    require(row.size() == table.columns.size(), "each row has a cell for each column");
  }
  encode_csv(table);
  table.find_column("rt");
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (std::size_t column = table.columns.size(); column-- > 0;) {
      table.text(row, column);
      table.number(row, column);
    }
  }
}
