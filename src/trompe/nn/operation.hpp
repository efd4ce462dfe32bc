#pragma once

#include <memory>
#include <span>
#include <vector>

#include "trompe/nn/activation.hpp"

namespace trompe {

class WindowProduct;

/// The size of one image's activation.
struct MapShape {
  std::size_t channels = 0;
  std::size_t height = 0;
  std::size_t width = 0;
  /// A transformer's class and register tokens, which precede the `height` × `width` patches. With
  /// any, an image's grid is one line of all its tokens.
  std::size_t prefix_tokens = 0;

  bool operator==(const MapShape&) const = default;

  std::size_t positions() const { return prefix_tokens + height * width; }

  /// After a window has slid over it. Throws if the window does not fit.
  MapShape under(const Window& window) const;
};

enum class GradientRule { kExact, kGuided };

/// One step of a network: its shape, its forward pass and its gradient. Threads share it.
class Operation {
 public:
  virtual ~Operation() = default;

  const MapShape& shape() const { return shape_; }

  /// What one image would take without shortcuts. Only convolutions count theirs.
  virtual std::size_t multiply_adds() const { return 0; }

  /// Whether it leaves few positions equal, as a position embedding or a wide window does.
  virtual bool makes_positions_distinct() const { return false; }

  /// Reads and arranges its weights now, which otherwise happens at the first use.
  virtual void load() const {}

  virtual Activation forward(std::span<const Activation> inputs) const = 0;

  /// Not null if `forward` only multiplies each row of its one input by these weights.
  virtual const WindowProduct* get_pointwise_product() const { return nullptr; }

  /// From the gradient of its output to that of each input. A gradient is (position, channel), with
  /// positions counted through the batch: equal activations do not have equal gradients.
  virtual std::vector<Tensor> backward(std::span<const Activation> inputs, const Tensor& gradient,
                                       GradientRule rule) const = 0;

 protected:
  explicit Operation(const MapShape& shape) : shape_(shape) {}

  /// A (position, channel) table of its output's shape, such as a gradient, as an activation.
  Activation as_activation(const Tensor& table) const;

 private:
  MapShape shape_;
};

/// The rows of `grid` without the prefix tokens, as (image, y, x).
Array<RowId> select_patch_rows(const Grid& grid, const MapShape& shape);

using OperationPointer = std::shared_ptr<const Operation>;

}  // namespace trompe
