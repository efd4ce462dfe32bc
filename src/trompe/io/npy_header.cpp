#include "trompe/io/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/io/text.hpp"

namespace trompe {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
// Both limits are NumPy's own.
constexpr std::size_t kMaxNpyHeaderSize = 10000;
constexpr std::size_t kMaxNpyAxes = 64;

[[noreturn]] void throw_corrupt_npy(std::string_view source) {
  throw InputError("The header of '{}' is corrupt. Save the array again with numpy.save.", source);
}

/// The header is a Python dictionary. This gives all the text after one key and its colon.
std::string_view get_npy_field(std::string_view header, std::string_view key,
                               std::string_view source) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) {
    throw_corrupt_npy(source);
  }
  return trim_spaces(header.substr(colon + 1));
}

NumberType parse_npy_type(std::string_view field, std::string_view source) {
  static constexpr std::pair<std::string_view, NumberKind> kTypes[] = {
      {"f2", NumberKind::kFloat},    {"f4", NumberKind::kFloat},    {"f8", NumberKind::kFloat},
      {"i1", NumberKind::kSigned},   {"i2", NumberKind::kSigned},   {"i4", NumberKind::kSigned},
      {"i8", NumberKind::kSigned},   {"u1", NumberKind::kUnsigned}, {"u2", NumberKind::kUnsigned},
      {"u4", NumberKind::kUnsigned}, {"u8", NumberKind::kUnsigned}, {"b1", NumberKind::kUnsigned}};
  // Such as '<f4', with its quotes.
  if (field.size() >= 5 && field[4] == field[0]) {
    for (const auto& [code, kind] : kTypes) {
      if (field.substr(2, 2) == code) {
        return {kind, static_cast<std::size_t>(code[1] - '0'), field[1] == '>'};
      }
    }
  }
  throw InputError(
      "'{}' holds the type {}: objects, text, records, complex or extended numbers. Save plain "
      "real numbers, as with numpy.save(path, array.astype('float32')).",
      source, excerpt(field.substr(0, field.find(',')), 20));
}

Shape parse_npy_shape(std::string_view field, std::string_view source) {
  const std::size_t close = field.find(')');
  if (!field.starts_with('(') || close == std::string_view::npos) {
    throw_corrupt_npy(source);
  }
  Shape shape;
  std::string_view rest = trim_spaces(field.substr(1, close - 1));
  while (!rest.empty()) {
    const auto [end, failure] =
        std::from_chars(rest.data(), rest.data() + rest.size(), shape.emplace_back());
    if (failure != std::errc() || shape.size() > kMaxNpyAxes) {
      throw_corrupt_npy(source);
    }
    rest.remove_prefix(end - rest.data());
    // Python 2 wrote an L after each number.
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("L, ")));
  }
  return shape;
}

}  // namespace

NpyHeader parse_npy_header(std::string_view bytes, std::string_view source) {
  if (bytes.starts_with("PK")) {
    throw InputError("'{}' is a zip archive, such as .npz. Save one array with numpy.save.",
                     source);
  }
  if (!bytes.starts_with(kNpyMagic) || bytes.size() < 12) {
    throw InputError("'{}' is not a NumPy file. Save the array with numpy.save.", source);
  }
  const int version = static_cast<unsigned char>(bytes[kNpyMagic.size()]);
  if (version < 1 || version > 3) {
    throw InputError(
        "'{}' has version {} of NumPy's format, but only 1 to 3 are known. Save it with an older "
        "version.",
        source, version);
  }
  const std::size_t start = version == 1 ? 10 : 12;
  const std::size_t length = version == 1 ? read_little_endian<std::uint16_t>(bytes.substr(8))
                                          : read_little_endian<std::uint32_t>(bytes.substr(8));
  if (length > kMaxNpyHeaderSize) {
    throw InputError("The header of '{}' has {} bytes, past the limit of {}. Save a plain array.",
                     source, length, kMaxNpyHeaderSize);
  }
  if (start + length > bytes.size()) {
    throw_corrupt_npy(source);
  }
  const std::string_view header = bytes.substr(start, length);

  StoredArray array;
  array.type = parse_npy_type(get_npy_field(header, "descr", source), source);
  array.shape = parse_npy_shape(get_npy_field(header, "shape", source), source);
  const std::string_view is_fortran = get_npy_field(header, "fortran_order", source);
  if (is_fortran.starts_with("True")) {
    array.strides = compute_row_major_strides(Shape(array.shape.rbegin(), array.shape.rend()));
    std::ranges::reverse(array.strides);
  } else if (is_fortran.starts_with("False")) {
    array.strides = compute_row_major_strides(array.shape);
  } else {
    throw_corrupt_npy(source);
  }

  const std::size_t present = bytes.size() - start - length;
  if (present < array.byte_span()) {
    throw InputError(
        "'{}' is truncated: its shape {} needs {} bytes, but it has {}. Save or copy it again.",
        source, describe_shape(array.shape), array.byte_span(), present);
  }
  return {array, start + length};
}

std::string encode_npy_header(const Shape& shape, std::size_t element_bytes) {
  constexpr std::size_t kPrefixBytes = 10;
  constexpr std::size_t kAlignment = 64;
  std::string header = std::format("{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   element_bytes, join(shape, ", "), shape.size() == 1 ? "," : "");
  header.append(kAlignment - 1 - (kPrefixBytes + header.size()) % kAlignment, ' ');
  header += '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(header.size() % 256),
                                          static_cast<char>(header.size() / 256)};
  return std::string(kNpyMagic) + version_and_length + header;
}

}  // namespace trompe
