#include <gtest/gtest.h>

#include "trompe/core/random.hpp"
#include "trompe/io/images.hpp"

namespace trompe {
namespace {

/// Rows and pixels often repeat their neighbours, as in a figure.
ByteImage make_random_image(Random& random, std::size_t max_size) {
  ByteImage bytes({1 + random.below(max_size), 1 + random.below(max_size), 3});
  const std::size_t run = 1 + random.below(300);
  const std::size_t height = 1 + random.below(max_size / 4);
  for (std::size_t y = 0; y < bytes.extent(0); ++y) {
    const bool repeats = y > 0 && random.below(height) > 0;
    const std::span<std::uint8_t> row = bytes.row(y);
    for (std::size_t index = 0; index < row.size(); ++index) {
      const bool continues = index >= 3 && random.below(run) > 0;
      row[index] =
          repeats ? bytes.row(y - 1)[index] : (continues ? row[index - 3] : random.below(256));
    }
  }
  return bytes;
}

TEST(Pixels, FlatStaysExactlyFlat) {
  for (int shade = 0; shade < 256; ++shade) {
    const ByteImage bytes = ByteImage::filled({23, 37, 3}, shade);
    const Image floats = to_floats(bytes);
    for (const Image& resized : {fit_to_input(bytes, 7), resize_by_area(floats, 5, 41)}) {
      EXPECT_EQ(std::ranges::count(resized.values(), floats[0]), resized.size()) << shade;
    }
  }
}

TEST(Pixels, ResizingIsTheMeanOverAFinerGrid) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const ByteImage bytes = make_random_image(random, 12);
    const std::size_t height = 1 + random.below(9);
    const std::size_t width = 1 + random.below(9);
    Matrix sums = Matrix::filled({height, width, 3}, 0);
    for (std::size_t y = 0; y < height * bytes.extent(0); ++y) {
      for (std::size_t x = 0; x < width * bytes.extent(1); ++x) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
          sums(y / bytes.extent(0), x / bytes.extent(1), channel) +=
              bytes(y / height, x / width, channel);
        }
      }
    }
    const Image resized = resize_by_area(bytes, height, width);
    for (std::size_t index = 0; index < sums.size(); ++index) {
      ASSERT_NEAR(resized[index], sums[index] * 3 / 255 / static_cast<double>(bytes.size()), 1e-7);
    }
  }
}

TEST(Pixels, PngReadsBackExactlyFromBytesOrFloats) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const ByteImage bytes = make_random_image(random, seed < 30 ? 9 : 200);
    const Image image = to_floats(bytes);
    EXPECT_TRUE(std::ranges::equal(decode_image(encode_png(image), "a").values(), image.values()));
    EXPECT_EQ(encode_png(bytes), encode_png(image));
    EXPECT_TRUE(std::ranges::equal(resize_by_area(bytes, bytes.extent(0), bytes.extent(1)).values(),
                                   image.values()));
  }
}

TEST(Pixels, JpegReadsBackNearly) {
  EXPECT_NEAR(decode_image(encode_jpeg(Image::filled({9, 17, 3}, 0.4F)), "a")(8, 16, 1), 0.4, 0.01);
}

}  // namespace
}  // namespace trompe
