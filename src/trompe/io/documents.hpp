#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "trompe/core/json.hpp"

namespace trompe {

/// Throws `InputError` on bad syntax or absurd nesting. `source` names the text in messages.
Json parse_json(std::string_view text, std::string_view source);
Json read_json(const std::filesystem::path& path);

/// Indented, with a final newline. Bytes that are not UTF-8, as in some file names, are replaced.
std::string encode_json(const Json& document);
/// Likewise, but on one line and without a final newline.
std::string encode_compact_json(const Json& document);

/// TOML as JSON, with keys in the order written. Dates become text.
Json parse_toml(std::string_view text, std::string_view source);
Json read_toml(const std::filesystem::path& path);

/// The object with its keys spelt as in `keys` (they are compared as by `canonicalize_name`). Any
/// other key is an error that names the nearest. `location` is such as "study.toml, [stimuli]".
Json canonicalize_keys(const Json& object, const std::vector<std::string>& keys,
                       std::string_view location);

/// Throws unless the document's "format_version" is a number no greater than `newest`.
void require_format_version(const Json& document, int newest, std::string_view source);

}  // namespace trompe
