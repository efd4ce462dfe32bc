#include "trompe/replication/maps/map_tables.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/format.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/images.hpp"
#include "trompe/observation/maps/class_names.hpp"
#include "trompe/replication/findings/phrases.hpp"

namespace trompe {
namespace {

constexpr std::size_t kExampleImageSize = 336;
/// From the 10th to the 90th percentile.
constexpr double kMapSpread = 0.8;

struct MapExampleRow {
  static constexpr std::string_view kTable = "map-examples";
  std::string observer, set, stimulus;
  std::size_t class_ = 0;
  std::string class_scheme, picture;
  std::optional<std::string> partner, partner_picture;
  std::string class_name;
  SettingSource partner_source = SettingSource::kNone;
  TROMPE_FIELDS(observer, set, stimulus, class_, class_scheme, picture, partner, partner_picture,
                class_name, partner_source)
};

struct MapSummaryRow {
  static constexpr std::string_view kTable = "map-summary";
  std::string observer, set, method;
  Role role = Role::kTarget;
  double area{}, share{}, share_sd{}, ratio{}, ratio_low{}, ratio_high{};
  std::size_t maps{}, empty_maps{};
  std::string grid;
  double overlap = 0;
  bool too_coarse = false;
  TROMPE_FIELDS(observer, set, method, role, area, share, share_sd, ratio, ratio_low, ratio_high,
                maps, empty_maps, grid, overlap, too_coarse)
};

/// By role, over the stimuli that have masks. `method` is an index into `kMeasuredMapMethods`.
std::vector<MapSummaryRow> summarise_maps(const SetMaps& maps, std::size_t method) {
  std::vector<MapFractionRow> rows;
  for (const std::vector<MapFractionRow>& methods : maps.fractions) {
    if (!std::isnan(methods[method].target_area)) {
      rows.push_back(methods[method]);
    }
  }
  if (rows.empty()) {
    return {};
  }
  const double overlap = mean(measure_maps(rows, &MapFractionRow::overlap));
  std::vector<MapSummaryRow> summary;
  for (const Role role : {Role::kTarget, Role::kInducer, Role::kBackground}) {
    const auto areas = measure_maps(rows, std::bind_back(&MapFractionRow::get_area, role));
    const auto fractions = measure_maps(rows, std::bind_back(&MapFractionRow::get_fraction, role));
    const auto ratios = measure_maps(rows, std::bind_back(&MapFractionRow::get_density, role));
    const auto [low, high] = compute_percentile_interval(ratios, kMapSpread);
    summary.push_back({rows[0].observer, rows[0].set, rows[0].method, role, mean(areas),
                       mean(fractions), compute_standard_deviation(fractions), mean(ratios), low,
                       high, rows.size(), rows.size() - fractions.size(), rows[0].grid, overlap,
                       overlap > kMaxResolvedOverlap});
  }
  return summary;
}

void add_example(const SetResult& result, const ClassNames& class_names, Results& results) {
  const StudySet& set = *result.set;
  const auto add_image = [&](std::string_view stem, std::size_t image) {
    std::string path = std::format("maps/{}/{}.png", set.get_directory(), stem);
    if (!results.images.contains(path)) {
      results.images[path] = encode_png(set.images[image].draw(kExampleImageSize));
    }
    return path;
  };
  const StudyStimulus& example = get_gallery_example(set);
  MapExampleRow row{.observer = result.observer->info.name,
                    .set = set.name,
                    .stimulus = example.label,
                    .class_ = result.maps.gallery.class_index,
                    .picture = add_image("stimulus", example.image),
                    .partner_source = example.setting_source};
  if (example.partner) {
    row.partner = set.images[*example.partner].label;
    row.partner_picture = add_image("partner", *example.partner);
  }
  if (result.observer->info.has_imagenet_classes) {
    row.class_scheme = "imagenet";
    row.class_name = class_names.name(row.class_);
  }
  results.add_rows(std::vector{row});
}

void add_evidence(const SetResult& result, Results& results) {
  const ObserverInfo& observer = result.observer->info;
  const std::string name = std::format("{}/{}/maps", to_path_component(result.set->name),
                                       to_path_component(observer.name));
  LabelledArray& array = results.matrices[name] = {
      .values = result.maps.evidence,
      .axes = {{"stimulus"}, {"method", {std::from_range, kMeasuredMapMethods}}, {"y"}, {"x"}},
      .attributes = {{"set", result.set->name},
                     {"observer", observer.name},
                     {"layer", get_map_layer(observer)},
                     {"measure", "positive evidence for the top class"}}};
  for (const std::vector<MapFractionRow>& rows : result.maps.fractions) {
    array.axes[0].labels.push_back(rows[0].stimulus);
    results.add_rows(rows);
  }
  results.excluded_from_report.insert({name, std::string(MapFractionRow::kTable)});
}

void add_map_sentences(std::span<const StudySet> sets, std::span<const SetResult> set_results,
                       Results& results) {
  std::vector<std::string> coarse_sets;
  for (const StudySet& set : sets) {
    std::map<std::pair<Role, ObserverKind>, std::vector<double>> ratios;
    std::set<std::string, decltype(&natural_less)> coarse_grids(natural_less);
    for (const SetResult* result : select_results(set_results, set)) {
      for (const MapSummaryRow& row : summarise_maps(result->maps, 0)) {
        if (!std::isnan(row.ratio)) {
          ratios[{row.role, result->observer->info.kind}].push_back(row.ratio);
        }
        if (row.too_coarse) {
          coarse_grids.insert(row.grid);
        }
      }
    }
    std::vector<std::string> parts;
    for (const Role role : {Role::kTarget, Role::kInducer}) {
      const std::string trained = describe_range(ratios[{role, ObserverKind::kTrained}], "{:.2f}");
      const std::string control =
          describe_range(ratios[{role, ObserverKind::kUntrained}], "{:.2f}");
      if (!trained.empty()) {
        parts.push_back(std::format("the {} {} times its share of the area{}", to_string(role),
                                    trained,
                                    control.empty() ? "" : " (untrained: " + control + ")"));
      }
    }
    if (!parts.empty()) {
      results.sentences.push_back(
          {"maps", std::format("{}: Grad-CAM gives {}.", set.title, join(parts, ", and "))});
    }
    if (!coarse_grids.empty()) {
      coarse_sets.push_back(std::format("{} ({})", set.title, join(coarse_grids, ", ")));
    }
  }
  if (!coarse_sets.empty()) {
    results.sentences.push_back(
        {"maps",
         std::format("The activation maps are too coarse to tell target from inducer for: {}.",
                     join(coarse_sets, "; ")),
         true});
  }
}

}  // namespace

void add_map_tables(std::span<const StudySet> sets, std::span<const SetResult> set_results,
                    Results& results, Progress& progress) {
  const bool needs_names = std::ranges::any_of(set_results, [](const SetResult& result) {
    return !result.maps.fractions.empty() && result.observer->info.has_imagenet_classes;
  });
  const ClassNames class_names = needs_names ? ClassNames::load_imagenet(progress) : ClassNames();
  for (const SetResult& result : set_results) {
    if (result.maps.fractions.empty()) {
      continue;
    }
    add_example(result, class_names, results);
    add_evidence(result, results);
    results.add_rows(result.maps.gallery.maps);
    results.images.insert_range(result.maps.gallery.strips);
    for (std::size_t method = 0; method < kMeasuredMapMethods.size(); ++method) {
      results.add_rows(summarise_maps(result.maps, method));
    }
  }
  add_map_sentences(sets, set_results, results);
}

}  // namespace trompe
