#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "trompe/core/enum_names.hpp"
#include "trompe/io/output.hpp"
#include "trompe/stimuli/sets.hpp"

namespace trompe {

enum class ImageFormat { kPng, kSvg, kPdf };
constexpr auto get_enum_names(ImageFormat) {
  return std::array{"png", "svg", "pdf"};
}

/// `kTargets` is the figure without its inducers.
enum class FigureVariant { kFigure, kTargets, kScrambled, kTargetMask, kInducerMask };
constexpr auto get_enum_names(FigureVariant) {
  return std::array{"figure", "targets", "scrambled", "target-mask", "inducer-mask"};
}

/// A label made safe for a file's name. The number in front keeps a set's order, and its names
/// apart.
std::string get_stimulus_file_stem(std::size_t index, std::string label);

/// A file's bytes. `image_size` is the size of a PNG, or 0 for the canvas's own.
std::string encode_scene(const Scene& scene, ImageFormat format, std::size_t image_size = 0);

/// Writes the format that the extension of `path` names.
void write_scene(const Scene& scene, const std::filesystem::path& path, std::size_t image_size,
                 Overwrite overwrite);

Scene draw_variant(const Figure& figure, const ParameterValues& values, FigureVariant variant,
                   std::uint64_t seed);

}  // namespace trompe
