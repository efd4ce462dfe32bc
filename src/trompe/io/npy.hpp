#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "trompe/core/array.hpp"
#include "trompe/core/json.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/output.hpp"

namespace trompe {

/// Reads a NumPy file of any real type, byte order and layout. `Element` is float or double. Where
/// the file holds just that, the result is a read-only view of the mapped file.
template <typename Element = float>
Array<Element> read_npy(const std::filesystem::path& path);

/// `source` names the bytes in messages.
template <typename Element = float>
Array<Element> decode_npy(const SharedBytes& bytes, std::string_view source);

/// The bytes of a NumPy file of the array's own type: float32 or float64.
std::string encode_npy(const Tensor& array);
std::string encode_npy(const Matrix& array);

/// Writes a float32 array that need never be in memory at once, and a sidecar beside it. Neither
/// appears before `commit`.
class NpyWriter {
 public:
  NpyWriter(std::filesystem::path path, Shape shape, Overwrite overwrite);

  /// The next elements, in row-major order.
  void append(std::span<const float> values);
  /// `description` is an object with the labels and provenance.
  void commit(const Json& description);

 private:
  std::filesystem::path path_;
  Shape shape_;
  std::size_t written_ = 0;
  OutputFile array_;
  OutputFile sidecar_;
};

/// Writes `array` as float32, and `description` as the sidecar.
void write_npy(const std::filesystem::path& path, const Matrix& array, const Json& description,
               Overwrite overwrite);

}  // namespace trompe
