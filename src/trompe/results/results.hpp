#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "trompe/core/array.hpp"
#include "trompe/core/table.hpp"
#include "trompe/results/table_schema.hpp"

namespace trompe {

struct Axis {
  std::string name;
  /// One for each index, or none where the index says it all.
  std::vector<std::string> labels;
  TROMPE_FIELDS(name, labels)
};

/// Numbers with named axes, such as (layer, row, column). They are stored as float32.
struct LabelledArray {
  Tensor values;
  std::vector<Axis> axes;
  /// What the numbers are, such as {"observer", "vgg16"} and {"metric", "euclidean"}.
  std::map<std::string, std::string> attributes;
  TROMPE_FIELDS(values, axes, attributes)
};

struct Sentence {
  /// The id of the report's section that shows it; empty for a general remark.
  std::string section;
  std::string text;
  /// Whether the report also opens with it, and the terminal prints it.
  bool is_headline = false;
  TROMPE_FIELDS(section, text, is_headline)
};

/// Plain labelled data, and all that the report reads. Names may hold any text; a `/` in one makes
/// a subdirectory on disk.
struct Results {
  /// Saved as tables/NAME.csv.
  std::map<std::string, Table> tables;
  /// Saved as matrices/NAME.npy, with their labels beside them.
  std::map<std::string, LabelledArray> matrices;
  /// The bytes of PNG, JPEG or SVG files, saved as NAME, such as "stimuli/zollner/1.png".
  std::map<std::string, std::string> images;
  std::vector<Sentence> sentences;
  /// Metadata by subject, such as {"vgg16", {{"checksum", ...}}}.
  std::map<std::string, std::map<std::string, std::string>> provenance;
  /// The tables, matrices and images that are too large for the report's page.
  std::set<std::string> excluded_from_report;
  TROMPE_FIELDS(tables, matrices, images, sentences, provenance, excluded_from_report)

  /// Tables of one name are joined, and must have the same columns. Other entries are replaced.
  void merge(Results other);
  /// Appends the rows to the table of that name, which it starts if need be.
  void append_table(const std::string& name, Table table);

  /// Appends typed rows to their table, which exists afterwards even if `rows` is empty.
  template <TableRow Row>
  void add_rows(const std::vector<Row>& rows) {
    static_cast<void>(kIsTableRegistered<Row>);
    append_table(std::string(Row::kTable), to_table(rows));
  }
};

/// Results as compact bytes, for the cache and for workers. Only the same build can decode them.
std::string encode_results(const Results& results);
/// Throws `InputError` if the bytes are corrupt.
Results decode_results(std::string_view bytes);

}  // namespace trompe
