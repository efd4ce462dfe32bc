#include "trompe/core/observer.hpp"

#include "trompe/core/error.hpp"
#include "trompe/core/parallel.hpp"

namespace trompe {

std::size_t get_preferred_image_count() {
  return std::min<std::size_t>(16 * thread_count(), 128);
}

void require_input_size(const ObserverInfo& observer, std::span<const Image> images) {
  const Shape expected = {observer.input_size, observer.input_size, 3};
  for (const Image& image : images) {
    if (image.shape() != expected) {
      throw InputError("An image has the shape {}, but {} takes {}. Fit it to that size first.",
                       describe_shape(image.shape()), observer.name, describe_shape(expected));
    }
  }
}

void require_class(const ObserverInfo& observer, std::optional<std::size_t> class_index) {
  if (observer.class_count == 0) {
    throw InputError(
        "{} has no classes, so it has no logit to explain. Use a model with a classifier.",
        observer.name);
  }
  if (class_index && *class_index >= observer.class_count) {
    throw InputError("{} has no class {}. Give one from 0 to {}.", observer.name, *class_index,
                     observer.class_count - 1);
  }
}

}  // namespace trompe
