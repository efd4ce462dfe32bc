#include "trompe/experiment/site.hpp"

#include <format>

#include "trompe/experiment/pages.hpp"
#include "trompe/experiment/plan.hpp"
#include "trompe/experiment/record_json.hpp"
#include "trompe/io/sha256.hpp"
#include "trompe/io/text.hpp"
#include "trompe/io/zip_archive.hpp"

namespace trompe {
namespace {

constexpr std::size_t kOrderCount = 200;
/// A session's log, at up to 1 kB a trial, must fit the browser's local storage and JATOS's default
/// limit on result data, which are 5 MB each.
constexpr std::size_t kMaxSiteTrialCount = 2000;

/// Stable, so that importing a rebuilt archive updates the same study.
std::string derive_uuid(const ExperimentBundle& bundle, std::string_view purpose) {
  const std::string hash = sha256(std::format("{} {}", bundle.id, purpose));
  return std::format("{}-{}-4{}-8{}-{}", hash.substr(0, 8), hash.substr(8, 4), hash.substr(12, 3),
                     hash.substr(15, 3), hash.substr(18, 12));
}

/// JATOS rejects a title that is empty, contains HTML or exceeds 255 characters.
std::string make_jatos_title(std::string title) {
  std::erase_if(title, [](char character) { return character == '<' || character == '>'; });
  return trim_spaces(title).empty() ? "trompe" : excerpt(title, 200);
}

}  // namespace

void resolve_destination(ExperimentDesign& design, bool is_jatos_archive) {
  OnlineDesign& online = design.online;
  if (!online.results) {
    online.results = is_jatos_archive ? ResultDestination::kJatos : ResultDestination::kDownload;
    if (!online.datapipe_id.empty()) {
      online.results = ResultDestination::kDataPipe;
    }
  }
  if (online.results == ResultDestination::kDataPipe && online.datapipe_id.empty()) {
    throw InputError(R"(results = "datapipe" needs 'datapipe_id' in the design's [online] table.)");
  }
  if (is_jatos_archive && online.results != ResultDestination::kJatos) {
    throw InputError(
        "A .jzip sends its results to JATOS, but the design's [online] table selects '{}'. Build "
        "a directory, or set results = \"jatos\".",
        to_string(*online.results));
  }
  if (design.show_results) {
    throw InputError(
        "'show_results' needs the local server, because a static site does not score responses. "
        "Remove it from the design.");
  }
}

FileMap build_site(const ExperimentBundle& bundle, const OnlineDesign& online, std::uint64_t seed) {
  if (const std::size_t count = count_trials(bundle.manifest); count > kMaxSiteTrialCount) {
    throw InputError("A static site has at most {} trials for each participant, got {}.",
                     kMaxSiteTrialCount, count);
  }
  SiteConfig config{.online = online,
                    .empty_log = {.bundle = bundle.id, .export_ = bundle.manifest.export_}};
  FileMap files = bundle.files;
  for (std::size_t index = 0; index < kOrderCount; ++index) {
    std::string order =
        format_as_json(plan_trials(bundle.manifest, seed, std::format("order {}", index)));
    config.orders.push_back(std::format("orders/{:.20}.json", sha256(order)));
    files[config.orders.back()] = std::move(order);
  }
  files.merge(make_participant_files(bundle, bundle.id, config));
  return files;
}

std::string encode_jatos_archive(const ExperimentBundle& bundle, const FileMap& site) {
  const std::string directory = std::format("trompe_{:.12}", bundle.id);
  const std::string title = make_jatos_title(bundle.manifest.page.title);
  const Json component = {{"uuid", derive_uuid(bundle, "component")},
                          {"title", title},
                          {"htmlFilePath", "index.html"},
                          {"reloadable", true},
                          {"active", true}};
  const Json batch = {
      {"uuid", derive_uuid(bundle, "batch")}, {"title", "Default"}, {"active", true}};
  const Json study = {{"uuid", derive_uuid(bundle, "study")},
                      {"title", title},
                      {"dirName", directory},
                      {"componentList", Json::array({component})},
                      {"batchList", Json::array({batch})}};
  FileMap files = {{directory + ".jas", encode_json({{"version", "3"}, {"data", study}})}};
  for (const auto& [name, content] : site) {
    files[std::format("{}/{}", directory, name)] = content;
  }
  return encode_zip(files);
}

}  // namespace trompe
