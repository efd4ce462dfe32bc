#pragma once

#include <cstddef>
#include <span>

#include "trompe/core/array.hpp"
#include "trompe/kernels/rows.hpp"

namespace trompe {

/// Which row of a table each position of a batch holds. Rows are numbered as they first appear.
struct Grid {
  /// (image, y, x).
  Array<RowId> rows;
  std::size_t row_count = 0;

  std::size_t images() const { return rows.extent(0); }
  std::size_t height() const { return rows.extent(1); }
  std::size_t width() const { return rows.extent(2); }

  /// A row of its own for each position.
  static Grid all_distinct(std::size_t images, std::size_t height, std::size_t width);
};

/// A grid whose rows each stand for a distinct tuple of other things.
struct DistinctTuples {
  Grid grid;
  /// (row, member).
  Array<RowId> tuples;
};

/// A sliding window along one axis.
struct WindowAxis {
  std::size_t size = 1;
  std::size_t stride = 1;
  std::size_t padding = 0;

  std::size_t output_length(std::size_t input_length) const {
    return (input_length + 2 * padding - size) / stride + 1;
  }
};

struct Window {
  WindowAxis vertical;
  WindowAxis horizontal;

  static Window square(std::size_t size, std::size_t stride = 1, std::size_t padding = 0) {
    return {{size, stride, padding}, {size, stride, padding}};
  }

  std::size_t taps() const { return vertical.size * horizontal.size; }
  /// Whether each position is its own window.
  bool is_pointwise() const {
    return taps() * vertical.stride * horizontal.stride == 1 &&
           vertical.padding + horizontal.padding == 0;
  }
};

/// The rows `first`, `first + 1`, ...
Array<RowId> consecutive_rows(std::size_t first, std::size_t count);

/// Judged by how many pixels of a diagonal differ from the one above. It affects speed alone.
bool looks_like_photograph(const Image& image);

/// The distinct colours of a batch. Each tuple holds the bits of three floats. In a photograph, a
/// colour that recurs far away leads to no equal window, and so is not looked for.
DistinctTuples find_distinct_pixels(std::span<const Image> images);

/// The distinct windows of a grid. Each tuple holds a row, or padding, for each tap.
DistinctTuples find_distinct_windows(const Grid& input, const Window& window);

/// The distinct combinations of rows that grids of one shape hold at the same position.
DistinctTuples find_distinct_combinations(std::span<const Grid> grids);

/// The opposite of a window: for each input position and tap, the output position that read it
/// there, or padding. As (input position, tap), with positions counted through the batch.
Array<RowId> find_readers(const Grid& input, const Window& window);

}  // namespace trompe
