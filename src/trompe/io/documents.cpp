#include "trompe/io/documents.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/text.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMaxDocumentDepth = 64;
// An object keeps its keys in order, and so takes quadratic time to fill.
constexpr std::size_t kMaxKeysInObject = 20000;
constexpr std::size_t kMaxTomlSize = std::size_t{1} << 20;

[[noreturn]] void throw_too_deep(std::string_view source) {
  throw InputError("{} is nested deeper than the limit of {}. Check that it is the right file.",
                   source, kMaxDocumentDepth);
}

void require_json_limits(std::string_view text, std::string_view source) {
  std::vector<std::size_t> key_counts = {0};
  bool is_in_string = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char character = text[index];
    if (character == '"') {
      is_in_string = !is_in_string;
    } else if (is_in_string) {
      index += character == '\\' ? 1 : 0;
    } else if (character == '{' || character == '[') {
      key_counts.push_back(0);
      if (key_counts.size() > kMaxDocumentDepth + 1) {
        throw_too_deep(source);
      }
    } else if ((character == '}' || character == ']') && key_counts.size() > 1) {
      key_counts.pop_back();
    } else if (character == ':' && ++key_counts.back() > kMaxKeysInObject) {
      throw InputError(
          "{} has an object past the limit of {} keys. Check that it is the right file.", source,
          kMaxKeysInObject);
    }
  }
}

/// toml++ bounds the nesting of brackets, but would overflow the stack on a long dotted key.
void require_short_toml_keys(std::string_view text, std::string_view source) {
  constexpr std::size_t kMaxDots = 4 * kMaxDocumentDepth;
  std::size_t dots = 0;
  for (const char character : text) {
    if (character == '\n' || character == ',') {
      dots = 0;
    } else if (character == '.' && ++dots > kMaxDots) {
      throw_too_deep(source);
    }
  }
}

Json toml_to_json(const toml::node& node, std::size_t depth, std::string_view source) {
  if (depth > kMaxDocumentDepth) {
    throw_too_deep(source);
  }
  if (const toml::table* table = node.as_table()) {
    std::vector<const toml::key*> keys;
    for (const auto& [key, value] : *table) {
      keys.push_back(&key);
    }
    std::ranges::sort(keys, [](const toml::key* first, const toml::key* second) {
      return first->source().begin < second->source().begin;
    });
    Json::object_t object;
    object.reserve(keys.size());
    for (const toml::key* key : keys) {
      object.emplace_back(key->str(), toml_to_json(*table->get(key->str()), depth + 1, source));
    }
    return object;
  }
  if (const toml::array* array = node.as_array()) {
    Json list = Json::array();
    for (const toml::node& item : *array) {
      list.push_back(toml_to_json(item, depth + 1, source));
    }
    return list;
  }
  return node.visit([]<typename Value>(const Value& value) -> Json {
    if constexpr (toml::is_string<Value> || toml::is_number<Value> || toml::is_boolean<Value>) {
      return value.get();
    } else {
      std::ostringstream text;
      text << value;
      return text.str();
    }
  });
}

}  // namespace

Json parse_json(std::string_view text, std::string_view source) {
  require_json_limits(text, source);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError("{} is not valid JSON: {}. Correct or regenerate it.", source,
                     excerpt(cause.substr(cause.find(' ') + 1), 200));
  }
}

Json read_json(const std::filesystem::path& path) {
  return parse_json(read_file(path), path.string());
}

std::string encode_json(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string encode_compact_json(const Json& document) {
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json parse_toml(std::string_view text, std::string_view source) {
  const std::string decoded = decode_text(text, source);
  require_short_toml_keys(decoded, source);
  try {
    return toml_to_json(toml::parse(decoded), 0, source);
  } catch (const toml::parse_error& error) {
    throw InputError(
        "{}, line {}, is not valid TOML: {}. Correct that line; text needs \"quotes\".", source,
        error.source().begin.line, excerpt(error.description(), 200));
  }
}

Json read_toml(const std::filesystem::path& path) {
  return parse_toml(read_file(path, kMaxTomlSize), path.string());
}

Json canonicalize_keys(const Json& object, const std::vector<std::string>& keys,
                       std::string_view location) {
  if (!object.is_object()) {
    throw InputError("{}: expected keys with values, but found {}.", location,
                     excerpt(encode_json(object)));
  }
  Json known = Json::object();
  for (const auto& [written, value] : object.items()) {
    try {
      const std::string& key = keys[find_name("key", written, keys)];
      if (!known.emplace(key, Json(value)).second) {
        throw InputError("The key '{}' is given twice. Keep one.", key);
      }
    } catch (const InputError& error) {
      throw InputError("{}: {}", location, error.what());
    }
  }
  return known;
}

void require_format_version(const Json& document, int newest, std::string_view source) {
  const auto version = document.find("format_version");
  if (version == document.end() || !version->is_number_integer()) {
    throw InputError("{} has no format version, so trompe did not write it. Check the path.",
                     source);
  }
  if (*version > newest) {
    throw InputError("{} has format version {}, newer than this trompe's {}. Update trompe.",
                     source, version->dump(), newest);
  }
}

}  // namespace trompe
