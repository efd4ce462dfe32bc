#include "trompe/bistable/patterns.hpp"

#include <algorithm>

#include "trompe/core/error.hpp"
#include "trompe/core/validation.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/images.hpp"
#include "trompe/io/tables.hpp"
#include "trompe/io/text.hpp"

namespace trompe {
namespace {

// Maksymov, "Quantum-Inspired Neural Network Model of Optical Illusions". Each line has one row of
// all three patterns.
constexpr std::array<std::array<std::string_view, 3>, kDefaultPatternSize> kCubeRows = {{
    {"0001111110", "0001111110", "0001111110"},
    {"0011000110", "0011111110", "0011000110"},
    {"0101001010", "0101111110", "0101001010"},
    {"1111110010", "1111111110", "1111110010"},
    {"1111110010", "1001111110", "1001010010"},
    {"1111111110", "1001111110", "1001111110"},
    {"1111110100", "1010010100", "1010010100"},
    {"1111111000", "1100011000", "1100011000"},
    {"1111110000", "1111110000", "1111110000"},
    {"0000000000", "0000000000", "0000000000"},
}};

Matrix read_image_pattern(const std::filesystem::path& path, std::size_t size) {
  const Image image = read_fitted_image(path, size);
  Matrix pattern({size, size});
  for (std::size_t pixel = 0; pixel < pattern.size(); ++pixel) {
    const float* colour = &image[3 * pixel];
    pattern[pixel] = 1 - (double{colour[0]} + colour[1] + colour[2]) / 3;
  }
  return pattern;
}

// Turns lines such as 0110 into a table's lines, and leaves any other text as it is.
std::string separate_digits(const std::string& text) {
  if (text.find_first_not_of("01 \t\r\n") != std::string::npos) {
    return text;
  }
  std::string table;
  for (const char character : text) {
    if (character == '0' || character == '1') {
      table += !table.empty() && is_ascii_digit(table.back()) ? "\t" : "";
      table += character;
    } else if (character == '\r' || character == '\n') {
      table += character;
    }
  }
  return table;
}

Matrix read_grid_pattern(const std::filesystem::path& path) {
  constexpr std::size_t kMaxGridBytes = std::size_t{4} << 20;
  const std::string text = decode_text(read_file(path, kMaxGridBytes), path.string());
  const ParsedTable grid = parse_table(separate_digits(text), path.string(), {.has_header = false});
  Matrix pattern({grid.rows.size(), grid.columns.size()});
  for (std::size_t row = 0; row < pattern.extent(0); ++row) {
    for (std::size_t column = 0; column < pattern.extent(1); ++column) {
      const std::optional<double> ink = grid.number(row, column);
      if (!ink) {
        throw InputError("{} has no value. Make every row of the grid equally long.",
                         grid.location(row, column));
      }
      if (!(*ink >= 0 && *ink <= 1)) {
        throw InputError("{} holds {}. Give only a grid of values from 0 (paper) to 1 (ink).",
                         grid.location(row, column), *ink);
      }
      pattern(row, column) = *ink;
    }
  }
  return pattern;
}

}  // namespace

PerceptPatterns make_necker_patterns() {
  PerceptPatterns patterns;
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    patterns[index] = Matrix({kDefaultPatternSize, kDefaultPatternSize});
    for (std::size_t y = 0; y < kDefaultPatternSize; ++y) {
      for (std::size_t x = 0; x < kDefaultPatternSize; ++x) {
        patterns[index](y, x) = kCubeRows[y][index][x] - '0';
      }
    }
  }
  return patterns;
}

PerceptPatterns read_patterns(std::span<const std::filesystem::path> paths,
                              std::size_t image_size) {
  PerceptPatterns patterns;
  if (paths.size() != patterns.size()) {
    throw InputError("{} patterns were given. Give three: |0⟩, |1⟩ and the ambiguous figure.",
                     paths.size());
  }
  require_in_range("pattern-size", image_size, 2, kMaxPatternSize);
  std::ranges::transform(paths, patterns.begin(), [&](const std::filesystem::path& path) {
    return has_image_extension(path) ? read_image_pattern(path, image_size)
                                     : read_grid_pattern(path);
  });
  return patterns;
}

void require_learnable(const PerceptPatterns& patterns) {
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    const Matrix& pattern = patterns[index];
    const std::string_view name = kPatternNames[index];
    if (pattern.rank() != 2 || pattern.size() > kMaxPatternSize * kMaxPatternSize) {
      throw InputError("The {} pattern is {}. Give a grid of at most {} × {} values.", name,
                       describe_shape(pattern.shape()), kMaxPatternSize, kMaxPatternSize);
    }
    if (pattern.shape() != patterns[0].shape()) {
      throw InputError("The {} pattern is {}, but the first is {}. Give three of one size.", name,
                       describe_shape(pattern.shape()), describe_shape(patterns[0].shape()));
    }
    if (!std::ranges::all_of(pattern.values(), [](double ink) { return ink >= 0 && ink <= 1; })) {
      throw InputError("The {} pattern has a value outside 0 to 1. Scale it to that range.", name);
    }
    if (std::ranges::all_of(pattern.values(), [](double ink) { return ink == 0; })) {
      throw InputError(
          "The {} pattern is blank, and a network without biases has no response to that. Give one "
          "with some ink.",
          name);
    }
  }
  if (std::ranges::equal(patterns[0].values(), patterns[1].values())) {
    throw InputError("The patterns for |0⟩ and |1⟩ are the same. Give two that differ.");
  }
}

}  // namespace trompe
