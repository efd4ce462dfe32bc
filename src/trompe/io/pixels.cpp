#include "trompe/io/pixels.hpp"

#include <array>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <vector>

#include "trompe/core/error.hpp"

namespace trompe {
namespace {

// Within these, a weight fits 16 bits and a weighted column of bytes fits 32.
constexpr std::size_t kMaxResizedExtent = 65535;
constexpr std::size_t kMaxSourceExtent = std::size_t{1} << 24;

template <typename Sample>
bool are_rows_equal(const Array<Sample>& image, std::size_t first, std::size_t second) {
  return std::memcmp(image.row(first).data(), image.row(second).data(),
                     image.row(first).size_bytes()) == 0;
}

/// How the new pixels along one axis cover the old ones, which are centred in `padded` pixels.
struct AxisCover {
  struct Cell {
    std::size_t first_source = 0;
    std::size_t first_weight = 0;
    std::size_t count = 0;
    /// The sum of its weights: `total_weight`, less what lies over padding.
    double covered = 0;
  };

  AxisCover(std::size_t source, std::size_t padded, std::size_t resized) : cells(resized) {
    // In these units both an old and a new pixel have an integer length.
    const std::size_t old_length = resized / std::gcd(padded, resized);
    const std::size_t new_length = padded / std::gcd(padded, resized);
    const std::size_t margin = (padded - source) / 2;
    total_weight = static_cast<double>(new_length);
    for (std::size_t index = 0; index < resized; ++index) {
      const std::size_t start = std::max(index * new_length, margin * old_length);
      const std::size_t end = std::min((index + 1) * new_length, (margin + source) * old_length);
      if (start >= end) {
        continue;
      }
      for (std::size_t old = start / old_length; old * old_length < end; ++old) {
        weights.push_back(std::min(end, (old + 1) * old_length) -
                          std::max(start, old * old_length));
        ++cells[index].count;
      }
      cells[index].first_source = start / old_length - margin;
      cells[index].first_weight = weights.size() - cells[index].count;
      cells[index].covered = static_cast<double>(end - start);
    }
  }

  std::vector<Cell> cells;
  std::vector<std::uint16_t> weights;
  double total_weight = 0;
};

template <typename Sample>
class AreaResizer {
 public:
  using Colour = std::array<double, 3>;

  AreaResizer(const Array<Sample>& source, AxisCover down, AxisCover across, Colour padding)
      : source_(source),
        down_(std::move(down)),
        across_(std::move(across)),
        padding_(padding),
        sums_(source.extent(1) * 3) {}

  Image resize() {
    Image image({down_.cells.size(), across_.cells.size(), 3});
    bool was_uniform = false;
    for (std::size_t y = 0; y < down_.cells.size(); ++y) {
      const AxisCover::Cell& band = down_.cells[y];
      const bool is_uniform = has_equal_rows(band);
      // Most rows of a figure repeat the one above.
      if (is_uniform && was_uniform &&
          are_rows_equal(source_, band.first_source, down_.cells[y - 1].first_source)) {
        std::ranges::copy(image.row(y - 1), image.row(y).begin());
      } else {
        sum_down(band);
        average_across(band, image.row(y).data());
      }
      was_uniform = is_uniform;
    }
    return image;
  }

 private:
  static constexpr bool kIsFloat = std::is_same_v<Sample, float>;
  using Sum = std::conditional_t<kIsFloat, double, std::uint32_t>;

  bool has_equal_rows(const AxisCover::Cell& band) const {
    for (std::size_t offset = 1; offset < band.count; ++offset) {
      if (!are_rows_equal(source_, band.first_source, band.first_source + offset)) {
        return false;
      }
    }
    return band.covered == down_.total_weight;
  }

  void sum_down(const AxisCover::Cell& band) {
    std::ranges::fill(sums_, 0);
    Sum* __restrict sums = sums_.data();
    const std::size_t length = sums_.size();
    for (std::size_t offset = 0; offset < band.count; ++offset) {
      const Sample* source = source_.row(band.first_source + offset).data();
      const std::uint16_t weight = down_.weights[band.first_weight + offset];
      for (std::size_t index = 0; index < length; ++index) {
        sums[index] += static_cast<Sum>(weight) * static_cast<Sum>(source[index]);
      }
    }
  }

  void average_across(const AxisCover::Cell& band, float* destination) const {
    const double area = down_.total_weight * across_.total_weight;
    const double scale = 1 / (kIsFloat ? area : area * 255);
    for (const AxisCover::Cell& cell : across_.cells) {
      const double padded_area = area - band.covered * cell.covered;
      Colour total = {padded_area * padding_[0], padded_area * padding_[1],
                      padded_area * padding_[2]};
      for (std::size_t offset = 0; offset < cell.count; ++offset) {
        const Sum* pixel = &sums_[(cell.first_source + offset) * 3];
        const double weight = across_.weights[cell.first_weight + offset];
        for (std::size_t channel = 0; channel < 3; ++channel) {
          total[channel] += weight * pixel[channel];
        }
      }
      for (const double channel_total : total) {
        *destination++ = static_cast<float>(channel_total * scale);
      }
    }
  }

  const Array<Sample>& source_;
  AxisCover down_;
  AxisCover across_;
  Colour padding_;
  std::vector<Sum> sums_;
};

/// The median of each channel over the outermost pixels.
template <typename Sample>
std::array<double, 3> compute_border_colour(const Array<Sample>& image) {
  const std::size_t height = image.extent(0);
  const std::size_t width = image.extent(1);
  std::array<double, 3> colour = {};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    std::vector<Sample> border;
    for (std::size_t y = 0; y < height; ++y) {
      const bool is_border_row = y == 0 || y + 1 == height || width == 1;
      for (std::size_t x = 0; x < width; x += is_border_row ? 1 : width - 1) {
        border.push_back(image(y, x, channel));
      }
    }
    const auto middle = border.begin() + border.size() / 2;
    std::nth_element(border.begin(), middle, border.end());
    colour[channel] = *middle;
  }
  return colour;
}

template <typename Sample>
Image resize_image(const Array<Sample>& image, std::size_t height, std::size_t width,
                   bool pads_to_square) {
  require_image_shape(image.shape());
  const std::size_t rows = image.extent(0);
  const std::size_t columns = image.extent(1);
  const std::size_t size = std::max(rows, columns);
  if (std::min({rows, columns, height, width}) == 0 || size > kMaxSourceExtent ||
      std::max(height, width) > kMaxResizedExtent) {
    throw InputError("Cannot resize {} × {} pixels to {} × {}. Give sizes from 1 to {}.", columns,
                     rows, width, height, kMaxResizedExtent);
  }
  const bool is_padded = pads_to_square && rows != columns;
  return AreaResizer<Sample>(image, AxisCover(rows, is_padded ? size : rows, height),
                             AxisCover(columns, is_padded ? size : columns, width),
                             is_padded ? compute_border_colour(image) : std::array<double, 3>())
      .resize();
}

}  // namespace

void require_image_shape(const Shape& shape) {
  if (shape.size() != 3 || shape[2] != 3) {
    throw InputError("An image has the shape {}. Give it as (y, x, 3).", describe_shape(shape));
  }
}

ByteImage to_bytes(const Image& image) {
  ByteImage bytes(image.shape());
  std::ranges::transform(image.values(), bytes.data(), [](float value) {
    // In this order a NaN becomes black.
    return static_cast<std::uint8_t>(std::min(255.0F, std::max(0.0F, value * 255 + 0.5F)));
  });
  return bytes;
}

Image to_floats(const ByteImage& bytes) {
  Image image(bytes.shape());
  std::ranges::transform(bytes.values(), image.data(),
                         [](std::uint8_t value) { return static_cast<float>(value) / 255; });
  return image;
}

Image resize_by_area(const ByteImage& image, std::size_t height, std::size_t width) {
  return resize_image(image, height, width, false);
}

Image resize_by_area(const Image& image, std::size_t height, std::size_t width) {
  return resize_image(image, height, width, false);
}

Image fit_to_input(const ByteImage& image, std::size_t input_size) {
  return resize_image(image, input_size, input_size, true);
}

Image fit_to_input(const Image& image, std::size_t input_size) {
  if (image.shape() == Shape{input_size, input_size, 3}) {
    return image;
  }
  return resize_image(image, input_size, input_size, true);
}

}  // namespace trompe
