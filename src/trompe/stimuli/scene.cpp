#include "trompe/stimuli/scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "trompe/core/error.hpp"
#include "trompe/core/validation.hpp"
#include "trompe/stimuli/textures.hpp"

namespace trompe {
namespace {

constexpr double kMaxCanvas = 8192;
constexpr double kMaxCoordinate = 1e6;
constexpr double kMinLength = 0.01;
constexpr std::size_t kMaxTextures = 1000;
constexpr std::size_t kMaxScenePoints = 200'000;

void validate_colour(const Colour& colour) {
  for (const double level : {colour.red, colour.green, colour.blue}) {
    require_in_range("A scene's colour level", level, 0, 255);
  }
}

void validate_shape(const SceneShape& shape) {
  const std::size_t count = shape.points.size();
  // In the order of `ShapeKind`. A polygon may have more.
  constexpr std::array<std::size_t, 5> kPointCounts = {3, 2, 1, 4, 3};
  const std::size_t expected = kPointCounts.at(std::to_underlying(shape.kind));
  if (shape.kind == ShapeKind::kPolygon ? count < expected : count != expected) {
    throw InputError("A shape has {} points, and its kind takes {}.", count, expected);
  }
  if (shape.kind == ShapeKind::kGrating) {
    const Point cycle = shape.points[2] - shape.points[1];
    require_in_range("A scene's grating period", std::hypot(cycle.x, cycle.y), kMinLength,
                     kMaxCoordinate);
    validate_colour(shape.trough_colour);
  } else if (shape.kind == ShapeKind::kRaster) {
    validate_raster(shape.raster.value_or(Raster()));
    for (const Point edge :
         {shape.points[1] - shape.points[0], shape.points[3] - shape.points[0]}) {
      require_in_range("A scene's raster edge length", std::hypot(edge.x, edge.y), kMinLength,
                       kMaxCoordinate);
    }
  }
  for (const Point point : shape.points) {
    require_in_range("A scene's x coordinate", point.x, -kMaxCoordinate, kMaxCoordinate);
    require_in_range("A scene's y coordinate", point.y, -kMaxCoordinate, kMaxCoordinate);
  }
  require_in_range("A scene's line width", shape.width, 0, kMaxCoordinate);
  require_in_range("A scene's radius", shape.radius, 0, kMaxCoordinate);
  validate_colour(shape.paint.colour);
}

}  // namespace

double to_radians(double degrees) {
  return degrees * std::numbers::pi / 180;
}

Point polar(double length, double degrees) {
  return {length * std::cos(to_radians(degrees)), length * std::sin(to_radians(degrees))};
}

void Scene::add_polygon(std::vector<Point> corners, Paint paint) {
  shapes.push_back({.kind = ShapeKind::kPolygon, .points = std::move(corners), .paint = paint});
}

void Scene::add_rectangle(Point centre, double width, double height, Paint paint) {
  const Point low = centre - Point{width, height} * 0.5;
  const Point high = centre + Point{width, height} * 0.5;
  add_polygon({low, {high.x, low.y}, high, {low.x, high.y}}, paint);
}

void Scene::add_line(Point from, Point to, double width, Paint paint) {
  shapes.push_back(
      {.kind = ShapeKind::kLine, .points = {from, to}, .width = width, .paint = paint});
}

void Scene::add_disc(Point centre, double radius, Paint paint) {
  add_ring(centre, radius, 0, paint);
}

void Scene::add_ring(Point centre, double outer_radius, double width, Paint paint) {
  shapes.push_back({ShapeKind::kDisc, {centre}, width, outer_radius, paint});
}

void Scene::add_grating(Point centre, double radius, double ring_width, const Grating& grating,
                        Paint paint) {
  const Point cycle = polar(grating.period, grating.tilt);
  const Point crest = centre - cycle * (grating.phase / 360);
  shapes.push_back({ShapeKind::kGrating,
                    {centre, crest, crest + cycle},
                    ring_width,
                    radius,
                    paint,
                    grating.trough_colour});
}

void Scene::add_raster(Point centre, double width, Raster raster) {
  const double height = width * static_cast<double>(raster.pixels.extent(0)) /
                        static_cast<double>(raster.pixels.extent(1));
  add_rectangle(centre, width, -height, {.role = Role::kBackground});
  shapes.back().kind = ShapeKind::kRaster;
  shapes.back().raster = std::move(raster);
}

std::vector<Point> list_corners(const SceneShape& shape) {
  if (shape.kind != ShapeKind::kLine) {
    return shape.points;
  }
  const Point from = shape.points[0];
  const Point to = shape.points[1];
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const Point across =
      Point{from.y - to.y, to.x - from.x} * (length > 0 ? shape.width / 2 / length : 0);
  return {from - across, to - across, to + across, from + across};
}

Bounds compute_bounds(const SceneShape& shape) {
  if (shape.kind == ShapeKind::kDisc || shape.kind == ShapeKind::kGrating) {
    const Point reach = {shape.radius, shape.radius};
    return {shape.points[0] - reach, shape.points[0] + reach};
  }
  const std::vector<Point> corners = list_corners(shape);
  const auto [left, right] = std::ranges::minmax(corners, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(corners, {}, &Point::y);
  return {{left.x, bottom.y}, {right.x, top.y}};
}

SceneShape rotate_shape(SceneShape shape, double degrees, Point pivot) {
  const Point turn = polar(1, degrees);
  for (Point& point : shape.points) {
    const Point arm = point - pivot;
    point = pivot + Point{arm.x * turn.x - arm.y * turn.y, arm.x * turn.y + arm.y * turn.x};
  }
  return shape;
}

SceneShape shifted(SceneShape shape, Point offset) {
  for (Point& point : shape.points) {
    point = point + offset;
  }
  return shape;
}

Scene shifted(Scene scene, Point offset) {
  for (SceneShape& shape : scene.shapes) {
    shape = shifted(std::move(shape), offset);
  }
  return scene;
}

Scene remove_role(Scene scene, Role role) {
  std::erase_if(scene.shapes, [role](const SceneShape& shape) {
    return !shape.raster && shape.paint.role == role;
  });
  for (SceneShape& shape : scene.shapes) {
    if (shape.raster) {
      shape.raster = erase_role(*shape.raster, role, scene.background);
    }
  }
  return scene;
}

void validate_scene(const Scene& scene) {
  require_in_range("A scene's size", scene.size, 1, kMaxCanvas);
  validate_colour(scene.background);
  std::size_t point_count = 0;
  for (const SceneShape& shape : scene.shapes) {
    validate_shape(shape);
    point_count += shape.points.size();
  }
  require_in_range("A scene's number of rasters and gratings",
                   std::ranges::count_if(scene.shapes, is_textured), 0, kMaxTextures);
  if (point_count > kMaxScenePoints) {
    throw InputError("A scene has {} points, and the limit is {}. Use a raster instead.",
                     point_count, kMaxScenePoints);
  }
}

}  // namespace trompe
