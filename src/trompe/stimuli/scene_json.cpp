#include <nlohmann/json.hpp>

#include "trompe/core/enum_names.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/io/base64.hpp"
#include "trompe/io/documents.hpp"
#include "trompe/stimuli/scene.hpp"
#include "trompe/stimuli/textures.hpp"

namespace trompe {
namespace {

constexpr int kSceneFormatVersion = 2;

Json point_to_json(Point point) {
  return {point.x, point.y};
}

Json colour_to_json(const Colour& colour) {
  return {colour.red, colour.green, colour.blue};
}

Colour colour_from_json(const Json& levels) {
  return {levels.at(0), levels.at(1), levels.at(2)};
}

Json raster_to_json(const Raster& raster) {
  return {{"shape", raster.roles.shape()},
          {"pixels", pack_as_text(std::as_bytes(raster.pixels.values()))},
          {"roles", pack_as_text(std::as_bytes(raster.roles.values()))}};
}

Raster raster_from_json(const Json& object) {
  const std::size_t height = object.at("shape").at(0);
  const std::size_t width = object.at("shape").at(1);
  require_raster_shape({height, width, 3});
  Raster raster{Image({height, width, 3}), Array<std::uint8_t>({height, width})};
  unpack_text(object.at("pixels").get<std::string>(),
              std::as_writable_bytes(raster.pixels.values()));
  unpack_text(object.at("roles").get<std::string>(), std::as_writable_bytes(raster.roles.values()));
  return raster;
}

SceneShape shape_from_json(const Json& object) {
  const std::string kind = object.at("kind");
  const std::string role = object.at("role");
  SceneShape shape{.kind = parse_enum<ShapeKind>("shape", kind),
                   .width = object.at("width"),
                   .radius = object.at("radius"),
                   .paint = {.colour = colour_from_json(object.at("colour")),
                             .role = parse_enum<Role>("role", role),
                             .may_overhang = object.at("may_overhang")}};
  for (const Json& point : object.at("points")) {
    shape.points.push_back({point.at(0), point.at(1)});
  }
  if (shape.kind == ShapeKind::kGrating) {
    shape.trough_colour = colour_from_json(object.at("trough_colour"));
  } else if (shape.kind == ShapeKind::kRaster) {
    shape.raster = raster_from_json(object.at("raster"));
  }
  return shape;
}

}  // namespace

Json scene_to_json(const Scene& scene) {
  Json shapes = Json::array();
  for (const SceneShape& shape : scene.shapes) {
    shapes.push_back({{"kind", to_string(shape.kind)},
                      {"points", transform_to_vector(shape.points, point_to_json)},
                      {"width", shape.width},
                      {"radius", shape.radius},
                      {"colour", colour_to_json(shape.paint.colour)},
                      {"role", to_string(shape.paint.role)},
                      {"may_overhang", shape.paint.may_overhang}});
    if (shape.kind == ShapeKind::kGrating) {
      shapes.back()["trough_colour"] = colour_to_json(shape.trough_colour);
    } else if (shape.raster) {
      shapes.back()["raster"] = raster_to_json(*shape.raster);
    }
  }
  return {{"format_version", has_textures(scene) ? kSceneFormatVersion : 1},
          {"size", scene.size},
          {"background", colour_to_json(scene.background)},
          {"shapes", std::move(shapes)}};
}

Scene scene_from_json(const Json& document) {
  require_format_version(document, kSceneFormatVersion, "The scene");
  try {
    Scene scene{document.at("size"), colour_from_json(document.at("background"))};
    for (const Json& shape : document.at("shapes")) {
      scene.shapes.push_back(shape_from_json(shape));
    }
    validate_scene(scene);
    return scene;
  } catch (const Json::exception& error) {
    throw InputError("The scene is malformed: {}", error.what());
  }
}

}  // namespace trompe
