#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "trompe/replication/maps/map_gallery.hpp"
#include "trompe/replication/set_distances.hpp"

namespace trompe {

/// The paper's two methods, whose maps are measured on every stimulus. Claims use the first.
inline constexpr std::array<const char*, 2> kMeasuredMapMethods = {"gradcam", "gradcam++"};

/// Above this overlap of target and inducer, a map is too coarse to tell them apart.
inline constexpr double kMaxResolvedOverlap = 0.5;

/// How one map divides among the roles. The numbers are NaN without masks, and the fractions are
/// NaN for an empty map.
struct MapFractionRow {
  static constexpr std::string_view kTable = "map-shares";
  std::string observer, set, stimulus, method;
  std::size_t class_ = 0;
  MapState state = MapState::kEmpty;
  std::string grid;
  double overlap = NAN;
  double target_share = NAN, target_area = NAN;
  double inducer_share = NAN, inducer_area = NAN;
  double background_share = NAN, background_area = NAN;
  TROMPE_FIELDS(observer, set, stimulus, method, class_, state, grid, overlap, target_share,
                target_area, inducer_share, inducer_area, background_share, background_area)

  double get_fraction(Role role) const;
  double get_area(Role role) const;
  /// The fraction of the map divided by the fraction of the area; NaN if the role has no area.
  double get_density(Role role) const;
};

/// One observer's activation maps on one set. All members are empty if it has none.
struct SetMaps {
  /// By stimulus, and then in the order of `kMeasuredMapMethods`.
  std::vector<std::vector<MapFractionRow>> fractions;
  /// (stimulus, method, y, x)
  Tensor evidence;
  MapGallery gallery;
  TROMPE_FIELDS(fractions, evidence, gallery)
};

/// The values of `measure(row)` that are not NaN.
std::vector<double> measure_maps(std::span<const MapFractionRow> rows,
                                 const std::function<double(const MapFractionRow&)>& measure);

/// The last layer, or the one before the authors' feature layer, which may have no positions.
const std::string& get_map_layer(const ObserverInfo& observer);

/// Takes the maps from the pass that gives the distances. There are none unless the observer has
/// logits and the pass includes its map layer.
class MapCollector {
 public:
  /// Adds that layer's gradient and an inspection to `pass`, which this must outlive.
  MapCollector(const Observer& observer, const StudySet& set, SetPass& pass);
  MapCollector(const MapCollector&) = delete;
  MapCollector& operator=(const MapCollector&) = delete;

  /// Call it once, after the pass.
  SetMaps finish(Progress& progress);

 private:
  void inspect(std::size_t first, std::span<const Observation> observations);
  void measure_stimulus(std::size_t index, const Observation& observation);

  const Observer& observer_;
  const StudySet& set_;
  std::vector<std::string> layers_;
  std::size_t map_layer_ = 0;
  SetMaps maps_;
  std::vector<GalleryLayer> gallery_layers_;
};

}  // namespace trompe
