#include "trompe/io/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "trompe/core/error.hpp"

namespace trompe {

namespace {

/// Such as "a MATLAB file", from the first bytes. Absent if they are no known binary format's.
std::optional<std::string_view> identify_binary_format(std::string_view bytes) {
  static constexpr std::pair<std::string_view, std::string_view> kSignatures[] = {
      {"MATLAB ", "a MATLAB file"},
      {"\x1F\x8B", "compressed with gzip (as R's .rds and .RData are)"},
      {"BZh", "compressed with bzip2"},
      {"\xFD"
       "7zXZ",
       "compressed with xz"},
      {"\x28\xB5\x2F\xFD", "compressed with Zstandard"},
      {"7z\xBC\xAF", "a 7-Zip archive"},
      {"PK\x03\x04", "a zip archive (as .ods and .numbers files are)"},
      {"\xD0\xCF\x11\xE0", "an .xls workbook, or another old or encrypted Office file"},
      {"SQLite format 3", "an SQLite database"},
      {"PAR1", "a Parquet file"},
      {"ARROW1", "an Arrow or Feather file"},
      {"\x89HDF", "an HDF5 file"},
      {"\x93NUMPY", "a NumPy array"},
      {"\x80", "a Python pickle (as PsychoPy's .psydat is)"},
      {"RDX", "an R data file"},
      {"$FL", "an SPSS file"},
      {"<stata_dta>", "a Stata file"},
      {"%PDF", "a PDF document"},
      {"\x89PNG", "a PNG image"},
      {"\xFF\xD8\xFF", "a JPEG image"}};
  for (const auto& [signature, description] : kSignatures) {
    if (bytes.starts_with(signature)) {
      return description;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view source) {
  const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::string text(is_wide ? bytes.size() / 2 * 3 : bytes.size(), '\0');
  char* input = const_cast<char*>(bytes.data());
  char* output = text.data();
  std::size_t input_left = bytes.size();
  std::size_t output_left = text.size();

  iconv_t converter = iconv_open("UTF-8", is_wide ? "UTF-16" : "UTF-8");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error("This system cannot decode '{}'. Save it as UTF-8.", source);
  }
  iconv(converter, &input, &input_left, &output, &output_left);
  iconv_close(converter);
  text.resize(text.size() - output_left);

  if (input_left > 0 || text.find('\0') != std::string::npos) {
    const auto format = identify_binary_format(bytes);
    // UTF-16 without a byte-order mark has NUL bytes too, but never three in a row.
    if (format || bytes.contains(std::string_view("\0\0\0", 3))) {
      throw InputError("{} is {}, not text. Export or extract its contents as text, such as CSV.",
                       source, format.value_or("a binary file"));
    }
    const auto line = 1 + std::count(text.begin(), std::ranges::find(text, '\0'), '\n');
    throw InputError(
        "{}, line {}, is not in the UTF-8 encoding. Save the file as text in UTF-8 (in a "
        "spreadsheet, as \"CSV UTF-8\").",
        source, line);
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) {
    text.erase(0, kByteOrderMark.size());
  }
  return text;
}

std::string to_ascii_lowercase(std::string_view text) {
  std::string lowered(text);
  for (char& character : lowered) {
    if (character >= 'A' && character <= 'Z') {
      character = static_cast<char>(character - 'A' + 'a');
    }
  }
  return lowered;
}

std::string_view trim_spaces(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  const auto is_space = [](char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
  };
  while (!text.empty() && (is_space(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(is_space(text.front()) ? 1 : kNoBreakSpace.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_space(text.back()) ? 1 : kNoBreakSpace.size());
  }
  return text;
}

std::string excerpt(std::string_view text, std::size_t max_bytes) {
  std::size_t length = std::min(text.size(), max_bytes);
  const auto continues_character = [](char byte) {
    return (byte & 0xC0) == 0x80;
  };
  while (length > 0 && length < text.size() && continues_character(text[length])) {
    --length;
  }
  std::string shown(text.substr(0, length));
  // Control characters could control the user's terminal.
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  return length < text.size() ? shown + "…" : shown;
}

}  // namespace trompe
