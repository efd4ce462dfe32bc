#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

#include "trompe/core/array.hpp"

namespace trompe {

/// The percept |0⟩, the percept |1⟩ and the ambiguous figure, each as (y, x) from 0 (paper) to 1
/// (ink).
using PerceptPatterns = std::array<Matrix, 3>;

inline constexpr std::array<std::string_view, 3> kPatternNames = {"|0⟩", "|1⟩", "ambiguous"};
inline constexpr std::size_t kDefaultPatternSize = 10;
inline constexpr std::size_t kMaxPatternSize = 256;

/// The paper's three cubes.
PerceptPatterns make_necker_patterns();

/// Reads three files. An image is padded to a square and resized to `image_size`, with dark
/// as ink. Any other file is a grid: lines of the digits 0 and 1, or a table of numbers.
PerceptPatterns read_patterns(std::span<const std::filesystem::path> paths,
                              std::size_t image_size = kDefaultPatternSize);

/// Throws unless a network could learn to tell the two percepts apart.
void require_learnable(const PerceptPatterns& patterns);

}  // namespace trompe
