#include "trompe/nn/responders/reply_store.hpp"

#include <nlohmann/json.hpp>
#include <ranges>

#include "trompe/io/documents.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/output.hpp"
#include "trompe/io/sha256.hpp"

namespace trompe {
namespace {

constexpr int kReplyStoreFormat = 1;

}  // namespace

std::filesystem::path get_default_reply_directory() {
  return get_user_cache_directory() / "trompe" / "replies";
}

ReplyStore::ReplyStore(const ResponderInfo& info) {
  if (info.store_directory.empty()) {
    return;
  }
  const std::string identity = sha256(encode_compact_json({info.name, info.provenance}));
  path_ = info.store_directory / (identity.substr(0, 32) + ".jsonl");
  if (!std::filesystem::exists(path_)) {
    return;
  }
  const std::string text = read_file(path_);
  for (const auto line : std::views::split(text, '\n')) {
    // A line that a kill or a full disk truncated is skipped, and its request is repeated.
    const Json entry = Json::parse(std::string_view(line), nullptr, false);
    if (entry.is_object()) {
      require_format_version(entry, kReplyStoreFormat, path_.string());
      replies_.try_emplace(entry.at("key").get<std::string>(),
                           encode_compact_json(entry.at("reply")));
    }
  }
}

void ReplyStore::open_for_appending() {
  if (!path_.empty() && !file_.is_open()) {
    make_directories(path_.parent_path());
    file_ = Descriptor::for_appending(path_);
    // Ends a truncated last line.
    file_.write(file_.size() > 0 ? "\n" : "");
  }
}

bool ReplyStore::contains(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  return replies_.contains(key);
}

Json ReplyStore::get_reply(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  return Json::parse(replies_.at(key));
}

void ReplyStore::add_reply(const std::string& key, const Json& reply) {
  const std::scoped_lock lock(mutex_);
  if (file_.is_open()) {
    const Json entry = {{"format_version", kReplyStoreFormat}, {"key", key}, {"reply", reply}};
    file_.write(encode_compact_json(entry) + "\n");
  }
  replies_.try_emplace(key, encode_compact_json(reply));
}

}  // namespace trompe
