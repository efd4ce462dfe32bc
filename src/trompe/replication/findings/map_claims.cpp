#include <algorithm>
#include <cmath>
#include <format>

#include "trompe/analysis/statistics.hpp"
#include "trompe/replication/findings/claims.hpp"

namespace trompe {
namespace {

// A map attends to a role when it is this much denser there than elsewhere...
constexpr double kAttendedDensity = 1.1;
// ...for this fraction of the stimuli, the same that makes a diagonal dark.
constexpr double kAttendingStimuli = 0.8;

struct AttentionRule {
  /// Such as "favour the lines", to follow "12 of 35 maps".
  std::string wording;
  /// From the densities on target and inducer.
  bool (*is_met)(double target, double inducer);
  bool must_resolve_roles = true;
  /// Whether the claim is that the network does not attend so.
  bool is_denied = false;
  /// If there are any, only stimuli of these hues count.
  std::vector<double> hues;
};

bool favours_target(double target, double inducer) {
  return target >= kAttendedDensity * std::max(1.0, inducer);
}

bool favours_inducer(double target, double inducer) {
  return inducer >= kAttendedDensity * std::max(1.0, target);
}

bool attends_to_both(double target, double inducer) {
  return target >= kAttendedDensity && inducer >= kAttendedDensity;
}

bool attends_to_target(double target, double /*inducer*/) {
  return target >= kAttendedDensity;
}

std::optional<ClaimEvidence> judge_attention(const AttentionRule& rule, const SetResult& result) {
  std::vector<MapFractionRow> rows;
  for (std::size_t index = 0; index < result.maps.fractions.size(); ++index) {
    if (rule.hues.empty() ||
        std::ranges::contains(rule.hues, result.set->get_number(index, "hue"))) {
      rows.push_back(result.maps.fractions[index].front());
    }
  }
  if (rows.empty()) {
    return std::nullopt;
  }
  std::size_t measured = 0;
  std::size_t met = 0;
  for (const MapFractionRow& row : rows) {
    const double target = row.get_density(Role::kTarget);
    measured += std::isnan(target) ? 0 : 1;
    met += rule.is_met(target, row.get_density(Role::kInducer)) ? 1 : 0;
  }
  if (2 * measured < rows.size()) {
    return ClaimEvidence{
        .text = std::format("{} of {} maps are empty", rows.size() - measured, rows.size()),
        .limitation = "most maps are empty"};
  }
  const std::string count = std::format("{} of {} maps {}", met, measured, rule.wording);
  const double overlap = mean(measure_maps(rows, &MapFractionRow::overlap));
  if (rule.must_resolve_roles && overlap > kMaxResolvedOverlap) {
    return ClaimEvidence{
        .text =
            std::format("a map of {} is too coarse to tell target from inducer, which overlap by "
                        "{:.2f}; {}",
                        rows[0].grid, overlap, count),
        .limitation = "the map is too coarse to tell target from inducer"};
  }
  return ClaimEvidence{(met >= kAttendingStimuli * measured) != rule.is_denied, count};
}

PaperClaim make_attention_claim(std::string id, std::string claim, const std::string& test,
                                const AttentionRule& rule, std::vector<std::string> named,
                                std::vector<std::string> excepted = {}) {
  return {.id = std::move(id),
          .claim = std::move(claim),
          .rule = std::format("For {} {:.0f}% of the stimuli, Grad-CAM is at least {} times as "
                              "dense on {}.{}",
                              rule.is_denied ? "fewer than" : "at least", 100 * kAttendingStimuli,
                              kAttendedDensity, test,
                              rule.must_resolve_roles ? " Not tested on too coarse a map." : ""),
          .judge =
              [rule](const ClaimSubject& subject) {
                return judge_attention(rule, subject.get_result());
              },
          .named = std::move(named),
          .excepted = std::move(excepted),
          .is_about_maps = true};
}

}  // namespace

std::vector<PaperClaim> list_map_claims() {
  const std::vector<std::string> vggs = {"vgg16", "vgg19"};
  const std::vector<std::string> on_lines = {"alexnet", "vgg16", "vgg19", "inception_v3",
                                             "resnet152"};
  const AttentionRule square = {.wording = "attend to the square",
                                .is_met = attends_to_target,
                                .must_resolve_roles = false,
                                .hues = {0, 120}};
  AttentionRule no_square = square;
  no_square.is_denied = true;
  const std::string on_square = "the red or green square as on the whole image";

  PaperClaim majority_on_square =
      make_attention_claim("5d", "On green and red, most networks attend to the inner square.",
                           on_square, square, {}, vggs);
  majority_on_square.min_fraction = 0.51;
  return {
      make_attention_claim(
          "5a", "VGG, AlexNet, Inception v3 and ResNet-152 attend to Poggendorff's lines.",
          "the lines as on the bar and on the whole image", {"favour the lines", favours_target},
          on_lines),
      make_attention_claim("5b", "The other networks attend to Poggendorff's bar.",
                           "the bar as on the lines and on the whole image",
                           {"favour the bar", favours_inducer}, {}, on_lines),
      make_attention_claim("5c", "On Zöllner, all networks attend to the whole figure.",
                           "both the lines and the chevrons as on the whole image",
                           {"attend to lines and chevrons", attends_to_both, false}, {}),
      majority_on_square,
      make_attention_claim("5e", "On green and red, the VGGs do not attend to the inner square.",
                           on_square, no_square, vggs),
      make_attention_claim("5f", "On the grid, VGG attends to the crossings.",
                           "the discs as on the bars and on the whole image",
                           {"favour the crossings", favours_target}, vggs),
      make_attention_claim(
          "5g", "On the grid, DenseNet and Inception attend to the edges.",
          "the bars as on the discs and on the whole image", {"favour the bars", favours_inducer},
          {"densenet121", "densenet169", "densenet201", "inception_v3", "inception_v4"}),
      make_attention_claim("5h",
                           "The networks said to show Müller-Lyer attend to both shaft and fins.",
                           "both the shaft and the fins as on the whole image",
                           {"attend to shaft and fins", attends_to_both},
                           {"densenet169", "densenet201", "vgg16", "vgg19"})};
}

}  // namespace trompe
