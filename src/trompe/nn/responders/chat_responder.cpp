#include "trompe/nn/responders/chat_responder.hpp"

#include <format>
#include <mutex>
#include <nlohmann/json.hpp>

#include "trompe/core/error.hpp"
#include "trompe/io/base64.hpp"
#include "trompe/io/documents.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/http_retry.hpp"
#include "trompe/io/images.hpp"
#include "trompe/io/text.hpp"
#include "trompe/nn/responders/reply_store.hpp"

namespace trompe {
namespace {

constexpr std::string_view kCompletionsPath = "/chat/completions";

std::string normalize_endpoint(std::string_view url) {
  url = trim_spaces(url);
  url = url.substr(0, url.find_last_not_of('/') + 1);
  url.remove_suffix(url.ends_with(kCompletionsPath) ? kCompletionsPath.size() : 0);
  return std::string(url);
}

std::string resolve_endpoint(const ChatOptions& options) {
  const std::string endpoint = normalize_endpoint(
      options.endpoint.empty() ? get_environment_value("OPENAI_BASE_URL") : options.endpoint);
  // The value is not quoted, since it may hold a secret.
  const bool has_scheme = endpoint.starts_with("http://") || endpoint.starts_with("https://");
  if (!has_scheme || endpoint.find_first_of("@?#") != std::string::npos) {
    throw InputError(
        "A chat model needs an endpoint: an http or https URL without credentials or a query, as "
        "in --endpoint http://localhost:8000/v1.");
  }
  return endpoint;
}

std::string resolve_api_key(const ChatOptions& options, const std::string& endpoint) {
  if (!options.api_key_variable.empty()) {
    const std::string key(trim_spaces(get_environment_value(options.api_key_variable.c_str())));
    if (key.empty()) {
      // The name is not quoted, since the key itself may have been given in its place.
      throw InputError("--api-key-env must be the name of an environment variable that is set.");
    }
    return key;
  }
  const std::string base_url = normalize_endpoint(get_environment_value("OPENAI_BASE_URL"));
  const bool is_its_endpoint =
      endpoint == (base_url.empty() ? "https://api.openai.com/v1" : base_url);
  return is_its_endpoint ? std::string(trim_spaces(get_environment_value("OPENAI_API_KEY"))) : "";
}

/// Removes or renames the parameter that an error names. Returns its name, or "" if there is none.
std::string drop_rejected_parameter(Json& parameters, std::string_view error) {
  if (parameters.contains("max_tokens") && error.contains("max_completion_tokens")) {
    const Json limit = parameters.at("max_tokens");
    parameters.erase("max_tokens");
    parameters["max_completion_tokens"] = limit;
    return "max_tokens";
  }
  if (parameters.contains("logprobs") && error.contains("logprobs")) {
    parameters.erase("logprobs");
    parameters.erase("top_logprobs");
    return "logprobs";
  }
  return error.contains("temperature") && parameters.erase("temperature") > 0 ? "temperature" : "";
}

class ChatResponder : public Responder {
 public:
  ChatResponder(const std::string& model, const std::string& endpoint, const ChatOptions& options)
      : Responder({.name = "chat:" + model,
                   .provenance = {{"endpoint", endpoint}, {"model", model}},
                   .store_directory = options.reply_directory.empty()
                                          ? get_default_reply_directory()
                                          : options.reply_directory,
                   .concurrency = options.concurrency}),
        url_(endpoint + std::string(kCompletionsPath)),
        api_key_(resolve_api_key(options, endpoint)),
        // Some services allow at most 5 alternatives.
        parameters_({{"model", model},
                     {"stream", false},
                     {"temperature", 0},
                     {"max_tokens", options.max_tokens},
                     {"logprobs", true},
                     {"top_logprobs", 5}}) {}

  Json respond(const Array<std::uint8_t>& image, const Question& question,
               Progress& progress) override {
    const std::string png = encode_png(image);
    const std::string image_url = "data:image/png;base64," + to_base64(png.data(), png.size());
    const Json content = Json::array({{{"type", "image_url"}, {"image_url", {{"url", image_url}}}},
                                      {{"type", "text"}, {"text", question.prompt}}});
    const Json messages = Json::array({{{"role", "user"}, {"content", content}}});
    while (true) {
      Json parameters = get_parameters();
      const HttpResponse response = post(parameters, messages, progress);
      if (response.status == 200) {
        return extract_choice(response.body);
      }
      const bool is_rejection = response.status / 100 == 4 && response.status != 429;
      const std::string name =
          is_rejection ? drop_rejected_parameter(parameters, response.body) : "";
      if (name.empty()) {
        throw_status_error(response);
      }
      progress.note(
          std::format("{} rejects the parameter '{}', so it is not sent.", get_info().name, name));
      const std::scoped_lock lock(mutex_);
      parameters_ = std::move(parameters);
    }
  }

 private:
  Json get_parameters() {
    const std::scoped_lock lock(mutex_);
    return parameters_;
  }

  HttpResponse post(Json body, const Json& messages, Progress& progress) const {
    body["messages"] = messages;
    HttpRequest request{.url = url_,
                        .method = HttpMethod::kPost,
                        .headers = {{"Content-Type", "application/json"}},
                        .body = encode_compact_json(body),
                        .timeout = std::chrono::minutes(10)};
    if (!api_key_.empty()) {
      request.secret_headers["Authorization"] = "Bearer " + api_key_;
    }
    HttpResponse response = fetch_with_retries(request, progress);
    // A server may echo the key. Short keys are placeholders such as "none", which replies may use.
    constexpr std::size_t kMinSecretLength = 8;
    for (std::size_t index = 0;
         api_key_.size() >= kMinSecretLength &&
         (index = response.body.find(api_key_, index)) != std::string::npos;) {
      response.body.replace(index, api_key_.size(), "[key]");
    }
    return response;
  }

  Json extract_choice(const std::string& body) const {
    const Json completion = Json::parse(body, nullptr, false);
    const Json::json_pointer path("/choices/0/message");
    if (!completion.is_object() || !completion.contains(path) || !completion.at(path).is_object()) {
      throw UnavailableError("{} did not return a chat completion: {}", url_, excerpt(body, 300));
    }
    Json choice = completion.at("choices").at(0);
    const Json content = choice.at("message").value("content", Json());
    const bool is_empty =
        content.is_string() ? content.get<std::string>().empty() : content.is_null();
    if (choice.value("finish_reason", Json()) == "length" && is_empty) {
      throw InputError("{} used all its tokens before it answered. Raise --max-tokens.",
                       get_info().name);
    }
    // The server's own name for the model often includes its version.
    choice["model"] = completion.value("model", Json());
    return choice;
  }

  [[noreturn]] void throw_status_error(const HttpResponse& response) const {
    if (response.status == 401) {
      // The body may quote a part of the key.
      throw UnavailableError("{} returned HTTP 401: {}", url_,
                             api_key_.empty() ? "no key was sent. Name the variable that holds it "
                                                "with --api-key-env."
                                              : "it rejects the key.");
    }
    throw UnavailableError("{} returned HTTP {} for {}: {}{}", url_, response.status,
                           get_info().name, excerpt(response.body, 300),
                           response.status == 404 ? " Check the model's name, and whether the "
                                                    "endpoint should end in /v1."
                                                  : "");
  }

  std::string url_;
  std::string api_key_;
  /// Without those that the server has rejected.
  Json parameters_;
  std::mutex mutex_;
};

}  // namespace

ResponderPointer open_chat_responder(const std::string& model, const ChatOptions& options) {
  constexpr std::size_t kMaxConcurrency = 64;
  if (options.concurrency < 1 || options.concurrency > kMaxConcurrency) {
    throw InputError("concurrency must be in [1, {}], got {}.", kMaxConcurrency,
                     options.concurrency);
  }
  return std::make_shared<ChatResponder>(model, resolve_endpoint(options), options);
}

}  // namespace trompe
