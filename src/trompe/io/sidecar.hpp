#pragma once

#include <filesystem>
#include <string>

#include "trompe/core/array.hpp"
#include "trompe/core/json.hpp"
#include "trompe/io/output.hpp"

namespace trompe {

/// "a.json" for "a.npy", and "a.csv.json" for any other kind, so that the two never collide.
std::filesystem::path get_sidecar_path(const std::filesystem::path& array_path);

/// `description`, after the keys "format", "format_version", "trompe_version" and "shape".
std::string encode_sidecar(const Shape& shape, const Json& description);

/// The sidecar of an array of this shape; null if it has none of trompe's, or has changed since.
Json read_sidecar(const std::filesystem::path& array_path, const Shape& shape);

/// Writes the sidecar with the array's checksum, and commits both, or neither if one is rejected.
void commit_with_sidecar(OutputFile& array, OutputFile& sidecar, const Shape& shape,
                         Json description);

/// `require_replaceable` for an array and its sidecar.
void require_replaceable_with_sidecar(const std::filesystem::path& array_path, Overwrite overwrite);

}  // namespace trompe
