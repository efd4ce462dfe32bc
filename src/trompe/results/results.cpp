#include "trompe/results/results.hpp"

#include <ranges>

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/record_codec.hpp"

namespace trompe {

void Results::append_table(const std::string& name, Table table) {
  Table& joined = tables.try_emplace(name, Table{.columns = table.columns}).first->second;
  if (joined.columns != table.columns) {
    throw InputError("Two tables named '{}' have different columns: {} against {}. Rename one.",
                     name, join(joined.columns, ", "), join(table.columns, ", "));
  }
  joined.rows.append_range(std::views::as_rvalue(table.rows));
}

void Results::merge(Results other) {
  for (auto& [name, table] : other.tables) {
    append_table(name, std::move(table));
  }
  for (auto& [name, matrix] : other.matrices) {
    matrices[name] = std::move(matrix);
  }
  for (auto& [name, image] : other.images) {
    images[name] = std::move(image);
  }
  for (auto& [subject, metadata] : other.provenance) {
    metadata.merge(provenance[subject]);
    provenance[subject] = std::move(metadata);
  }
  sentences.append_range(other.sentences);
  excluded_from_report.merge(other.excluded_from_report);
}

std::string encode_results(const Results& results) {
  return encode_value(results);
}

Results decode_results(std::string_view bytes) {
  return decode_value<Results>(bytes);
}

}  // namespace trompe
