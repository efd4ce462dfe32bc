#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <numeric>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/format.hpp"
#include "trompe/replication/findings/claims.hpp"

// The thresholds were fixed before any network was run. docs/methods.md lists them.

namespace trompe {
namespace {

using Evidence = std::optional<ClaimEvidence>;

/// Applies `judge` at the last layer, if that was run.
ClaimRule at_last_layer(const std::function<Evidence(const LayerAnalysis&, MatrixKind)>& judge) {
  return [=](const ClaimSubject& subject) {
    const LayerAnalysis* layer = subject.get_result().find_last_layer();
    return layer ? judge(*layer, subject.matrix) : std::nullopt;
  };
}

ClaimRule make_modal_order_rule(const std::string& expected,
                                const LayerAnalysis* (SetResult::*find_layer)() const) {
  return [=](const ClaimSubject& subject) -> Evidence {
    std::map<std::string, std::size_t> counts;
    std::size_t total = 0;
    std::size_t max_count = 0;
    for (const SetResult* result : subject.results) {
      if (const LayerAnalysis* layer = (result->*find_layer)()) {
        for (const ColourOrderRow& row : layer->colour_orders) {
          max_count = std::max(max_count, ++counts[row.order]);
          ++total;
        }
      }
    }
    if (total == 0) {
      return std::nullopt;
    }
    std::erase_if(counts, [&](const auto& entry) { return entry.second < max_count; });
    return ClaimEvidence{
        counts.size() == 1 && counts.contains(expected),
        std::format("commonest is {}, for {} of {} hues{}", join(std::views::keys(counts), " or "),
                    max_count, total, counts.size() > 1 ? " each" : "")};
  };
}

ClaimRule make_human_order_rule(bool expected) {
  return at_last_layer([=](const LayerAnalysis& layer, MatrixKind) -> Evidence {
    const auto [count, total] = layer.count_human_orders();
    if (total == 0) {
      return std::nullopt;
    }
    return ClaimEvidence{(2 * count > total) == expected,
                         std::format("231 or 213 for {} of {} hues", count, total)};
  });
}

ClaimRule make_hue_separation_rule(bool expected) {
  return at_last_layer([=](const LayerAnalysis& layer, MatrixKind) -> Evidence {
    const double ratio = layer.hue_separation ? layer.hue_separation->ratio : NAN;
    if (std::isnan(ratio)) {
      return std::nullopt;
    }
    return ClaimEvidence{(ratio >= 0.5) == expected,
                         std::format("hues lie {:.2f} times as far apart as depths", ratio)};
  });
}

ClaimRule make_turn_rule(const std::string& bars, bool (*is_met)(double fraction)) {
  return at_last_layer([=](const LayerAnalysis& layer, MatrixKind) -> Evidence {
    const Proportion turns = layer.count_turns(bars);
    if (turns.total == 0) {
      return std::nullopt;
    }
    return ClaimEvidence{is_met(turns.get_fraction()),
                         std::format("{} of {} curves turn down", turns.count, turns.total)};
  });
}

Evidence judge_turns_by_depth(const ClaimSubject& subject) {
  const LayerAnalysis* first_layer = subject.get_result().find_first_layer();
  const LayerAnalysis* last_layer = subject.get_result().find_last_layer();
  if (!first_layer || !last_layer || first_layer == last_layer || last_layer->grid_turns.empty()) {
    return std::nullopt;
  }
  const Proportion first = first_layer->count_turns();
  const Proportion last = last_layer->count_turns();
  return ClaimEvidence{first.get_fraction() <= 0.1 && last.get_fraction() >= 0.25,
                       std::format("of {} curves, {} turn at the first layer and {} at the last",
                                   first.total, first.count, last.count)};
}

Evidence judge_size_effect(const ClaimSubject& subject) {
  std::optional<GridSizeEffectRow> largest;
  for (const LayerAnalysis& layer : subject.get_result().get_euclidean_layers()) {
    const std::optional<GridSizeEffectRow>& row = layer.grid_size_effect;
    if (row && row->variance_share >= (largest ? largest->variance_share : 0)) {
      largest = row;
    }
  }
  return largest.transform([](const GridSizeEffectRow& row) {
    return ClaimEvidence{row.variance_share < 0.1,
                         std::format("size explains up to {:.0f}% of the variance, at {}",
                                     100 * row.variance_share, row.key.layer)};
  });
}

Evidence judge_length_minima(const LayerAnalysis& layer, MatrixKind matrix) {
  const DiagonalRow* adjusted = layer.find_diagonal(matrix);
  const DiagonalRow* unadjusted = layer.find_diagonal(MatrixKind::kTrue);
  if (!adjusted || !unadjusted) {
    return std::nullopt;
  }
  return ClaimEvidence{
      adjusted->is_dark() && !unadjusted->is_dark(),
      std::format("{:.0f}% of minima on the diagonal at {} lengths, {:.0f}% at true ones",
                  100 * adjusted->minima, to_string(matrix), 100 * unadjusted->minima)};
}

Evidence judge_dark_diagonal(const LayerAnalysis& layer, MatrixKind matrix) {
  const DiagonalRow* row = layer.find_diagonal(matrix);
  if (!row) {
    return std::nullopt;
  }
  return ClaimEvidence{row->is_dark(), std::format("{:.0f}% of {} row minima on the diagonal",
                                                   100 * row->minima, row->n)};
}

/// The authors compare raw distances across layers.
std::string_view get_distance_name(Protocol protocol) {
  return protocol == Protocol::kAuthors ? "raw distance" : "relative distance";
}

/// Judges the diagonal's distance over three or more layers, from the first to the last.
ClaimRule make_layer_curve_rule(Protocol protocol,
                                bool (*is_met)(const std::vector<double>& curve)) {
  return [=](const ClaimSubject& subject) -> Evidence {
    const SetResult& result = subject.get_result();
    const std::span<const LayerAnalysis> layers = result.get_euclidean_layers();
    if (layers.size() < 3 || &layers.front() != result.find_first_layer() ||
        &layers.back() != result.find_last_layer() || !layers[0].find_diagonal(subject.matrix)) {
      return std::nullopt;
    }
    std::vector<double> curve;
    for (const LayerAnalysis& layer : layers) {
      const DiagonalRow& row = *layer.find_diagonal(subject.matrix);
      curve.push_back(protocol == Protocol::kAuthors ? row.distance : row.relative);
    }
    return ClaimEvidence{is_met(curve), std::format("{} by layer: {}", get_distance_name(protocol),
                                                    join(curve, ", ", "{:.2f}"))};
  };
}

constexpr double kClearChange = 1.25;

bool grows_with_layer(const std::vector<double>& curve) {
  std::vector<double> depths(curve.size());
  std::iota(depths.begin(), depths.end(), 0.0);
  return curve.back() >= kClearChange * curve.front() &&
         compute_rank_correlation(depths, curve) > 0;
}

bool barely_changes(const std::vector<double>& curve) {
  return std::ranges::max(curve) < kClearChange * std::ranges::min(curve);
}

std::vector<PaperClaim> list_colour_claims() {
  const std::vector<std::string> human_like = {"resnetv2_101", "vgg16"};
  return {
      {.id = "1a",
       .claim = "Colour: the commonest order over all networks is 312.",
       .rule =
           "At the last layer, over all hues and networks, 312 comes more often than any other.",
       .judge = make_modal_order_rule("312", &SetResult::find_last_layer),
       .is_pooled = true},
      {.id = "1b",
       .claim = "Colour: ResNetV2-101 and VGG16 favour people's orders, 231 and 213.",
       .rule = "At the last layer, more than half of the hues give 231 or 213.",
       .judge = make_human_order_rule(true),
       .named = human_like},
      {.id = "1c",
       .claim = "Colour: no other network favours people's orders.",
       .rule = "At the last layer, at most half of the hues give 231 or 213.",
       .judge = make_human_order_rule(false),
       .excepted = human_like},
      {.id = "1d",
       .claim = "Colour: at the first layer nearly all networks give 132.",
       .rule = "132 is the commonest order at the first layer, in three networks out of four.",
       .judge = make_modal_order_rule("132", &SetResult::find_first_layer),
       .min_fraction = 0.75},
      {.id = "6a",
       .claim = "Colour: ResNetV2 and VGG16 barely separate hues.",
       .rule = "At the last layer, hues lie less than half as far apart as depths.",
       .judge = make_hue_separation_rule(false),
       .named = {"resnetv2_50", "resnetv2_101", "vgg16"}},
      {.id = "6b",
       .claim = "Colour: the other ResNets separate hues.",
       .rule = "At the last layer, hues lie at least half as far apart as depths.",
       .judge = make_hue_separation_rule(true),
       .named = {"resnet152", "resnext101"}}};
}

std::vector<PaperClaim> list_grid_claims() {
  return {{.id = "2a",
           .claim = "Grid: curves turn down for grey bars in every network.",
           .rule = "At the last layer, more than half of the grey curves turn down.",
           .judge = make_turn_rule("grey", [](double fraction) { return fraction > 0.5; })},
          {.id = "2b",
           .claim = "Grid: curves hardly turn down for blue bars.",
           .rule = "At the last layer, at most one blue curve in five turns down.",
           .judge = make_turn_rule("blue", [](double fraction) { return fraction <= 0.2; })},
          {.id = "2c",
           .claim = "Grid: curves are monotonic in early layers and turn in deep ones.",
           .rule = "At most 10% of all curves turn down at the first layer, and at least 25% at "
                   "the last.",
           .judge = judge_turns_by_depth},
          {.id = "7",
           .claim = "Grid: dot size hardly changes the distances, at any layer.",
           .rule = "At every layer, size explains under 10% of the variance of the distance to "
                   "the reference.",
           .judge = judge_size_effect}};
}

std::vector<PaperClaim> list_diagonal_claims(Protocol protocol) {
  const std::string dark = "At the last layer, the diagonal holds 80% or more of the row minima.";
  const std::string grows = std::format(
      "The {} at the last layer is at least 1.25 times that at the first, and its "
      "rank correlation with depth is positive.",
      get_distance_name(protocol));
  std::vector<PaperClaim> claims = {
      {.id = "3",
       .claim = "Müller-Lyer: DenseNet-169/201 and VGG16/19 have their minima on the diagonal at "
                "perceived lengths, and off it at true lengths.",
       .rule = "At the last layer, the diagonal holds 80% or more of the row minima at perceived "
               "lengths, and less at true lengths.",
       .judge = at_last_layer(judge_length_minima),
       .named = {"densenet169", "densenet201", "vgg16", "vgg19"}},
      {"4a", "Poggendorff: every network has a dark diagonal.", dark,
       at_last_layer(judge_dark_diagonal)},
      {"4b", "Zöllner: every network has a dark diagonal.", dark,
       at_last_layer(judge_dark_diagonal)},
      {"8a", "Poggendorff: diagonal distances grow with the layer.", grows,
       make_layer_curve_rule(protocol, grows_with_layer)},
      {"8b", "Zöllner: diagonal distances grow with the layer.", grows,
       make_layer_curve_rule(protocol, grows_with_layer)},
      {"8c", "Müller-Lyer: diagonal distances barely change with the layer.",
       std::format("The largest {} over the layers is less than 1.25 times the smallest.",
                   get_distance_name(protocol)),
       make_layer_curve_rule(protocol, barely_changes)}};
  for (PaperClaim& claim : claims) {
    claim.has_reversed_control = true;
  }
  return claims;
}

}  // namespace

std::vector<PaperClaim> list_distance_claims(Protocol protocol) {
  std::vector<PaperClaim> claims = list_colour_claims();
  claims.append_range(list_grid_claims());
  claims.append_range(list_diagonal_claims(protocol));
  return claims;
}

}  // namespace trompe
