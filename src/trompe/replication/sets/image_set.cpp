#include "trompe/replication/sets/image_set.hpp"

#include <format>
#include <ranges>
#include <set>

#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/images.hpp"
#include "trompe/io/sha256.hpp"
#include "trompe/io/tables.hpp"
#include "trompe/io/text.hpp"

namespace trompe {
namespace {

/// Each work unit contains all the files.
constexpr std::size_t kMaxBytesInSet = std::size_t{2} << 30;

enum class ImageColumn { kImage, kLabel, kPartner, kReversed, kTargetMask, kInducerMask };

const std::map<ImageColumn, std::vector<std::string>>& get_column_aliases() {
  static const std::map<ImageColumn, std::vector<std::string>> aliases = {
      {ImageColumn::kImage,
       {"picture", "file", "image", "filename", "file_name", "stimulus", "path"}},
      {ImageColumn::kLabel, {"label"}},
      {ImageColumn::kPartner, {"partner", "perceived"}},
      {ImageColumn::kReversed, {"reversed"}},
      {ImageColumn::kTargetMask, {"target_mask", "mask"}},
      {ImageColumn::kInducerMask, {"inducer_mask"}}};
  return aliases;
}

ParsedTable tabulate_images(const std::filesystem::path& directory, Progress& progress) {
  ParsedTable table;
  table.source = directory.string();
  table.columns = {"picture"};
  for (const std::filesystem::path& path : list_images({&directory, 1}, progress)) {
    table.add_row({path.filename().string()});
    table.lines.push_back(table.rows.size());
  }
  return table;
}

/// A column with a leading zero, as in 007, holds codes and not numbers.
void keep_codes_as_text(const ParsedTable& texts, ParsedTable& table) {
  const auto rows = std::views::iota(std::size_t{0}, table.rows.size());
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const bool has_code = std::ranges::any_of(rows, [&](std::size_t row) {
      const std::string text = texts.text(row, column);
      return text.size() > 1 && text[0] == '0' && is_ascii_digit(text[1]);
    });
    for (std::size_t row = 0; has_code && row < table.rows.size(); ++row) {
      table.rows[row][column] = texts.rows[row][column];
    }
  }
}

ParsedTable read_conditions(const ImageDirectory& directory, Progress& progress) {
  std::filesystem::path path = directory.conditions;
  if (path.empty()) {
    for (const auto& entry : std::filesystem::directory_iterator(directory.path)) {
      if (canonicalize_name(entry.path().filename().string()) == "conditions.csv") {
        path = entry.path();
      }
    }
  }
  if (path.empty()) {
    return tabulate_images(directory.path, progress);
  }
  const std::vector names(std::from_range,
                          get_column_aliases() | std::views::values | std::views::join);
  const std::string bytes = read_file(path);
  ParsedTable table = parse_table(bytes, path.string(), {names, names});
  keep_codes_as_text(parse_table(bytes, path.string(), {names, table.columns}), table);
  return table;
}

class ImageSetReader {
 public:
  ImageSetReader(std::filesystem::path directory, ParsedTable table)
      : directory_(std::move(directory)), table_(std::move(table)) {
    for (const auto& [column, aliases] : get_column_aliases()) {
      for (const std::string& alias : aliases) {
        if (const std::optional<std::size_t> index = table_.find_column(alias)) {
          columns_.emplace(column, *index);
        }
      }
    }
    if (!columns_.contains(ImageColumn::kImage)) {
      table_.require_column("picture");
    }
    for (std::size_t index = 0; index < table_.columns.size(); ++index) {
      const std::string& name = table_.columns[index];
      if (!name.empty() && !std::ranges::contains(std::views::values(columns_), index)) {
        factor_columns_.push_back(index);
        // The table of conditions has a column "stimulus" already.
        set_.factors.push_back(name == "stimulus" ? "stimulus_condition" : name);
      }
    }
  }

  StudySet read(Progress& progress) && {
    require_set_size(table_.rows.size(), table_.source);
    for (const std::size_t column : factor_columns_) {
      warn_if_file_column(column, progress);
    }
    Task task(progress, "Reading images", table_.rows.size());
    for (std::size_t row = 0; row < table_.rows.size(); ++row) {
      add_stimulus(row);
      task.advance();
    }
    set_.fixed_parameters = "SHA-256 of the files, in order: " + checksum_.finish();
    return std::move(set_);
  }

 private:
  std::string get_text(std::size_t row, ImageColumn column) const {
    return columns_.contains(column) ? table_.text(row, columns_.at(column)) : "";
  }

  /// A misspelt `partner` would otherwise be read as a factor without notice.
  void warn_if_file_column(std::size_t column, Progress& progress) const {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(directory_ / table_.text(0, column), ignored)) {
      progress.note(
          std::format("{} names a file, but is read as a condition. Files go in the columns "
                      "picture, partner, reversed, target_mask and inducer_mask.",
                      table_.location(0, column)));
    }
  }

  /// Empty if the cell is.
  std::string read_named_file(std::size_t row, ImageColumn column) {
    const std::string name = get_text(row, column);
    if (name.empty()) {
      return "";
    }
    if (!std::filesystem::is_regular_file(directory_ / name)) {
      throw InputError("{} names '{}', which is not a file in {}. Include the extension.",
                       table_.location(row, columns_.at(column)), name, directory_.string());
    }
    std::string bytes = read_file(directory_ / name);
    if (bytes.empty()) {
      throw InputError("{} is empty. Save the image again.", (directory_ / name).string());
    }
    total_bytes_ += bytes.size();
    if (total_bytes_ > kMaxBytesInSet) {
      throw InputError("The images of {} exceed {} GB. Make them smaller or split the set.",
                       table_.source, kMaxBytesInSet >> 30);
    }
    checksum_.add(bytes);
    return bytes;
  }

  std::optional<std::size_t> add_image(std::size_t row, ImageColumn column) {
    const std::string name = get_text(row, column);
    if (!name.empty() && !images_by_name_.contains(name)) {
      images_by_name_[name] = set_.add_image({.label = name, .file = read_named_file(row, column)});
    }
    return name.empty() ? std::nullopt : std::optional(images_by_name_.at(name));
  }

  void add_stimulus(std::size_t row) {
    using enum ImageColumn;
    const std::optional<std::size_t> image = add_image(row, kImage);
    const std::string location = table_.location(row, columns_.at(kImage));
    if (!image) {
      throw InputError("{} is empty. Name an image, or remove the row.", location);
    }
    const std::string label = get_text(row, get_text(row, kLabel).empty() ? kImage : kLabel);
    if (!labels_.insert(label).second) {
      throw InputError("{} repeats '{}'. Give each row its own image or `label`.", location, label);
    }
    set_.stimuli.push_back({label, *image, add_image(row, kPartner), add_image(row, kReversed),
                            read_named_file(row, kTargetMask), read_named_file(row, kInducerMask)});
    for (const std::size_t column : factor_columns_) {
      set_.stimuli.back().levels.push_back(table_.rows[row][column]);
    }
  }

  std::filesystem::path directory_;
  ParsedTable table_;
  std::map<ImageColumn, std::size_t> columns_;
  std::vector<std::size_t> factor_columns_;
  std::map<std::string, std::size_t> images_by_name_;
  std::set<std::string> labels_;
  std::size_t total_bytes_ = 0;
  Sha256 checksum_;
  StudySet set_;
};

}  // namespace

StudySet make_image_set(const ImageDirectory& directory, Progress& progress) {
  if (!std::filesystem::is_directory(directory.path)) {
    throw InputError("{} is not a directory. Give the directory that contains the images.",
                     directory.path.string());
  }
  StudySet set =
      ImageSetReader(directory.path, read_conditions(directory, progress)).read(progress);
  set.name = set.title = directory.name.empty()
                             ? std::filesystem::canonical(directory.path).filename().string()
                             : directory.name;
  set.add_stimulus_matrix(true);
  set.add_partner_matrices(MatrixKind::kPartner, true);
  return set;
}

}  // namespace trompe
