#include "trompe/replication/protocol.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/fake_observer.hpp"
#include "trompe/replication/sets/figure_set.hpp"

namespace trompe {
namespace {

TEST(AuthorsProtocol, StretchesAWideFigureAndItsLines) {
  const Scene scene = draw_figure(to_authors_figure(find_figure("zollner")));
  // The two lines are 440 px long, 4 px wide and 60 px from the axis.
  Bounds bounds;
  for (const SceneShape& shape : remove_role(scene, Role::kInducer).shapes) {
    bounds.max.x = std::max(bounds.max.x, compute_bounds(shape).max.x);
    bounds.max.y = std::max(bounds.max.y, compute_bounds(shape).max.y);
  }
  EXPECT_NEAR(bounds.max.x, 220, 1e-9);
  EXPECT_NEAR(bounds.max.y, 2.2 * 62, 1e-9);
}

TEST(AuthorsProtocol, EveryUnstatedValueGivesOtherImagesForTheSameAnalysis) {
  for (const Figure& published : get_built_in_figures()) {
    if (published.analysis.claims.empty()) {
      continue;
    }
    const Figure figure = to_authors_figure(published);
    const StudySet base = make_figure_set(figure, {}, {});
    const std::vector<StudySet> variants = make_variant_sets(base, figure, {}, {});
    EXPECT_EQ(variants.size(), figure.analysis.unstated_values.size() + (figure.stand_in ? 2 : 0));
    for (const StudySet& set : variants) {
      const auto is_unchanged = [&](const StudyStimulus& one, const StudyStimulus& other) {
        return set.images[one.partner.value()].scene == base.images[other.partner.value()].scene &&
               set.images[one.image].scene == base.images[other.image].scene;
      };
      EXPECT_FALSE(std::ranges::equal(set.stimuli, base.stimuli, is_unchanged)) << set.name;
      EXPECT_EQ(set.analysis.kind, figure.analysis.kind) << set.name;
    }
  }
}

TEST(AuthorsProtocol, RejectsAnOpenObserver) {
  EXPECT_INPUT_ERROR(to_authors_models({std::make_shared<FakeObserver>()}), "by name");
}

}  // namespace
}  // namespace trompe
