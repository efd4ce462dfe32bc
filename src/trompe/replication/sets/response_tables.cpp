#include <algorithm>
#include <format>

#include "trompe/core/format.hpp"
#include "trompe/replication/sets/set_tables.hpp"

namespace trompe {
namespace {

struct HumanOrderRow {
  static constexpr std::string_view kTable = "people-orders";
  std::string set;
  /// Absent in the rows that pool all hues.
  std::optional<double> hue;
  std::string order;
  std::size_t count = 0;
  double share = 0;
  TROMPE_FIELDS(set, hue, order, count, share)
};

std::vector<HumanOrderRow> list_human_orders(const Responses& responses, const StudySet& set) {
  Responses used{.rankings = responses.rankings};
  std::erase_if(used.rankings, [&](const RankingResponse& response) {
    return !response.stimulus.is_figure(set.name) ||
           set.unused_conditions.contains(describe_condition(response.stimulus.condition));
  });
  std::vector<HumanOrderRow> rows;
  for (const std::vector<std::string>& factors : {std::vector<std::string>{}, {"hue"}}) {
    for (const RankingSummary& summary : summarise_rankings(used, factors)) {
      const Condition& condition = summary.stimulus.condition;
      if (condition.size() != factors.size()) {
        continue;
      }
      const auto hue =
          factors.empty() ? std::nullopt : std::optional(std::get<double>(condition.at("hue")));
      for (std::size_t order = 0; order < kRankingOrders.size(); ++order) {
        rows.push_back({set.name, hue, std::string(kRankingOrders[order]), summary.counts[order],
                        summary.fractions[order]});
      }
    }
  }
  return rows;
}

std::string describe_coverage(const Responses& responses, std::span<const StudySet> sets) {
  std::vector<std::string> parts;
  for (const StudySet& set : sets) {
    const auto count = std::ranges::count_if(
        set.stimuli, [](const StudyStimulus& stimulus) { return stimulus.response.has_value(); });
    if (count > 0) {
      parts.push_back(std::format("{} of {} for {}", count, set.stimuli.size(), set.title));
    }
  }
  const std::size_t count = responses.participants().size();
  return std::format("The responses of {} participant{} {}.", count, count == 1 ? "" : "s",
                     parts.empty()
                         ? "have no setting, rating or ranking for any condition of this study"
                         : "cover these conditions: " + join(parts, ", "));
}

}  // namespace

void add_response_tables(const Responses& responses, std::span<const StudySet> sets,
                         Results& results) {
  if (responses.participants().empty()) {
    return;
  }
  auto& provenance = results.provenance["responses"];
  provenance["files"] = join(responses.sources, ", ");
  provenance["rows_read"] = std::to_string(responses.rows_read);
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : responses.excluded_counts) {
    provenance["rows left out: " + reason] = std::to_string(count);
    reasons.push_back(std::format("{} ({})", count, reason));
  }
  results.sentences.push_back({"", describe_coverage(responses, sets), true});
  if (!reasons.empty()) {
    results.sentences.back().text += std::format(" Excluded rows: {}.", join(reasons, ", "));
  }
  for (const StudySet& set : sets) {
    if (!set.unused_conditions.empty()) {
      results.sentences.push_back(
          {set.get_section(),
           std::format("{}: responses in conditions that the study lacks are not used ({} in all, "
                       "such as {}). To use them, give their levels under [conditions.{}] in a "
                       "study file.",
                       set.title, set.unused_conditions.size(), *set.unused_conditions.begin(),
                       set.name),
           true});
    }
    if (set.analysis.kind == AnalysisKind::kColourOrders) {
      results.add_rows(list_human_orders(responses, set));
    }
  }
}

}  // namespace trompe
