#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "trompe/core/memory.hpp"

namespace trompe {

using Shape = std::vector<std::size_t>;

/// The product of the extents. Throws if it overflows.
std::size_t count_elements(const Shape& shape);

/// Such as "3 × 224 × 224".
std::string describe_shape(const Shape& shape);

/// A row-major array. As in NumPy, a copy shares its elements; `clone` does not.
template <typename Element>
class Array {
 public:
  Array() = default;

  /// The elements are uninitialised.
  explicit Array(Shape shape)
      : shape_(std::move(shape)),
        size_(count_elements(shape_)),
        elements_(std::static_pointer_cast<Element>(allocate_bytes(size_ * sizeof(Element)))) {}

  /// A view of memory that `elements` keeps alive.
  Array(Shape shape, std::shared_ptr<Element> elements)
      : shape_(std::move(shape)), size_(count_elements(shape_)), elements_(std::move(elements)) {}

  static Array filled(Shape shape, Element value) {
    Array array(std::move(shape));
    std::fill_n(array.data(), array.size(), value);
    return array;
  }

  /// `values` must hold as many elements as the shape.
  static Array copy_from(Shape shape, std::span<const Element> values) {
    Array array(std::move(shape));
    std::copy_n(values.data(), array.size(), array.data());
    return array;
  }

  Array clone() const { return empty() ? *this : copy_from(shape_, values()); }

  /// The same elements under a shape of the same size.
  Array reshaped(Shape shape) const { return Array(std::move(shape), elements_); }

  /// A view of one entry along the first axis.
  Array slice(std::size_t index) const {
    const std::shared_ptr<Element> start(elements_, elements_.get() + index * row_size());
    return Array(Shape(shape_.begin() + 1, shape_.end()), start);
  }

  const Shape& shape() const { return shape_; }
  std::size_t extent(std::size_t axis) const { return shape_[axis]; }
  std::size_t rank() const { return shape_.size(); }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  Element* data() { return elements_.get(); }
  const Element* data() const { return elements_.get(); }
  std::span<Element> values() { return {data(), size_}; }
  std::span<const Element> values() const { return {data(), size_}; }

  /// All the elements under one index of the first axis.
  std::span<Element> row(std::size_t index) { return {data() + index * row_size(), row_size()}; }
  std::span<const Element> row(std::size_t index) const {
    return {data() + index * row_size(), row_size()};
  }

  Element& operator[](std::size_t flat_index) { return data()[flat_index]; }
  const Element& operator[](std::size_t flat_index) const { return data()[flat_index]; }

  template <typename... Indices>
  Element& operator()(Indices... indices) {
    return data()[flatten(indices...)];
  }
  template <typename... Indices>
  const Element& operator()(Indices... indices) const {
    return data()[flatten(indices...)];
  }

 private:
  std::size_t row_size() const { return rank() == 2 ? shape_[1] : size_ / shape_[0]; }

  template <typename... Indices>
  std::size_t flatten(Indices... indices) const {
    std::size_t axis = 0;
    std::size_t flat_index = 0;
    ((flat_index = flat_index * shape_[axis++] + static_cast<std::size_t>(indices)), ...);
    return flat_index;
  }

  Shape shape_;
  std::size_t size_ = 0;
  std::shared_ptr<Element> elements_;
};

using Tensor = Array<float>;
using Matrix = Array<double>;

/// An image as (y, x, 3): red, green and blue from 0 to 1.
using Image = Tensor;

}  // namespace trompe
