#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "trompe/core/array.hpp"
#include "trompe/core/json.hpp"
#include "trompe/core/record.hpp"

namespace trompe {

/// In canvas pixels, from the centre of the canvas, with y pointing up.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  TROMPE_FIELDS(x, y)
};

/// Angles are in degrees, anticlockwise from the x axis.
double to_radians(double degrees);
Point polar(double length, double degrees);

/// sRGB levels from 0 to 255.
struct Colour {
  double red = 0;
  double green = 0;
  double blue = 0;

  bool operator==(const Colour&) const = default;
  TROMPE_FIELDS(red, green, blue)
};

constexpr Colour grey_level(double level) {
  return {level, level, level};
}
inline constexpr Colour kBlack = grey_level(0);
inline constexpr Colour kWhite = grey_level(255);
inline constexpr Colour kRed = {255, 0, 0};

/// The target is what is judged; inducers cause the illusion.
enum class Role { kTarget, kInducer, kBackground };
constexpr auto get_enum_names(Role) {
  return std::array{"target", "inducer", "background"};
}

enum class ShapeKind {
  /// Filled by the even-odd rule.
  kPolygon,
  /// Between two points, `width` wide, with flat ends.
  kLine,
  /// About one point, out to `radius`. With a `width` it is a ring that thick.
  kDisc,
  /// An opaque image. Its points are the corners, clockwise from its top left.
  kRaster,
  /// A disc or ring about the first point, filled with a sinusoid. The other two points lie on
  /// adjacent crests, one period apart, so that transforming the points transforms the grating.
  kGrating
};
constexpr auto get_enum_names(ShapeKind) {
  return std::array{"polygon", "line", "disc", "raster", "grating"};
}

/// An image whose pixels have roles. Copies share the arrays, which are never modified.
struct Raster {
  Image pixels;
  /// (y, x): each pixel's `Role`.
  Array<std::uint8_t> roles;

  bool operator==(const Raster& other) const;
  TROMPE_FIELDS(pixels, roles)
};

/// A sinusoid in sRGB levels, between a paint's colour at its crests and `trough_colour`.
struct Grating {
  double period = 0;
  /// Of the stripes, in degrees anticlockwise from vertical.
  double tilt = 0;
  /// In degrees. At 0 a crest passes through the centre.
  double phase = 0;
  Colour trough_colour;
};

struct Paint {
  Colour colour;
  Role role = Role::kTarget;
  /// Whether the shape is meant to run off the canvas, as a full-width line is.
  bool may_overhang = false;

  bool operator==(const Paint&) const = default;
  TROMPE_FIELDS(colour, role, may_overhang)
};

struct SceneShape {
  ShapeKind kind = ShapeKind::kPolygon;
  std::vector<Point> points;
  double width = 0;
  double radius = 0;
  Paint paint;
  /// For `kGrating`.
  Colour trough_colour;
  /// For `kRaster`, whose paint has the role `kBackground`.
  std::optional<Raster> raster;

  bool operator==(const SceneShape&) const = default;
  TROMPE_FIELDS(kind, points, width, radius, paint, trough_colour, raster)
};

/// Opaque shapes on a square canvas, later ones on top.
struct Scene {
  double size = 0;
  Colour background = kWhite;
  std::vector<SceneShape> shapes;

  void add_polygon(std::vector<Point> corners, Paint paint);
  void add_rectangle(Point centre, double width, double height, Paint paint);
  void add_line(Point from, Point to, double width, Paint paint);
  void add_disc(Point centre, double radius, Paint paint);
  void add_ring(Point centre, double outer_radius, double width, Paint paint);
  /// A disc if `ring_width` is 0.
  void add_grating(Point centre, double radius, double ring_width, const Grating& grating,
                   Paint paint);
  /// The height follows from `width` and the raster's shape.
  void add_raster(Point centre, double width, Raster raster);

  bool operator==(const Scene&) const = default;
  TROMPE_FIELDS(size, background, shapes)
};

struct Bounds {
  Point min;
  Point max;

  Point centre() const { return (min + max) * 0.5; }
};

Bounds compute_bounds(const SceneShape& shape);

/// A polygon's corners, or a line's four.
std::vector<Point> list_corners(const SceneShape& shape);

SceneShape rotate_shape(SceneShape shape, double degrees, Point pivot);
SceneShape shifted(SceneShape shape, Point offset);
Scene shifted(Scene scene, Point offset);
Scene remove_role(Scene scene, Role role);

/// Throws if a number is not finite or out of range, or a shape lacks its points.
void validate_scene(const Scene& scene);

/// {"format_version", "size", "background": [r, g, b], "shapes": [{"kind": "polygon" | "line" |
/// "disc", "points": [[x, y], ...], "width", "radius", "colour": [r, g, b], "role": "target" |
/// "inducer" | "background", "may_overhang"}]}. Version 2 adds the kinds "grating", with
/// "trough_colour", and "raster", with "raster": {"shape", "pixels", "roles"}. A Scene without
/// these is written as version 1.
Json scene_to_json(const Scene& scene);
Scene scene_from_json(const Json& document);

}  // namespace trompe
