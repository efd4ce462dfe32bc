#include "trompe/nn/hub_settings.hpp"

#include <algorithm>

#include "trompe/core/error.hpp"
#include "trompe/core/parse_number.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/text.hpp"

namespace trompe {
namespace {

std::filesystem::path environment_path_or(const char* name, const std::filesystem::path& fallback) {
  const std::filesystem::path path = get_environment_path(name);
  return path.empty() ? fallback : path;
}

bool is_flag_set(const char* name) {
  const std::string value = to_ascii_lowercase(get_environment_value(name));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

std::filesystem::path get_hub_home() {
  return environment_path_or("HF_HOME", get_user_cache_directory() / "huggingface");
}

}  // namespace

std::filesystem::path get_hub_cache_directory() {
  return environment_path_or("HF_HUB_CACHE",
                             environment_path_or("HUGGINGFACE_HUB_CACHE", get_hub_home() / "hub"));
}

std::filesystem::path get_torch_cache_directory() {
  return environment_path_or("TORCH_HOME", get_user_cache_directory() / "torch") /
         "hub/checkpoints";
}

std::string get_hub_endpoint() {
  std::string endpoint = get_environment_value("HF_ENDPOINT");
  endpoint.erase(endpoint.find_last_not_of('/') + 1);
  return endpoint.empty() ? "https://huggingface.co" : endpoint;
}

std::string get_hub_token() {
  if (is_flag_set("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
    return "";
  }
  for (const char* name : {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}) {
    if (const std::string token = get_environment_value(name); !trim_spaces(token).empty()) {
      return std::string(trim_spaces(token));
    }
  }
  const std::filesystem::path saved =
      environment_path_or("HF_TOKEN_PATH", get_hub_home() / "token");
  std::error_code ignored;
  return std::filesystem::is_regular_file(saved, ignored)
             ? std::string(trim_spaces(read_file(saved)))
             : "";
}

std::chrono::seconds get_hub_timeout(const char* variable) {
  constexpr long kDefaultSeconds = 10;
  // libcurl rejects a timeout of more than about 24 days.
  constexpr long kMaxSeconds = 2'000'000;
  const std::string text = get_environment_value(variable);
  const auto seconds = text.empty() ? kDefaultSeconds : parse_number<long>(trim_spaces(text));
  if (!seconds || *seconds <= 0) {
    throw InputError("{} must be a positive integer of seconds, got '{}'.", variable,
                     excerpt(text));
  }
  return std::chrono::seconds(std::min(*seconds, kMaxSeconds));
}

bool is_hub_offline() {
  return is_flag_set("HF_HUB_OFFLINE") || is_flag_set("TRANSFORMERS_OFFLINE");
}

}  // namespace trompe
