#include "trompe/io/table_layout.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "trompe/core/names.hpp"
#include "trompe/io/cell_text.hpp"
#include "trompe/io/records.hpp"
#include "trompe/io/text.hpp"

namespace trompe {
namespace {

constexpr std::size_t kSampledRecords = 200;
constexpr std::size_t kSampledCells = 200'000;

std::vector<TextRecord> sample_records(std::string_view text, char separator) {
  std::vector<TextRecord> records;
  RecordReader reader(text, separator);
  std::size_t cells = 0;
  while (records.size() < kSampledRecords && cells < kSampledCells) {
    std::optional<TextRecord> record = reader.next();
    if (!record) {
      break;
    }
    cells += record->cells.size();
    records.push_back(std::move(*record));
  }
  return records;
}

/// The right separator splits lines, frees numbers and leaves no other separator within cells.
std::ptrdiff_t score_separator(const std::vector<TextRecord>& records, char separator) {
  std::ptrdiff_t score = 0;
  for (const TextRecord& record : records) {
    if (record.typed_width < 2 || record.is_comment) {
      continue;
    }
    ++score;
    for (const std::string& cell : record.cells) {
      if (is_number_text(cell)) {
        ++score;
      } else if (cell.find_first_of(separator == ' ' ? ";|," : "\t;") != std::string::npos) {
        --score;
      }
    }
  }
  return score;
}

struct HeaderMatch {
  std::size_t names_found = 0;
  std::size_t record = 0;
};

HeaderMatch match_header(const std::vector<TextRecord>& records,
                         const std::set<std::string>& names) {
  constexpr std::size_t kMaxColumnNameLength = 200;
  HeaderMatch best;
  for (std::size_t index = 0; index < records.size() && !names.empty(); ++index) {
    std::set<std::string> found;
    for (const std::string& cell : records[index].cells) {
      if (cell.size() <= kMaxColumnNameLength && !is_number_text(cell)) {
        if (std::string name = canonicalize_name(parse_column_name(cell)); names.contains(name)) {
          found.insert(std::move(name));
        }
      }
    }
    // A title may hold one of the names too, but is narrower than the header below it.
    const bool is_wider = found.size() == best.names_found && !found.empty() &&
                          records[index].cells.size() > records[best.record].cells.size() &&
                          std::ranges::none_of(records[index].cells, is_number_text);
    if (found.size() > best.names_found || is_wider) {
      best = {found.size(), index};
    }
  }
  return best;
}

std::size_t find_first_full_record(const std::vector<TextRecord>& records, bool has_header) {
  std::map<std::size_t, std::size_t> width_counts;
  std::pair<std::size_t, std::size_t> mode = {0, 0};
  for (const TextRecord& record : records) {
    const std::size_t width = record.cells.size();
    mode = std::max(mode, {++width_counts[width], width});
  }
  const auto is_full = [&](std::size_t index) {
    return records[index].cells.size() >= mode.second;
  };
  for (std::size_t index = 0; index + 1 < records.size(); ++index) {
    const TextRecord& next = records[index + 1];
    const bool precedes_header =
        is_full(index + 1) && std::ranges::none_of(next.cells, is_number_text);
    const bool is_comment = records[index].cells.front().starts_with('#');
    const bool stands_apart = next.line > records[index].line + 1;
    const bool is_title =
        (is_comment && !has_header) || ((is_comment || stands_apart) && precedes_header);
    if (is_full(index) && !is_title) {
      return index;
    }
  }
  return records.empty() ? 0 : records.size() - 1;
}

}  // namespace

std::string parse_column_name(std::string_view cell) {
  const bool is_guarded = cell.starts_with('\'') && looks_like_formula(cell);
  const bool is_commented = cell.starts_with("# ");
  return std::string(trim_spaces(cell.substr(is_guarded || is_commented ? 1 : 0)));
}

TableLayout find_table_layout(std::string_view text, const TableOptions& options,
                              std::string_view separators) {
  std::set<std::string> names;
  for (const std::string& name : options.expected_columns) {
    names.insert(canonicalize_name(name));
  }
  TableLayout best;
  std::pair<std::size_t, std::ptrdiff_t> best_score;
  for (const char separator : separators) {
    const std::vector<TextRecord> records = sample_records(text, separator);
    if (records.empty()) {
      return {separator};
    }
    const HeaderMatch header = match_header(records, names);
    const std::pair score(header.names_found, score_separator(records, separator));
    if (separator != separators.front() && score <= best_score) {
      continue;
    }
    best_score = score;
    if (header.names_found == 0) {
      best = {separator, find_first_full_record(records, options.has_header)};
    } else {
      // Under a header of one name, the comma in 1,5 separates nothing.
      best = {records[header.record].typed_width > 1 ? separator : '\0', header.record,
              header.names_found};
    }
  }
  if (best.separator == '\0') {
    best.skipped_records = match_header(sample_records(text, '\0'), names).record;
  }
  return best;
}

}  // namespace trompe
