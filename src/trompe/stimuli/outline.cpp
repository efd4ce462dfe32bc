#include "trompe/stimuli/outline.hpp"

#include <cmath>
#include <numbers>
#include <span>

namespace trompe {
namespace {

/// Borders closer than this many pixels are one border.
constexpr double kCoincidence = 1e-8;

struct SweptEdge {
  OutlineEdge edge;
  std::size_t shape = 0;
  /// Its x in the first and last steps of the current band.
  double upper_x = 0;
  double lower_x = 0;
  /// The change of colour across it since `edge.top`.
  ColourSteps change{};
};

/// A polygon with the circle's area, nowhere more than 0.01 canvas pixels from it.
std::vector<Point> make_circle_corners(Point centre, double radius) {
  const auto count = 4 * static_cast<std::size_t>(std::ceil(4.6 * std::sqrt(radius)) + 1);
  const double step = 2 * std::numbers::pi / static_cast<double>(count);
  const Point turn = {std::cos(step), std::sin(step)};
  Point arm = {radius * std::sqrt(step / turn.y), 0};
  std::vector<Point> corners(count);
  for (Point& corner : corners) {
    corner = centre + arm;
    arm = {arm.x * turn.x - arm.y * turn.y, arm.x * turn.y + arm.y * turn.x};
  }
  return corners;
}

std::vector<SweptEdge> list_edges(const Scene& scene, std::size_t size) {
  const auto pixels = static_cast<double>(size);
  const auto to_image = [&](Point point) {
    return Point{(point.x / scene.size + 0.5) * pixels,
                 (0.5 - point.y / scene.size) * pixels * kStepsPerPixel};
  };
  const auto to_step = [&](double y) {
    return round_positive(std::clamp(y, 0.0, pixels * kStepsPerPixel));
  };
  std::vector<SweptEdge> edges;
  const auto add_border = [&](const std::vector<Point>& corners, std::size_t shape) {
    Point from = to_image(corners.back());
    for (const Point corner : corners) {
      const Point to = to_image(corner);
      const auto [upper, lower] = from.y < to.y ? std::pair(from, to) : std::pair(to, from);
      if (to_step(upper.y) < to_step(lower.y)) {
        edges.push_back({{.top = to_step(upper.y),
                          .bottom = to_step(lower.y),
                          .start = upper,
                          .slope = (lower.x - upper.x) / (lower.y - upper.y),
                          .min_x = std::min(from.x, to.x),
                          .max_x = std::max(from.x, to.x)},
                         shape});
      }
      from = to;
    }
  };
  for (std::size_t index = 0; index < scene.shapes.size(); ++index) {
    const SceneShape& shape = scene.shapes[index];
    if (shape.kind != ShapeKind::kDisc) {
      add_border(list_corners(shape), index);
    } else if (shape.radius > 0) {
      add_border(make_circle_corners(shape.points[0], shape.radius), index);
      if (shape.width > 0 && shape.width < shape.radius) {
        add_border(make_circle_corners(shape.points[0], shape.radius - shape.width), index);
      }
    }
  }
  std::ranges::sort(edges, {}, [](const SweptEdge& swept) { return swept.edge.top; });
  return edges;
}

/// Goes down the image in bands within which no edge starts, ends or crosses another. Within a
/// band the edges keep their order, so one walk from left to right tells which of them are seen.
class OutlineSweep {
 public:
  explicit OutlineSweep(const Scene& scene) : background_(to_colour_steps(scene.background)) {
    for (const SceneShape& shape : scene.shapes) {
      colours_.push_back(to_colour_steps(shape.paint.colour));
    }
  }

  std::vector<ColourEdge> run(std::span<SweptEdge> waiting, std::int64_t height) {
    for (std::int64_t top = 0; top < height;) {
      for (; !waiting.empty() && waiting.front().edge.top == top; waiting = waiting.subspan(1)) {
        active_.push_back(&waiting.front());
      }
      const std::int64_t bottom = order_band(top, waiting.empty() ? height : waiting[0].edge.top);
      find_changes(top);
      std::erase_if(active_, [&](SweptEdge* swept) {
        const bool has_ended = swept->edge.bottom == bottom;
        if (has_ended) {
          set_change(*swept, {}, bottom);
        }
        return has_ended;
      });
      top = bottom;
    }
    std::ranges::sort(visible_edges_, {},
                      [](const ColourEdge& visible) { return visible.edge.top; });
    return std::move(visible_edges_);
  }

 private:
  /// Puts the active edges in order from the left, and returns where the band must end.
  std::int64_t order_band(std::int64_t top, std::int64_t limit) {
    for (const SweptEdge* swept : active_) {
      limit = std::min(limit, swept->edge.bottom);
    }
    const double upper_y = static_cast<double>(top) + 0.5;
    const double lower_y = static_cast<double>(limit) - 0.5;
    // An insertion sort, since the order hardly changes from band to band.
    for (std::size_t index = 0; index < active_.size(); ++index) {
      active_[index]->upper_x = active_[index]->edge.x_at(upper_y);
      active_[index]->lower_x = active_[index]->edge.x_at(lower_y);
      for (std::size_t at = index; at > 0 && active_[at]->upper_x < active_[at - 1]->upper_x;
           --at) {
        std::swap(active_[at], active_[at - 1]);
      }
    }
    std::int64_t bottom = limit;
    for (std::size_t index = 1; index < active_.size(); ++index) {
      const double gap = active_[index]->upper_x - active_[index - 1]->upper_x;
      const double overlap = active_[index - 1]->lower_x - active_[index]->lower_x;
      if (overlap > kCoincidence) {
        const double crossing = upper_y + (lower_y - upper_y) * gap / (gap + overlap);
        bottom = std::min(bottom, round_positive(crossing));
      }
    }
    return bottom;
  }

  void find_changes(std::int64_t top) {
    ColourSteps left = background_;
    for (std::size_t index = 0; index < active_.size(); ++index) {
      SweptEdge& swept = *active_[index];
      const auto position = std::ranges::lower_bound(inside_, swept.shape);
      if (position != inside_.end() && *position == swept.shape) {
        inside_.erase(position);
      } else {
        inside_.insert(position, swept.shape);
      }
      // Shapes that abut share one border, or rounding would leave a seam between them.
      const bool is_shared = index + 1 < active_.size() &&
                             active_[index + 1]->upper_x - swept.upper_x < kCoincidence &&
                             std::abs(active_[index + 1]->lower_x - swept.lower_x) < kCoincidence;
      const ColourSteps right = is_shared         ? left
                                : inside_.empty() ? background_
                                                  : colours_[inside_.back()];
      set_change(swept, {right[0] - left[0], right[1] - left[1], right[2] - left[2]}, top);
      left = right;
    }
  }

  void set_change(SweptEdge& swept, const ColourSteps& change, std::int64_t y) {
    if (change == swept.change) {
      return;
    }
    if (swept.change != ColourSteps{}) {
      visible_edges_.push_back({swept.edge, swept.change});
      visible_edges_.back().edge.bottom = y;
    }
    swept.change = change;
    swept.edge.top = y;
  }

  ColourSteps background_;
  std::vector<ColourSteps> colours_;
  std::vector<SweptEdge*> active_;
  /// The shapes that the walk is within, from the lowest to the topmost.
  std::vector<std::size_t> inside_;
  std::vector<ColourEdge> visible_edges_;
};

}  // namespace

ColourSteps to_colour_steps(const Colour& colour) {
  const auto steps = [](double level) {
    return static_cast<std::int32_t>(std::lround(level * kStepsPerLevel));
  };
  return {steps(colour.red), steps(colour.green), steps(colour.blue)};
}

std::vector<ColourEdge> trace_outline(const Scene& scene, std::size_t size) {
  std::vector<SweptEdge> edges = list_edges(scene, size);
  return OutlineSweep(scene).run(edges, static_cast<std::int64_t>(size) * kStepsPerPixel);
}

}  // namespace trompe
