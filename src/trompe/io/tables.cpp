#include "trompe/io/tables.hpp"

#include <algorithm>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/io/cell_text.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/records.hpp"
#include "trompe/io/table_layout.hpp"
#include "trompe/io/text.hpp"
#include "trompe/io/workbook.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMaxTableCells = 50'000'000;
constexpr std::size_t kMaxTableRows = 10'000'000;

void require_valid_record(const TextRecord& record, std::string_view source) {
  if (record.has_stray_quote) {
    throw InputError(
        "{}, line {}, opens a quote (\") that is not closed in its cell. Close or remove it.",
        source, record.line);
  }
  if (record.cells.size() > kMaxTableColumns) {
    throw InputError("{}, line {}, is past the limit of {} columns. Save it as .npy instead.",
                     source, record.line, kMaxTableColumns);
  }
}

/// Counts before anything is stored, so that a table past the limits costs no memory.
void require_text_within_limits(std::string_view text, const TableLayout& layout,
                                std::size_t columns, std::string_view source) {
  const std::size_t lines = std::ranges::count_if(
      text, [](char character) { return character == '\n' || character == '\r'; });
  if (lines < kMaxTableRows && (lines + 1) * columns <= kMaxTableCells) {
    return;
  }
  RecordReader reader(text, layout.separator);
  for (std::size_t rows = 0; reader.next(); ++rows) {
    require_table_limits(rows, columns, source);
  }
}

void set_column_names(ParsedTable& table, const TextRecord& header, char separator) {
  if (std::ranges::all_of(header.cells, is_number_text)) {
    throw InputError(
        "{}, line {}, has numbers where the header should be. Add a line of column names.",
        table.source, header.line);
  }
  const bool is_commented = separator == ' ' && header.cells.front() == "#";
  std::transform(header.cells.begin() + (is_commented ? 1 : 0), header.cells.end(),
                 std::back_inserter(table.columns), parse_column_name);
}

/// R's `write.table` quotes its header, and gives the column of row names no cell in it.
bool has_unnamed_row_names(const ParsedTable& table, char separator) {
  const auto is_one_wider = [&](const std::vector<Cell>& row) {
    return row.size() == table.columns.size() + 1;
  };
  const auto is_numbered = [&] {
    return table.rows.front().front() == Cell(std::string("1"));
  };
  return (separator == ' ' || separator == '\t') && !table.rows.empty() &&
         std::ranges::all_of(table.rows, is_one_wider) && is_numbered();
}

void make_rectangular(ParsedTable& table, char separator, bool has_header) {
  if (!has_header) {
    table.columns.resize(
        std::ranges::max_element(table.rows, {}, &std::vector<Cell>::size)->size());
  } else if (has_unnamed_row_names(table, separator)) {
    table.columns.insert(table.columns.begin(), "");
  }
  const std::size_t width = table.columns.size();
  require_table_limits(table.rows.size(), width, table.source);
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const std::size_t cells = table.rows[row].size();
    // Between spaces there is no telling which cell is the missing one.
    if (cells > width || (cells < width && separator == ' ' && has_header)) {
      throw InputError(
          "{}, line {}, has {} cells, but the header has {}. Name each column, write NA for a "
          "missing value, and put quotes around a cell that holds a separator or decimal comma.",
          table.source, table.lines[row], cells, width);
    }
    table.rows[row].resize(width, std::string());
  }
}

/// A table need not start in a spreadsheet's first column.
void drop_empty_margin(ParsedTable& table) {
  const auto is_filled = [](const auto& cell) {
    return Cell(cell) != Cell(std::string());
  };
  auto margin = std::ranges::find_if(table.columns, is_filled) - table.columns.begin();
  for (const auto& row : table.rows) {
    margin = std::find_if(row.begin(), row.begin() + margin, is_filled) - row.begin();
  }
  table.columns.erase(table.columns.begin(), table.columns.begin() + margin);
  for (auto& row : table.rows) {
    row.erase(row.begin(), row.begin() + margin);
  }
}

ParsedTable parse_records(std::string_view text, const TableLayout& layout, std::string_view source,
                          const TableOptions& options, Progress& progress) {
  RecordReader reader(text, layout.separator);
  for (std::size_t skipped = 0; skipped < layout.skipped_records; ++skipped) {
    reader.next();
  }
  std::optional<TextRecord> record = reader.next();
  if (!record) {
    throw InputError("{} is empty. Check that it is the right file.", source);
  }
  require_valid_record(*record, source);
  require_text_within_limits(text, layout, record->cells.size(), source);

  ParsedTable table;
  table.source = source;
  std::vector<std::string> header;
  if (options.has_header) {
    set_column_names(table, *record, layout.separator);
    header = std::move(record->cells);
    record = reader.next();
  }
  for (std::size_t cell_count = 0; record; record = reader.next()) {
    progress.throw_if_cancelled();
    std::vector<std::string>& cells = record->cells;
    // Joining files end to end repeats their header.
    if ((record->is_comment && cells.size() != table.columns.size()) || cells == header) {
      continue;
    }
    require_valid_record(*record, source);
    require_table_limits(1, cell_count += cells.size(), source);
    table.rows.emplace_back(std::move_iterator(cells.begin()), std::move_iterator(cells.end()));
    table.lines.push_back(record->line);
  }
  if (table.rows.empty() && !options.has_header) {
    throw InputError("{} holds only comments. Check that it is the right file.", source);
  }
  make_rectangular(table, layout.separator, options.has_header);
  drop_empty_margin(table);

  const auto stays_text = transform_to_vector(table.columns, [&](const std::string& column) {
    return !column.empty() && match_name(column, options.text_columns);
  });
  convert_cells(table, stays_text, layout.separator);
  return table;
}

ParsedTable parse_workbook(const std::vector<Worksheet>& sheets, std::string_view source,
                           const TableOptions& options, Progress& progress) {
  std::vector<const Worksheet*> best_sheets;
  TableLayout best_layout;
  for (const Worksheet& sheet : sheets) {
    const TableLayout layout = find_table_layout(sheet.csv, options, ",");
    if (best_sheets.empty() || layout.expected_name_count > best_layout.expected_name_count) {
      best_sheets = {&sheet};
      best_layout = layout;
    } else if (layout.expected_name_count == best_layout.expected_name_count) {
      best_sheets.push_back(&sheet);
    }
  }
  if (best_sheets.size() > 1) {
    throw InputError(
        "{}: the table could be sheet '{}' or sheet '{}'. Save each sheet that you need as a file.",
        source, best_sheets[0]->name, best_sheets[1]->name);
  }
  if (best_sheets.empty()) {
    return parse_records("", best_layout, source, options, progress);
  }
  const std::string sheet_source =
      sheets.size() > 1 ? std::format("{} (sheet '{}')", source, best_sheets[0]->name)
                        : std::string(source);
  return parse_records(best_sheets[0]->csv, best_layout, sheet_source, options, progress);
}

}  // namespace

void require_table_limits(std::size_t rows, std::size_t columns, std::string_view source) {
  if (rows > kMaxTableRows || rows * columns > kMaxTableCells) {
    throw InputError("{} is past the limit of {} rows or {} cells. Split it.", source,
                     kMaxTableRows, kMaxTableCells);
  }
}

ParsedTable parse_table(std::string_view bytes, std::string_view source,
                        const TableOptions& options, Progress& progress) {
  if (const auto sheets = read_xlsx_sheets(bytes, source)) {
    return parse_workbook(*sheets, source, options, progress);
  }
  const std::string text = decode_text(bytes, source);
  return parse_records(text, find_table_layout(text, options), source, options, progress);
}

ParsedTable read_table(const std::filesystem::path& path, const TableOptions& options) {
  return parse_table(read_file(path, kMaxTableBytes), path.string(), options);
}

}  // namespace trompe
