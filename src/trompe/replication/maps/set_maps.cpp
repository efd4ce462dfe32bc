#include "trompe/replication/maps/set_maps.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "trompe/analysis/activation_maps.hpp"
#include "trompe/analysis/map_regions.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/nn/model_spec.hpp"
#include "trompe/replication/maps/masks.hpp"

namespace trompe {

double MapFractionRow::get_fraction(Role role) const {
  return std::array{target_share, inducer_share, background_share}.at(std::to_underlying(role));
}

double MapFractionRow::get_area(Role role) const {
  return std::array{target_area, inducer_area, background_area}.at(std::to_underlying(role));
}

double MapFractionRow::get_density(Role role) const {
  return get_area(role) > 0 ? get_fraction(role) / get_area(role) : NAN;
}

std::vector<double> measure_maps(std::span<const MapFractionRow> rows,
                                 const std::function<double(const MapFractionRow&)>& measure) {
  std::vector<double> values = transform_to_vector(rows, measure);
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

const std::string& get_map_layer(const ObserverInfo& observer) {
  return observer.layers.end()[observer.layers.back() == kAuthorsLayer ? -2 : -1];
}

MapCollector::MapCollector(const Observer& observer, const StudySet& set, SetPass& pass)
    : observer_(observer), set_(set), layers_(pass.request.layers) {
  map_layer_ = std::ranges::find(layers_, get_map_layer(observer.info())) - layers_.begin();
  if (observer.info().class_count > 0 && map_layer_ < layers_.size()) {
    pass.request.gradient = {.layers = {layers_[map_layer_]}};
    pass.inspect = std::bind_front(&MapCollector::inspect, this);
  }
}

void MapCollector::inspect(std::size_t first, std::span<const Observation> observations) {
  const FeatureMap& grid = observations[0].features[map_layer_];
  if (grid.positions() == 1) {
    return;
  }
  if (first == 0) {
    maps_.fractions.resize(set_.stimuli.size());
    maps_.evidence =
        Tensor({set_.stimuli.size(), kMeasuredMapMethods.size(), grid.height(), grid.width()});
  }
  const auto is_in_batch = [&](std::size_t image) {
    return image >= first && image < first + observations.size();
  };
  parallel_for(set_.stimuli.size(), [&](std::size_t index) {
    if (const std::size_t image = set_.stimuli[index].image; is_in_batch(image)) {
      measure_stimulus(index, observations[image - first]);
    }
  });

  const StudyStimulus& example = get_gallery_example(set_);
  if (const std::size_t image = example.partner.value_or(example.image); is_in_batch(image)) {
    // An untrained network shows only the measured layer, which keeps the page small.
    const bool shows_all = observer_.info().kind == ObserverKind::kTrained;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      const FeatureMap& features = observations[image - first].features[layer];
      if (features.positions() > 1 && (shows_all || layer == map_layer_)) {
        gallery_layers_.push_back(
            {layers_[layer], example.partner ? std::optional(features) : std::nullopt});
      }
    }
  }
}

void MapCollector::measure_stimulus(std::size_t index, const Observation& observation) {
  const StudyStimulus& stimulus = set_.stimuli[index];
  const FeatureMap& features = observation.features[map_layer_];
  std::vector<MapRegion> regions;
  for (const Tensor& mask : make_role_masks(set_, stimulus, observer_.info().input_size)) {
    regions.emplace_back(mask, features.height(), features.width());
  }
  float* destination = maps_.evidence.row(index).data();
  for (const char* method : kMeasuredMapMethods) {
    const auto [evidence, state] =
        weigh_evidence(*find_map_method(method).weighting, features, observation.gradients[0]);
    destination = std::ranges::copy(evidence.values(), destination).out;
    MapFractionRow& row = maps_.fractions[index].emplace_back(
        observer_.info().name, set_.name, stimulus.label, method, observation.class_index, state,
        describe_shape({features.height(), features.width()}));
    if (!regions.empty()) {
      const std::vector<double> fractions = compute_evidence_fractions(evidence, regions);
      row.overlap = regions[0].overlap_with(regions[1]);
      std::tie(row.target_share, row.inducer_share, row.background_share) =
          std::tuple(fractions[0], fractions[1], fractions[2]);
      std::tie(row.target_area, row.inducer_area, row.background_area) =
          std::tuple(regions[0].area(), regions[1].area(), regions[2].area());
    }
  }
}

SetMaps MapCollector::finish(Progress& progress) {
  if (!gallery_layers_.empty()) {
    maps_.gallery = make_map_gallery(observer_, set_, gallery_layers_, progress);
  }
  return std::move(maps_);
}

}  // namespace trompe
