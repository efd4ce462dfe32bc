#include <cstdint>
#include <format>
#include <nlohmann/json.hpp>

#include "trompe/core/error.hpp"
#include "trompe/io/documents.hpp"
#include "trompe/io/stored_array.hpp"
#include "trompe/io/text.hpp"
#include "trompe/io/weight_formats.hpp"

namespace trompe {
namespace {

// The largest network here needs 130 kB.
constexpr std::size_t kMaxSafetensorsHeaderSize = std::size_t{8} << 20;

const std::map<std::string, NumberType>& get_safetensors_types() {
  using enum NumberKind;
  static const std::map<std::string, NumberType> types = {
      {"F16", {kFloat, 2}},       {"F32", {kFloat, 4}},    {"F64", {kFloat, 8}},
      {"BF16", {kBrainFloat, 2}}, {"I8", {kSigned, 1}},    {"I16", {kSigned, 2}},
      {"I32", {kSigned, 4}},      {"I64", {kSigned, 8}},   {"U8", {kUnsigned, 1}},
      {"U16", {kUnsigned, 2}},    {"U32", {kUnsigned, 4}}, {"U64", {kUnsigned, 8}},
      {"BOOL", {kUnsigned, 1}}};
  return types;
}

struct SafetensorsEntry {
  std::string type;
  Shape shape;
  std::size_t begin = 0;
  std::size_t end = 0;
};

[[noreturn]] void throw_corrupt_safetensors(std::string_view source, std::string_view cause) {
  throw InputError("The weights '{}' are corrupt: {}. Download or save them again.", source, cause);
}

SafetensorsEntry parse_safetensors_entry(std::string_view name, const Json& entry,
                                         std::string_view source) {
  const auto has_counts = [&](const char* key) {
    return entry.contains(key) && entry[key].is_array() &&
           std::ranges::all_of(entry[key], &Json::is_number_unsigned);
  };
  if (!has_counts("shape") || !has_counts("data_offsets") || entry["data_offsets"].size() != 2 ||
      !entry.contains("dtype") || !entry["dtype"].is_string()) {
    throw_corrupt_safetensors(source,
                              std::format("'{}' lacks a type, shape or offset", excerpt(name)));
  }
  return {entry["dtype"], entry["shape"].get<Shape>(), entry["data_offsets"][0],
          entry["data_offsets"][1]};
}

/// The format allows no gaps and no overlaps, which also shows a file that was truncated.
void require_exact_cover(std::vector<std::pair<std::size_t, std::size_t>> ranges, std::size_t size,
                         std::string_view source) {
  std::ranges::sort(ranges);
  std::size_t covered = 0;
  for (const auto& [begin, end] : ranges) {
    if (begin != covered || end < begin) {
      throw_corrupt_safetensors(source, "its tensors overlap or leave gaps");
    }
    covered = end;
  }
  if (covered != size) {
    throw_corrupt_safetensors(
        source, std::format("the file is {}, with {} bytes of numbers instead of {}",
                            size < covered ? "truncated" : "too long", size, covered));
  }
}

StoredTensor describe_safetensor(const SafetensorsEntry& entry, const SharedBytes& numbers,
                                 const std::string& source) {
  const auto type = get_safetensors_types().find(entry.type);
  if (type == get_safetensors_types().end()) {
    return make_unreadable_tensor(entry.shape, entry.type, source);
  }
  const StoredArray array = {type->second, entry.shape, compute_row_major_strides(entry.shape)};
  if (array.byte_span() != entry.end - entry.begin) {
    throw_corrupt_safetensors(source, "a tensor's shape does not match its size");
  }
  const SharedBytes bytes = numbers.part(entry.begin, entry.end - entry.begin);
  return {entry.shape, [array, bytes] { return array.read<float>(bytes); }};
}

}  // namespace

WeightFile decode_safetensors(const SharedBytes& bytes, const std::string& source) {
  constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);
  const std::size_t length = read_little_endian<std::uint64_t>(bytes.view());
  if (length > kMaxSafetensorsHeaderSize) {
    throw InputError(
        "The header of '{}' claims {} bytes, past the limit of {}. Check that it is a safetensors "
        "file.",
        source, length, kMaxSafetensorsHeaderSize);
  }
  const std::size_t start = kLengthBytes + length;
  if (start > bytes.size) {
    throw_corrupt_safetensors(source, "the file is truncated within its header");
  }
  const Json header = parse_json(bytes.view().substr(kLengthBytes, length),
                                 std::format("The header of '{}'", source));

  std::map<std::string, SafetensorsEntry> entries;
  std::vector<std::pair<std::size_t, std::size_t>> ranges;
  for (const auto& [name, value] : header.items()) {
    if (name != "__metadata__") {
      const SafetensorsEntry& entry = entries[name] = parse_safetensors_entry(name, value, source);
      ranges.emplace_back(entry.begin, entry.end);
    }
  }
  const SharedBytes numbers = bytes.part(start, bytes.size - start);
  require_exact_cover(std::move(ranges), numbers.size, source);

  WeightFile weights;
  for (const auto& [name, entry] : entries) {
    weights.tensors[name] = describe_safetensor(entry, numbers, source);
  }
  return weights;
}

}  // namespace trompe
