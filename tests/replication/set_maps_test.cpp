#include <gmock/gmock.h>

#include <atomic>

#include "replication/planted_results.hpp"
#include "support/errors.hpp"
#include "trompe/io/images.hpp"
#include "trompe/observation/maps/maps.hpp"
#include "trompe/replication/maps/masks.hpp"
#include "trompe/replication/sets/figure_set.hpp"

namespace trompe {
namespace {

using testing::HasSubstr;

/// Its one channel is the ink of each pixel, and its one class grows by `slope` with all of it.
class InkObserver : public Observer {
 public:
  explicit InkObserver(float slope)
      : slope_(slope),
        info_{.name = "ink", .input_size = 64, .layers = {"ink"}, .class_count = 1} {}

  const ObserverInfo& info() const override { return info_; }
  std::map<std::string, std::string> provenance() const override { return {}; }
  std::string resolve_layer(std::string_view) const override { return "ink"; }

  std::vector<Observation> observe(std::span<const Image> images, const ObservationRequest&,
                                   Progress&) const override {
    images_seen += images.size();
    std::vector<Observation> observations;
    for (const Image& image : images) {
      Tensor ink({64, 64, 1});
      for (std::size_t pixel = 0; pixel < ink.size(); ++pixel) {
        ink[pixel] = 1 - image[3 * pixel];
      }
      const Tensor gradient = Tensor::filled(ink.shape(), slope_);
      observations.push_back({.features = {FeatureMap::from_channels_last(ink)},
                              .gradients = {FeatureMap::from_channels_last(gradient)},
                              .guided_gradient = image});
    }
    return observations;
  }

  mutable std::atomic<std::size_t> images_seen = 0;

 private:
  float slope_;
  ObserverInfo info_;
};

/// A black target of 8 × 8, and a grey inducer with a fifth of its ink on ten times its area.
StudySet make_two_patches() {
  const auto draw = [](const ParameterValues& values) {
    Scene scene{64};
    scene.add_rectangle({values.number("x"), 20}, 8, 8, {kBlack, Role::kTarget});
    scene.add_rectangle({0, -10}, 40, 16, {grey_level(204), Role::kInducer});
    return scene;
  };
  const Figure figure = {.name = "patches",
                         .parameters = {{"x", "px", 0.0, -20, 20}},
                         .draw = draw,
                         .factors = {{"x", {-10.0, 0.0, 10.0}}}};
  return make_figure_set(figure, {}, {});
}

TEST(StudyMaps, FractionsAreThoseOfThePlantedEvidence) {
  const auto observer = std::make_shared<InkObserver>(1);
  const MapFractionRow row =
      ObservedSet(observer, make_two_patches()).results[0].maps.fractions[2][0];
  EXPECT_NEAR(row.target_share, 1.0 / 3, 1e-5);
  EXPECT_NEAR(row.get_density(Role::kTarget), 64.0 / 3, 1e-3);
  EXPECT_NEAR(row.inducer_area, 10.0 / 64, 1e-6);
  EXPECT_NEAR(row.background_share, 0, 1e-6);
  EXPECT_LT(row.overlap, kMaxResolvedOverlap);
  EXPECT_EQ(observer->images_seen, 3 + 1) << "each stimulus once, and the gallery's example";
}

TEST(StudyMaps, EmptyMapsHaveNoFractions) {
  const SetMaps maps =
      ObservedSet(std::make_shared<InkObserver>(-1), make_two_patches()).results[0].maps;
  EXPECT_TRUE(std::isnan(maps.fractions[0][0].target_share));
  EXPECT_EQ(maps.gallery.maps[0].state, MapState::kEmpty);
}

/// A 64 × 64 PNG with `level` in its first `row_count` rows, and `other_level` in the rest.
std::string encode_mask(int level, std::size_t row_count, int other_level = 0) {
  Image image = Tensor::filled({64, 64, 3}, other_level / 255.0F);
  std::fill_n(image.data(), row_count * 64 * 3, level / 255.0F);
  return encode_png(image);
}

TEST(StudyMaps, RowsOnOneImageKeepTheirOwnMasksAtAnyLevel) {
  StudySet set{.images = {{.file = encode_mask(255, 32)}},
               .stimuli = {{.target_mask = encode_mask(255, 48)},
                           {.target_mask = encode_mask(1, 48)},
                           {.target_mask = encode_mask(1, 16)}}};
  set.add_stimulus_matrix(true);
  const auto fractions =
      ObservedSet(std::make_shared<InkObserver>(1), set).results[0].maps.fractions;
  for (const auto& [row, area, share] : {std::tuple(0, 0.75, 0.5), {1, 0.75, 0.5}, {2, 0.25, 0}}) {
    EXPECT_NEAR(fractions[row][0].target_area, area, 1e-6);
    EXPECT_NEAR(fractions[row][0].target_share, share, 1e-6);
  }
}

TEST(StudyMaps, AmbiguousMasksAreRejected) {
  EXPECT_INPUT_ERROR(decode_mask(encode_mask(1, 8, 2), "mask"), "several labels");
  EXPECT_INPUT_ERROR(decode_mask(encode_mask(255, 64), "mask"), "whole image");
}

TEST(StudyMaps, OnePassServesEveryMethod) {
  const InkObserver observer(1);
  MapRequest request{.methods = {}};
  for (const MapMethod& method : get_map_methods()) {
    request.methods.push_back(method.name);
  }
  const std::vector images = {Tensor::filled({64, 64, 3}, 0.5)};
  EXPECT_EQ(compute_maps(observer, images, request, get_silent_progress())[0].maps.size(), 8);
  EXPECT_EQ(observer.images_seen, 1);
}

struct PlantedMaps {
  std::size_t count = 0;
  /// Densities; NaN for an empty map.
  double target = NAN;
  double inducer = NAN;
  double overlap = 0.3;
  double hue = 120;
};

ClaimEvidence judge_planted(const std::string& id, const std::vector<PlantedMaps>& planted) {
  StudySet set{.factors = {"hue"}};
  SetResult result{&set};
  for (const auto& [count, target, inducer, overlap, hue] : planted) {
    const MapFractionRow row{.overlap = overlap,
                             .target_share = target,
                             .target_area = 1,
                             .inducer_share = inducer,
                             .inducer_area = 1};
    result.maps.fractions.insert(result.maps.fractions.end(), count, {row});
    set.stimuli.insert(set.stimuli.end(), count, StudyStimulus{.levels = {hue}});
  }
  return find_claim(list_map_claims(), id).judge({{&result}}).value();
}

TEST(MapClaims, NeedFourFifthsOfTheStimuli) {
  EXPECT_TRUE(judge_planted("5a", {{8, 3.0, 2.0}, {2, 1.0, 2.0}}).holds);
  EXPECT_FALSE(judge_planted("5a", {{7, 3.0, 2.0}, {3, 1.0, 2.0}}).holds);
  EXPECT_FALSE(judge_planted("5a", {{9, 0.9, 0.5}}).holds);
  EXPECT_FALSE(judge_planted("5b", {{9, 3.0, 2.0}}).holds);
  EXPECT_TRUE(judge_planted("5b", {{9, 1.0, 2.0}, {3}}).holds);
  EXPECT_FALSE(judge_planted("5c", {{9, 2.0, 1.05}}).holds);
}

TEST(MapClaims, OnlyRedAndGreenDecideTheSquare) {
  const std::vector<PlantedMaps> planted = {{2, 2.0, 1.0}, {20, 0.5, 1.0, 0.3, 30}};
  EXPECT_TRUE(judge_planted("5d", planted).holds);
  EXPECT_FALSE(judge_planted("5e", planted).holds);
}

TEST(MapClaims, CoarseOrEmptyMapsDecideNothing) {
  EXPECT_THAT(judge_planted("5f", {{9, 3.0, 1.0, 0.9}}).limitation, HasSubstr("coarse"));
  EXPECT_EQ(judge_planted("5c", {{9, 2.0, 2.0, 0.9}}).limitation, "");
  EXPECT_THAT(judge_planted("5e", {{1, 0.5, 1.0}, {2}}).limitation, HasSubstr("empty"));
}

}  // namespace
}  // namespace trompe
