#include "trompe/nn/grid.hpp"

#include <cstring>
#include <numeric>
#include <vector>

#include "trompe/nn/tuple_set.hpp"

namespace trompe {
namespace {

std::vector<char> find_repeated_rows(const Grid& grid) {
  std::vector<char> is_repeated(grid.row_count);
  RowId newest = kPaddingRow;
  for (const RowId row : grid.rows.values()) {
    // Rows are numbered as they first appear.
    is_repeated[row] = static_cast<char>(row <= newest);
    newest = std::max(newest, row);
  }
  return is_repeated;
}

Array<RowId> pad_grid(const Grid& grid, const Window& window) {
  const std::size_t top = window.vertical.padding;
  const std::size_t left = window.horizontal.padding;
  if (top == 0 && left == 0) {
    return grid.rows;
  }
  const Shape shape = {grid.images(), grid.height() + 2 * top, grid.width() + 2 * left};
  auto padded = Array<RowId>::filled(shape, kPaddingRow);
  for (std::size_t image = 0; image < grid.images(); ++image) {
    for (std::size_t y = 0; y < grid.height(); ++y) {
      std::copy_n(&grid.rows(image, y, 0), grid.width(), &padded(image, y + top, left));
    }
  }
  return padded;
}

// For one line of windows, counts the columns up to each that differ from the column `shift`
// positions earlier in the grid. A window whose columns add nothing to the count is a repeat.
void count_changed_columns(const RowId* line, std::size_t width, std::size_t height,
                           std::size_t shift, std::vector<RowId>& counts) {
  std::fill(counts.begin(), counts.end(), 0);
  for (std::size_t y = 0; y < height; ++y, line += width) {
    const RowId* earlier = line - shift;
    for (std::size_t x = 0; x < width; ++x) {
      counts[x + 1] |= static_cast<RowId>(line[x] != earlier[x]);
    }
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
}

// For each coordinate and tap along one axis, the output coordinate that read it, or -1.
std::vector<std::ptrdiff_t> readers_along(const WindowAxis& axis, std::size_t length) {
  std::vector<std::ptrdiff_t> readers((length + 2 * axis.padding) * axis.size, -1);
  for (std::size_t output = 0; output < axis.output_length(length); ++output) {
    for (std::size_t tap = 0; tap < axis.size; ++tap) {
      readers[(output * axis.stride + tap) * axis.size + tap] = output;
    }
  }
  readers.erase(readers.begin(), readers.begin() + axis.padding * axis.size);
  return readers;
}

}  // namespace

Grid Grid::all_distinct(std::size_t images, std::size_t height, std::size_t width) {
  const std::size_t count = images * height * width;
  return {consecutive_rows(0, count).reshaped({images, height, width}), count};
}

Array<RowId> consecutive_rows(std::size_t first, std::size_t count) {
  Array<RowId> rows({count});
  std::iota(rows.data(), rows.data() + count, static_cast<RowId>(first));
  return rows;
}

bool looks_like_photograph(const Image& image) {
  std::size_t changes = 0;
  for (std::size_t step = 1; step < image.extent(0); ++step) {
    changes += image(step, step, 1) != image(step - 1, step, 1) ? 1 : 0;
  }
  return 2 * changes > image.extent(0);
}

DistinctTuples find_distinct_pixels(std::span<const Image> images) {
  Array<RowId> rows({images.size(), images[0].extent(0), images[0].extent(1)});
  TupleSet set(3, rows.size());
  RowId* row = rows.data();
  const auto row_before = [&](std::size_t positions) {
    return row - rows.data() >= static_cast<std::ptrdiff_t>(positions) ? *(row - positions)
                                                                       : kPaddingRow;
  };
  const std::size_t width = rows.extent(2);
  const std::size_t area = rows.extent(1) * width;
  for (const Image& image : images) {
    const bool is_photograph = looks_like_photograph(image);
    const float* end = image.data() + image.size();
    for (const float* pixel = image.data(); pixel < end; pixel += 3, ++row) {
      if (pixel > image.data() && pixel[0] == pixel[-3] && pixel[1] == pixel[-2] &&
          pixel[2] == pixel[-1]) {
        *row = *(row - 1);
        continue;
      }
      std::memcpy(set.candidate(), pixel, 3 * sizeof(float));
      *row = is_photograph ? set.number_candidate_among({row_before(width), row_before(area)})
                           : set.number_candidate(kPaddingRow);
    }
  }
  return {{rows, set.size()}, set.tuples()};
}

DistinctTuples find_distinct_windows(const Grid& input, const Window& window) {
  const auto& [vertical, horizontal] = window;
  if (window.is_pointwise()) {
    return {input, consecutive_rows(0, input.row_count).reshaped({input.row_count, 1})};
  }
  const Array<RowId> padded = pad_grid(input, window);
  const std::size_t padded_width = padded.extent(2);
  const std::size_t height = vertical.output_length(input.height());
  const std::size_t width = horizontal.output_length(input.width());
  std::vector<std::size_t> tap_offsets;
  for (std::size_t tap = 0; tap < window.taps(); ++tap) {
    tap_offsets.push_back(tap / horizontal.size * padded_width + tap % horizontal.size);
  }

  Array<RowId> rows({input.images(), height, width});
  TupleSet set(window.taps(), rows.size());
  const std::vector<char> is_repeated = find_repeated_rows(input);
  std::vector<RowId> changes(padded_width + 1);
  RowId* row = rows.data();
  for (std::size_t image = 0; image < input.images(); ++image) {
    for (std::size_t y = 0; y < height; ++y) {
      const RowId* line = &padded(image, y * vertical.stride, 0);
      if (y > 0) {
        count_changed_columns(line, padded_width, vertical.size, vertical.stride * padded_width,
                              changes);
      }
      for (std::size_t x = 0; x < width; ++x, ++row) {
        const std::size_t left = x * horizontal.stride;
        // Most windows of a figure repeat the one above.
        if (y > 0 && changes[left + horizontal.size] == changes[left]) {
          *row = *(row - width);
          continue;
        }
        RowId* tuple = set.candidate();
        for (const std::size_t offset : tap_offsets) {
          *tuple++ = line[left + offset];
        }
        const RowId centre = set.candidate()[window.taps() / 2];
        const bool is_unique = centre != kPaddingRow && is_repeated[centre] == 0;
        *row = is_unique ? set.number_unique_candidate()
                         : set.number_candidate(x > 0 ? *(row - 1) : kPaddingRow);
      }
    }
  }
  return {{rows, set.size()}, set.tuples()};
}

DistinctTuples find_distinct_combinations(std::span<const Grid> grids) {
  // The grid with the most rows nearly always decides the others.
  const Grid& finest = *std::ranges::max_element(grids, {}, &Grid::row_count);
  const std::vector<char> is_repeated = find_repeated_rows(finest);
  std::vector<RowId> last_numbers(finest.row_count, kPaddingRow);
  Array<RowId> rows(finest.rows.shape());
  TupleSet set(grids.size(), rows.size());
  for (std::size_t position = 0; position < rows.size(); ++position) {
    RowId* tuple = set.candidate();
    for (const Grid& grid : grids) {
      *tuple++ = grid.rows[position];
    }
    const RowId row = finest.rows[position];
    rows[position] = is_repeated[row] != 0 ? set.number_candidate(last_numbers[row])
                                           : set.number_unique_candidate();
    last_numbers[row] = rows[position];
  }
  return {{rows, set.size()}, set.tuples()};
}

Array<RowId> find_readers(const Grid& input, const Window& window) {
  const auto& [vertical, horizontal] = window;
  const auto readers_down = readers_along(vertical, input.height());
  const auto readers_across = readers_along(horizontal, input.width());
  const std::size_t height = vertical.output_length(input.height());
  const std::size_t width = horizontal.output_length(input.width());

  Array<RowId> readers({input.rows.size(), window.taps()});
  RowId* reader = readers.data();
  for (std::size_t line = 0; line < input.images() * input.height(); ++line) {
    const std::size_t image = line / input.height();
    const auto down =
        std::span(readers_down).subspan(line % input.height() * vertical.size, vertical.size);
    for (std::size_t x = 0; x < input.width(); ++x) {
      const auto across = std::span(readers_across).subspan(x * horizontal.size, horizontal.size);
      for (const std::ptrdiff_t output_y : down) {
        for (const std::ptrdiff_t output_x : across) {
          const auto position = static_cast<RowId>((image * height + output_y) * width + output_x);
          *reader++ = output_y < 0 || output_x < 0 ? kPaddingRow : position;
        }
      }
    }
  }
  return readers;
}

}  // namespace trompe
