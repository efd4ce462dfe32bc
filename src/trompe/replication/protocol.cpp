#include "trompe/replication/protocol.hpp"

#include <algorithm>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/core/names.hpp"
#include "trompe/replication/sets/figure_set.hpp"

namespace trompe {
namespace {

constexpr std::array kStandInFactors = {0.5, 2.0};

void set_default(Figure& figure, const std::string& name, const ParameterValue& value) {
  const auto found = std::ranges::find(figure.parameters, name, &Parameter::name);
  figure.parameters.at(found - figure.parameters.begin()).default_value = value;
}

/// Resizing a wide image to a square also makes its horizontal lines thicker, so each line becomes
/// its outline.
Scene stretch_vertically(Scene scene, double factor) {
  for (SceneShape& shape : scene.shapes) {
    if (shape.kind == ShapeKind::kDisc) {
      throw InputError("authors_aspect_ratio must be 1 for a figure with discs, got {}.", factor);
    }
    shape = {.points = list_corners(shape), .paint = shape.paint};
    for (Point& point : shape.points) {
      point.y *= factor;
    }
  }
  return scene;
}

}  // namespace

Figure to_authors_figure(Figure figure) {
  for (const Factor& condition : figure.analysis.authors_conditions) {
    const auto factor = std::ranges::find(figure.factors, condition.name, &Factor::name);
    if (factor == figure.factors.end()) {
      set_default(figure, condition.name, condition.levels.at(0));
    } else {
      *factor = condition;
    }
  }
  if (const double ratio = figure.analysis.authors_aspect_ratio; ratio != 1) {
    figure.draw = [ratio, draw = figure.draw](const ParameterValues& values) {
      return stretch_vertically(draw(values), ratio);
    };
  }
  return figure;
}

std::vector<ModelChoice> to_authors_models(std::vector<ModelChoice> models) {
  for (ModelChoice& model : models) {
    if (const auto* observer = std::get_if<ObserverPointer>(&model)) {
      throw InputError(
          "The protocol 'authors' sets each model's preprocessing, but '{}' is already open. Give "
          "the model by name.",
          (*observer)->info().name);
    }
    std::get<ModelSpec>(model).follows_authors = true;
  }
  return models;
}

std::vector<StudySet> make_variant_sets(const StudySet& base, const Figure& figure,
                                        const std::vector<Factor>& changes,
                                        const Responses& responses) {
  std::vector<StudySet> sets;
  const auto add = [&](const Figure& varied, const Assumption& assumption) {
    StudySet& set = sets.emplace_back(make_figure_set(varied, changes, responses, assumption));
    set.name = std::format("{} ({} {})", set.name, assumption.name, assumption.value);
  };
  for (const auto& [name, value] : figure.analysis.unstated_values) {
    const auto is_changed = [&](const Factor& factor) {
      return canonicalize_name(factor.name) == canonicalize_name(name);
    };
    if (std::ranges::none_of(changes, is_changed)) {
      Figure varied = figure;
      set_default(varied, name, value);
      add(varied, {name, format_parameter_value(value)});
    }
  }
  if (base.count_stand_ins() > 0 && !figure.analysis.claims.empty()) {
    for (const double factor : kStandInFactors) {
      Figure varied = figure;
      varied.stand_in->setting = [&, factor](const ParameterValues& values) {
        return factor * figure.stand_in->setting(values);
      };
      add(varied, {"stand-in", std::format("× {}", factor)});
    }
  }
  return sets;
}

}  // namespace trompe
