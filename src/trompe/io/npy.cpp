#include "trompe/io/npy.hpp"

#include <nlohmann/json.hpp>

#include "trompe/core/error.hpp"
#include "trompe/io/npy_header.hpp"
#include "trompe/io/sidecar.hpp"

namespace trompe {
namespace {

template <typename Element>
std::string_view view_bytes(std::span<const Element> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace

template <typename Element>
Array<Element> decode_npy(const SharedBytes& bytes, std::string_view source) {
  const auto [array, offset] = parse_npy_header(bytes.view(), source);
  return array.template read<Element>(bytes.part(offset, bytes.size - offset));
}

template <typename Element>
Array<Element> read_npy(const std::filesystem::path& path) {
  return decode_npy<Element>(map_file(path), path.string());
}

template Tensor decode_npy<float>(const SharedBytes&, std::string_view);
template Matrix decode_npy<double>(const SharedBytes&, std::string_view);
template Tensor read_npy<float>(const std::filesystem::path&);
template Matrix read_npy<double>(const std::filesystem::path&);

std::string encode_npy(const Tensor& array) {
  return encode_npy_header(array.shape(), sizeof(float)).append(view_bytes(array.values()));
}

std::string encode_npy(const Matrix& array) {
  return encode_npy_header(array.shape(), sizeof(double)).append(view_bytes(array.values()));
}

NpyWriter::NpyWriter(std::filesystem::path path, Shape shape, Overwrite overwrite)
    : path_(std::move(path)),
      shape_(std::move(shape)),
      array_(path_, overwrite),
      sidecar_(get_sidecar_path(path_), overwrite) {
  array_.write(encode_npy_header(shape_, sizeof(float)));
}

void NpyWriter::append(std::span<const float> values) {
  array_.write(view_bytes(values));
  written_ += values.size();
}

void NpyWriter::commit(const Json& description) {
  if (written_ != count_elements(shape_)) {
    throw Error("'{}' got {} numbers, which do not fill its shape {}.", path_.string(), written_,
                describe_shape(shape_));
  }
  commit_with_sidecar(array_, sidecar_, shape_, description);
}

void write_npy(const std::filesystem::path& path, const Matrix& array, const Json& description,
               Overwrite overwrite) {
  constexpr std::size_t kChunkSize = std::size_t{1} << 16;
  NpyWriter writer(path, array.shape(), overwrite);
  for (std::size_t first = 0; first < array.size(); first += kChunkSize) {
    const auto chunk = array.values().subspan(first, std::min(kChunkSize, array.size() - first));
    writer.append(std::vector<float>(chunk.begin(), chunk.end()));
  }
  writer.commit(description);
}

}  // namespace trompe
