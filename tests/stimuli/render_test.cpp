#include "trompe/stimuli/render.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>
#include <set>

#include "support/errors.hpp"
#include "trompe/core/random.hpp"
#include "trompe/stimuli/figure.hpp"

namespace trompe {
namespace {

using Polygon = std::vector<Point>;

double cross(Point first, Point second) {
  return first.x * second.y - first.y * second.x;
}

double compute_polygon_area(const Polygon& polygon) {
  double twice = 0;
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    twice += cross(polygon[index], polygon[(index + 1) % polygon.size()]);
  }
  return std::abs(twice) / 2;
}

// Sutherland and Hodgman's method; the window is convex and anticlockwise.
Polygon clip_polygon(Polygon polygon, const Polygon& window) {
  for (std::size_t size = 0; size < window.size(); ++size) {
    const Point along = window[(size + 1) % window.size()] - window[size];
    Polygon kept;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
      const Point from = polygon[index];
      const Point to = polygon[(index + 1) % polygon.size()];
      const double from_depth = cross(along, from - window[size]);
      const double to_depth = cross(along, to - window[size]);
      if (from_depth >= 0) {
        kept.push_back(from);
      }
      if (from_depth * to_depth < 0) {
        kept.push_back(from + (to - from) * (from_depth / (from_depth - to_depth)));
      }
    }
    polygon = kept;
  }
  return polygon;
}

// The area of the region that no shape from `first` on covers, by inclusion and exclusion.
double compute_uncovered_area(const Polygon& region, const Scene& scene, std::size_t first) {
  if (region.empty() || first == scene.shapes.size()) {
    return compute_polygon_area(region);
  }
  return compute_uncovered_area(region, scene, first + 1) -
         compute_uncovered_area(clip_polygon(region, list_corners(scene.shapes[first])), scene,
                                first + 1);
}

double compute_exact_green(const Scene& scene, std::size_t size, std::size_t y, std::size_t x) {
  const double pixel = scene.size / size;
  const Point low = {x * pixel - scene.size / 2, scene.size / 2 - (y + 1) * pixel};
  const Polygon square = {low, low + Point{pixel, 0}, low + Point{pixel, pixel},
                          low + Point{0, pixel}};
  double sum = scene.background.green * compute_uncovered_area(square, scene, 0);
  for (std::size_t index = 0; index < scene.shapes.size(); ++index) {
    const SceneShape& shape = scene.shapes[index];
    sum += shape.paint.colour.green *
           compute_uncovered_area(clip_polygon(square, list_corners(shape)), scene, index + 1);
  }
  return sum / (255 * pixel * pixel);
}

double sum_values(const Tensor& values) {
  return std::accumulate(values.values().begin(), values.values().end(), 0.0);
}

double compute_image_distance(const Image& first, const Image& second) {
  double squares = 0;
  for (std::size_t index = 0; index < first.size(); ++index) {
    squares += std::pow(first[index] - second[index], 2);
  }
  return std::sqrt(squares);
}

TEST(Render, GivesTheExactCoverageOfOverlappingShapes) {
  Random random(1);
  for (int trial = 0; trial < 120; ++trial) {
    // On a coarse grid, borders often coincide, and lie flat or on the pixels' own.
    const double grid = trial % 2 == 0 ? 10 : 1e-6;
    const auto snap = [&](double value) {
      return grid * std::round(value / grid);
    };
    const auto point = [&] {
      return Point{snap(random.uniform(-70, 70)), snap(random.uniform(-70, 70))};
    };
    Scene scene{100, grey_level(40)};
    while (scene.shapes.size() < 5) {
      const Point from = point();
      const Point to = point();
      if (from != to) {
        scene.add_line(from, to, 2 * snap(random.uniform(5, 20)), {grey_level(random.below(256))});
      }
    }
    const std::size_t size = 7 + trial % 5;
    const Image image = render_scene(scene, size);
    for (std::size_t y = 0; y < size; ++y) {
      for (std::size_t x = 0; x < size; ++x) {
        ASSERT_NEAR(image(y, x, 1), compute_exact_green(scene, size, y, x), 1e-5) << trial;
      }
    }
  }
}

TEST(Render, DiscsAndRingsHaveTheirArea) {
  for (const double radius : {0.7, 6.0, 41.3}) {
    Scene scene{100};
    scene.add_disc({3.21, -1.7}, radius, {});
    const double area = std::numbers::pi * radius * radius;
    EXPECT_NEAR(sum_values(render_mask(scene, Role::kTarget, 50)) * 4, area, 1e-4 * area);
    scene.shapes[0].width = radius / 2;
    EXPECT_NEAR(sum_values(render_mask(scene, Role::kTarget, 50)) * 4, 0.75 * area, 1e-4 * area);
  }
}

TEST(Render, FlatRegionsAreExactlyFlatAndSeamsDoNotShow) {
  Scene scene{100, kRed};
  const Paint grey = {grey_level(77)};
  scene.add_polygon({{-90, -80}, {13.37, -80}, {-20.1, 80}, {-90, 80}}, grey);
  scene.add_polygon({{13.37, -80}, {90, -80}, {90, 80}, {-20.1, 80}}, grey);
  scene.add_disc({1, 2}, 20, grey);
  const Image image = render_scene(scene, 37);
  EXPECT_EQ(std::set(image.values().begin(), image.values().end()), std::set{77.0F / 255});

  const Image figure = render_scene(draw_figure(find_figure("zollner")), 224);
  for (std::size_t y = 0; y < 224; ++y) {
    ASSERT_EQ(figure(y, 223, 0), 1);
  }
}

TEST(Render, TinyChangesReachANetworkInProportion) {
  for (const auto& [name, step] :
       {std::pair{"muller-lyer", 0.1}, {"poggendorff", 0.1}, {"zollner", 0.02}}) {
    const auto draw = [figure = find_figure(name)](double setting) {
      return render_scene(draw_figure(figure, Assignments{{"setting", setting}}), 224);
    };
    const double small = compute_image_distance(draw(0), draw(step));
    EXPECT_GT(small, 0) << name;
    EXPECT_NEAR(compute_image_distance(draw(0), draw(2 * step)) / small, 2, 0.02) << name;
    EXPECT_NEAR(compute_image_distance(draw(0), draw(step / 10)) / small, 0.1, 0.001) << name;
  }
}

TEST(Render, MasksSumToOneInEveryPixel) {
  for (const Figure& figure : get_built_in_figures()) {
    const Scene scene = draw_figure(figure);
    const Tensor target = render_mask(scene, Role::kTarget, 61);
    const Tensor inducer = render_mask(scene, Role::kInducer, 61);
    const Tensor background = render_mask(scene, Role::kBackground, 61);
    EXPECT_GT(sum_values(target), 0) << figure.name;
    for (std::size_t pixel = 0; pixel < target.size(); ++pixel) {
      ASSERT_NEAR(target[pixel] + inducer[pixel] + background[pixel], 1, 1e-4) << figure.name;
    }
  }
}

TEST(Render, LevelsAreTheRoundedImage) {
  const Scene scene = draw_figure(find_figure("2afc/ebbinghaus"));
  const Image image = render_scene(scene, 90);
  const auto levels = render_levels(scene, 90);
  for (std::size_t index = 0; index < image.size(); ++index) {
    ASSERT_NEAR(levels[index], 255 * image[index], 0.5001);
  }
}

TEST(Scenes, SurviveJson) {
  for (const Figure& figure : get_built_in_figures()) {
    const Scene scene = draw_figure(figure);
    EXPECT_EQ(scene_from_json(Json::parse(scene_to_json(scene).dump())), scene) << figure.name;
  }
  Json document = scene_to_json({10});
  document.erase("size");
  EXPECT_INPUT_ERROR(scene_from_json(document), "malformed");
  EXPECT_EQ(document["format_version"], 1);
  document = scene_to_json(draw_figure(find_figure("tilt")));
  EXPECT_EQ(document["format_version"], 2);
  document["format_version"] = 3;
  EXPECT_THROW(scene_from_json(document), InputError);
}

TEST(Scenes, InvalidOnesAreRejected) {
  Scene scene{100};
  EXPECT_INPUT_ERROR(render_scene(scene, 100'000), "must be in [1, 8192]");
  scene.add_disc({std::nan(""), 0}, 1, {});
  EXPECT_INPUT_ERROR(render_scene(scene, 10), "x coordinate");
  scene.shapes[0] = {ShapeKind::kLine, {{0, 0}}};
  EXPECT_INPUT_ERROR(scene_to_svg(scene), "its kind takes 2");
}

}  // namespace
}  // namespace trompe
