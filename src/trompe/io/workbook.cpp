#include "trompe/io/workbook.hpp"

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "trompe/core/error.hpp"
#include "trompe/core/parse_number.hpp"
#include "trompe/io/records.hpp"
#include "trompe/io/tables.hpp"
#include "trompe/io/zip_archive.hpp"

namespace trompe {
namespace {

/// Some writers give every element a namespace prefix.
std::string_view get_local_name(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

pugi::xml_node find_child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child(
      [&](pugi::xml_node child) { return get_local_name(child.name()) == name; });
}

/// A string is one text element, or a formatted run for each part.
std::string read_rich_text(pugi::xml_node string) {
  std::string text = find_child(string, "t").child_value();
  for (const pugi::xml_node child : string) {
    text += get_local_name(child.name()) == "r" ? find_child(child, "t").child_value() : "";
  }
  return text;
}

/// 2 for "B7". The result is capped just past the limit of columns.
std::size_t parse_column_number(std::string_view reference) {
  std::size_t number = 0;
  for (const char character : reference.substr(0, reference.find_first_of("0123456789"))) {
    number = std::min(number * 26 + (character & 0x1F), kMaxTableColumns + 1);
  }
  return number;
}

class WorkbookReader {
 public:
  WorkbookReader(std::string_view bytes, std::string_view source)
      : source_(source), archive_(share_bytes(std::string(bytes)), source_) {}

  bool is_workbook() const { return archive_.find_entry_size("xl/workbook.xml").has_value(); }

  std::vector<Worksheet> read_sheets() {
    std::map<std::string, std::string> part_names;
    const pugi::xml_document relationships = load_part("xl/_rels/workbook.xml.rels");
    for (const pugi::xml_node relationship : relationships.document_element()) {
      const std::string target = relationship.attribute("Target").value();
      const std::string name = target.starts_with('/') ? target.substr(1) : "xl/" + target;
      part_names[relationship.attribute("Id").value()] = name;
      if (std::string_view(relationship.attribute("Type").value()).ends_with("/sharedStrings")) {
        for (const pugi::xml_node string : load_part(name).document_element()) {
          shared_strings_.push_back(read_rich_text(string));
        }
      }
    }
    std::vector<Worksheet> sheets;
    const pugi::xml_document workbook = load_part("xl/workbook.xml");
    for (const pugi::xml_node sheet : find_child(workbook.document_element(), "sheets")) {
      const pugi::xml_attribute id = sheet.find_attribute(
          [](pugi::xml_attribute attribute) { return get_local_name(attribute.name()) == "id"; });
      std::string csv = convert_sheet(load_part(part_names[id.value()]));
      if (csv.find_first_not_of(",\n") != std::string::npos) {
        sheets.push_back({sheet.attribute("name").value(), std::move(csv)});
      }
    }
    return sheets;
  }

 private:
  [[noreturn]] void throw_corrupt(std::string_view part) const {
    throw InputError("{} is a corrupt workbook: its {} cannot be read. Save it again, or as CSV.",
                     source_, part);
  }

  void require_size_limit(std::size_t byte_count) const {
    if (byte_count > kMaxTableBytes) {
      throw InputError("{} is past the limit of {} MiB when uncompressed. Split it.", source_,
                       kMaxTableBytes >> 20);
    }
  }

  pugi::xml_document load_part(const std::string& name) {
    const std::size_t size = archive_.find_entry_size(name).value_or(0);
    require_size_limit(xml_byte_count_ += size);
    pugi::xml_document document;
    if (size == 0 || !document.load_buffer(archive_.read(name, 0, size).start.get(), size)) {
      throw_corrupt(name);
    }
    return document;
  }

  Cell read_cell(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const std::string value = find_child(cell, "v").child_value();
    if (type == "inlineStr") {
      return read_rich_text(find_child(cell, "is"));
    }
    if (type == "s") {
      const std::size_t index = parse_number<std::size_t>(value).value_or(shared_strings_.size());
      if (index >= shared_strings_.size()) {
        throw_corrupt("shared string");
      }
      return shared_strings_[index];
    }
    if (type == "b") {
      return value == "1";
    }
    const auto number = type == "n" ? parse_number<double>(value) : std::nullopt;
    return number ? Cell(*number) : value;
  }

  std::string convert_sheet(const pugi::xml_document& sheet) {
    std::string csv;
    std::size_t line_count = 0;
    for (const pugi::xml_node row : find_child(sheet.document_element(), "sheetData")) {
      // Empty rows and cells are omitted from the file, so the others state their positions.
      const std::size_t line = std::max<std::size_t>(row.attribute("r").as_uint(), line_count + 1);
      require_table_limits(line, 1, source_);
      csv.append(line - line_count - 1, '\n');
      line_count = line;
      std::vector<Cell> cells;
      for (const pugi::xml_node cell : row) {
        cells.resize(std::max(parse_column_number(cell.attribute("r").value()), cells.size() + 1));
        cells.back() = read_cell(cell);
      }
      csv += encode_csv_row(cells);
      require_size_limit(csv_byte_count_ + csv.size());
    }
    csv_byte_count_ += csv.size();
    return csv;
  }

  std::string source_;
  ZipArchive archive_;
  std::vector<std::string> shared_strings_;
  std::size_t xml_byte_count_ = 0;
  std::size_t csv_byte_count_ = 0;
};

}  // namespace

std::optional<std::vector<Worksheet>> read_xlsx_sheets(std::string_view bytes,
                                                       std::string_view source) {
  if (!bytes.starts_with("PK\x03\x04")) {
    return std::nullopt;
  }
  WorkbookReader reader(bytes, source);
  return reader.is_workbook() ? std::optional(reader.read_sheets()) : std::nullopt;
}

}  // namespace trompe
