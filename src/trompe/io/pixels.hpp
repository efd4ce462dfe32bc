#pragma once

#include <cstddef>
#include <cstdint>

#include "trompe/core/array.hpp"

namespace trompe {

/// An image as (y, x, 3), from 0 to 255.
using ByteImage = Array<std::uint8_t>;

/// Throws unless `shape` is (y, x, 3).
void require_image_shape(const Shape& shape);

/// Rounds to 8 bits, clamping to the range.
ByteImage to_bytes(const Image& image);
Image to_floats(const ByteImage& bytes);

/// Each new pixel is the mean over the area that it covers. The weights are integers, so a
/// flat region stays exactly flat. The two axes scale independently. Runs on the calling thread.
Image resize_by_area(const ByteImage& image, std::size_t height, std::size_t width);
Image resize_by_area(const Image& image, std::size_t height, std::size_t width);

/// Pads to a square with the border's colour and resizes by area: no crop and no stretch. An image
/// that has the size already is unchanged.
Image fit_to_input(const ByteImage& image, std::size_t input_size);
Image fit_to_input(const Image& image, std::size_t input_size);

}  // namespace trompe
