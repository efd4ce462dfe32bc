#include "trompe/nn/responders/reply.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <set>
#include <vector>

#include "trompe/io/text.hpp"

namespace trompe {
namespace {

using Words = std::vector<std::string>;

/// In lower case, without punctuation or Markdown.
Words split_words(std::string_view text) {
  std::string letters = to_ascii_lowercase(text);
  std::ranges::replace_if(
      letters,
      [](char byte) { return (byte < 'a' || byte > 'z') && !is_ascii_digit(byte) && byte != '\''; },
      ' ');
  Words words;
  for (const auto range : std::views::split(letters, ' ')) {
    std::string word(std::from_range, range);
    std::erase(word, '\'');
    if (!word.empty()) {
      words.push_back(std::move(word));
    }
  }
  return words;
}

bool contains_any(const Words& words, std::initializer_list<std::string_view> candidates) {
  return std::ranges::find_first_of(words, candidates) != words.end();
}

/// The index of the one option that the sentence names. Its other words must be filler or come from
/// the question, which rules out negations, comparisons and the opposite adjective.
std::optional<std::size_t> parse_sentence(std::string_view sentence, const Question& question) {
  static const Words kFiller =
      split_words("the a is it its one on at to in side answer final i my choose appears looks be");
  Words allowed = split_words(question.prompt.substr(0, question.prompt.find('?')));
  // In "Is A above or below B?", the subject decides what "above" means, so it may not be restated.
  if (std::ranges::contains(allowed, question.options[0])) {
    allowed.clear();
  }
  allowed.append_range(kFiller);
  std::set<std::size_t> named;
  for (const std::string& word : split_words(sentence)) {
    const std::string synonym = word == "upper" ? "top" : word == "lower" ? "bottom" : word;
    if (const auto option = std::ranges::find(question.options, synonym);
        option != question.options.end()) {
      named.insert(option - question.options.begin());
    } else if (!std::ranges::contains(allowed, word)) {
      return std::nullopt;
    }
  }
  return named.size() == 1 ? std::optional(*named.begin()) : std::nullopt;
}

/// An explanation may follow or precede the answer.
std::optional<std::size_t> parse_option(std::string_view text, const Question& question) {
  const auto first = parse_sentence(text.substr(0, text.find_first_of(".!\n")), question);
  const auto last = parse_sentence(text.substr(text.rfind('\n') + 1), question);
  if (first && last && first != last) {
    return std::nullopt;
  }
  return first ? first : last;
}

/// A token may be only the start of the option's word.
bool starts_option(const Json& token, const std::string& option) {
  const Words words = split_words(token.value("token", ""));
  return words.size() == 1 && words[0].size() >= 2 && option.starts_with(words[0]);
}

/// The first option's fraction of both options' probability, at the one token that names an option.
std::optional<double> read_token_probability(const Json& raw_reply, const Question& question) {
  const Json::json_pointer path("/logprobs/content");
  if (!raw_reply.contains(path) || !raw_reply.at(path).is_array()) {
    return std::nullopt;
  }
  std::vector<const Json*> positions;
  for (const Json& token : raw_reply.at(path)) {
    if (starts_option(token, question.options[0]) || starts_option(token, question.options[1])) {
      positions.push_back(&token);
    }
  }
  if (positions.size() != 1) {
    return std::nullopt;
  }
  std::array<double, 2> masses{};
  for (const Json& alternative : positions[0]->value("top_logprobs", Json::array())) {
    for (std::size_t index = 0; index < 2; ++index) {
      if (starts_option(alternative, question.options[index]) &&
          alternative.at("logprob").is_number()) {
        masses[index] += std::exp(alternative.at("logprob").get<double>());
      }
    }
  }
  const double total = masses[0] + masses[1];
  return total > 0 ? std::optional(masses[0] / total) : std::nullopt;
}

/// The protocol allows a string, null or a list of parts.
std::string read_message_text(const Json& raw_reply, const char* member) {
  const Json content = raw_reply.value("message", Json::object()).value(member, Json());
  if (!content.is_array()) {
    return content.is_string() ? content.get<std::string>() : "";
  }
  std::string text;
  for (const Json& part : content) {
    text += part.is_object() ? part.value("text", "") : "";
  }
  return text;
}

}  // namespace

Reply parse_reply(const Json& raw_reply, const Question& question) {
  if (raw_reply.contains("probability")) {
    return {"", ReplyStatus::kChoice, raw_reply.at("probability").get<double>(), true};
  }
  if (const std::string refusal = read_message_text(raw_reply, "refusal");
      !refusal.empty() || raw_reply.value("finish_reason", Json()) == "content_filter") {
    return {refusal, ReplyStatus::kRefusal};
  }
  Reply reply{read_message_text(raw_reply, "content")};
  constexpr std::string_view kReasoningEnd = "</think>";
  std::string_view answer = reply.text;
  if (const std::size_t end = answer.rfind(kReasoningEnd); end != std::string_view::npos) {
    answer.remove_prefix(end + kReasoningEnd.size());
  }
  const Words words = split_words(answer);
  if (const auto option = parse_option(trim_spaces(answer), question)) {
    const auto probability = read_token_probability(raw_reply, question);
    reply.status = ReplyStatus::kChoice;
    reply.probability = probability.value_or(*option == 0 ? 1 : 0);
    reply.has_probability = probability.has_value();
  } else if (contains_any(words, {"cannot", "cant", "unable", "sorry"})) {
    reply.status = ReplyStatus::kRefusal;
  } else if (contains_any(words, {"equal", "equally", "same", "identical", "neither"}) &&
             !contains_any(words, {"not", "arent", "isnt"})) {
    reply.status = ReplyStatus::kEqual;
  }
  return reply;
}

}  // namespace trompe
