#include "trompe/nn/activation.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "trompe/core/error.hpp"
#include "trompe/core/parallel.hpp"

namespace trompe {
namespace {

constexpr std::size_t kRangeFloats = 4096;
// A concatenation is read a part at a time, and fewer rows than this would not stream.
constexpr std::size_t kMinRangeRows = 16;
// Enough work to be worth handing to another thread.
constexpr std::size_t kRangesPerTask = 8;

}  // namespace

Activation::Part Activation::Part::sliced(std::size_t first_channel, std::size_t count) const {
  Part part = *this;
  part.source.values += first_channel;
  part.source.channels = count;
  if (source.scale != nullptr) {
    part.source.scale += first_channel;
    part.source.shift += first_channel;
  }
  return part;
}

void Activation::Part::read(std::span<const RowId> rows, Combine combine, float* destination,
                            std::size_t stride) const {
  if (!gelu) {
    read_rows(source, rows, combine, destination, stride);
    return;
  }
  constexpr RowId kOnlyRow = 0;
  Tensor buffer({combine == Combine::kAssign ? 0 : source.channels});
  for (const RowId& row : rows) {
    if (row != kPaddingRow) {
      float* values = buffer.empty() ? destination : buffer.data();
      read_rows(source, {&row, 1}, Combine::kAssign, values, 0);
      apply_gelu(*gelu, {values, source.channels});
      if (!buffer.empty()) {
        read_rows({values, 0, source.channels}, {&kOnlyRow, 1}, combine, destination, 0);
      }
    }
    destination += stride;
  }
}

Activation::Activation(Grid grid, const Tensor& table) : grid_(std::move(grid)) {
  parts_.push_back({{table.data(), table.extent(1), table.extent(1)}, table});
}

Activation Activation::from_images(std::span<const Image> images) {
  const auto [grid, colours] = find_distinct_pixels(images);
  Tensor table(colours.shape());
  for (std::size_t index = 0; index < table.size(); ++index) {
    table[index] = std::bit_cast<float>(colours[index]);
    if (!std::isfinite(table[index])) {
      throw InputError("An image holds the value {}. Give colours from 0 to 1.", table[index]);
    }
  }
  return {grid, table};
}

std::size_t Activation::channels() const {
  std::size_t count = 0;
  for (const Part& part : parts_) {
    count += part.source.channels;
  }
  return count;
}

Activation Activation::scaled(const Tensor& scale, const Tensor& shift) const {
  const bool is_nonlinear = std::ranges::any_of(
      parts_, [](const Part& part) { return part.source.rectify || part.gelu; });
  Activation result = is_nonlinear ? Activation(grid_, to_table()) : *this;
  std::size_t first_channel = 0;
  for (Part& part : result.parts_) {
    const float* scales = scale.data() + first_channel;
    const float* shifts = shift.data() + first_channel;
    first_channel += part.source.channels;
    if (part.source.scale == nullptr) {
      part.scale = scale;
      part.shift = shift;
    } else {
      // Two scalings in a row become one.
      Tensor combined({2, part.source.channels});
      for (std::size_t channel = 0; channel < part.source.channels; ++channel) {
        combined(0, channel) = part.source.scale[channel] * scales[channel];
        combined(1, channel) = part.source.shift[channel] * scales[channel] + shifts[channel];
      }
      part.scale = combined;
      scales = &combined(0, 0);
      shifts = &combined(1, 0);
    }
    part.source.scale = scales;
    part.source.shift = shifts;
  }
  return result;
}

Activation Activation::with_gelu(GeluKind kind) const {
  const bool has_gelu =
      std::ranges::any_of(parts_, [](const Part& part) { return part.gelu.has_value(); });
  Activation result = has_gelu ? Activation(grid_, to_table()) : *this;
  for (Part& part : result.parts_) {
    part.gelu = kind;
  }
  return result;
}

Activation Activation::rectified() const {
  Activation result = *this;
  for (Part& part : result.parts_) {
    part.source.rectify = true;
  }
  return result;
}

Activation Activation::sliced(std::size_t first_channel, std::size_t count) const {
  Activation result = parts_.size() == 1 ? *this : Activation(grid_, to_table());
  result.parts_[0] = result.parts_[0].sliced(first_channel, count);
  return result;
}

Activation Activation::concatenate(std::span<const Activation> inputs) {
  std::vector<Grid> grids;
  for (const Activation& input : inputs) {
    grids.push_back(input.grid_);
  }
  const auto [grid, tuples] = find_distinct_combinations(grids);
  Activation result;
  result.grid_ = grid;
  for (std::size_t member = 0; member < inputs.size(); ++member) {
    for (Part part : inputs[member].parts_) {
      // With as many rows as before, the grid is the same one.
      if (grid.row_count != inputs[member].row_count()) {
        Array<RowId> stored_rows({grid.row_count});
        for (std::size_t row = 0; row < grid.row_count; ++row) {
          const RowId earlier = tuples[row * inputs.size() + member];
          stored_rows[row] = part.stored_rows.empty() ? earlier : part.stored_rows[earlier];
        }
        part.stored_rows = stored_rows;
        part.source.stored_rows = stored_rows.data();
      }
      result.parts_.push_back(std::move(part));
    }
  }
  return result;
}

void Activation::read(std::span<const RowId> rows, Combine combine, float* destination,
                      std::size_t stride) const {
  for (const Part& part : parts_) {
    part.read(rows, combine, destination, stride);
    destination += part.source.channels;
  }
}

Tensor Activation::gather(std::span<const RowId> rows) const {
  const std::size_t width = channels();
  Tensor table({rows.size(), width});
  for_each_row_range(rows.size(), width, [&](std::size_t begin, std::size_t end) {
    read(rows.subspan(begin, end - begin), Combine::kAssign, &table(begin, 0), width);
  });
  return table;
}

Tensor Activation::to_table() const {
  return gather(consecutive_rows(0, row_count()).values());
}

Tensor drop_padding_columns(const Tensor& table, std::size_t columns) {
  if (table.extent(1) == columns) {
    return table;
  }
  return Activation(Grid::all_distinct(1, 1, table.extent(0)), table).sliced(0, columns).to_table();
}

void for_each_row_range(std::size_t rows, std::size_t channels,
                        const std::function<void(std::size_t, std::size_t)>& body) {
  const std::size_t range = std::max(kMinRangeRows, kRangeFloats / channels);
  parallel_for_chunks(rows, range * kRangesPerTask, [&](std::size_t begin, std::size_t end) {
    for (; begin < end; begin += range) {
      body(begin, std::min(end, begin + range));
    }
  });
}

Tensor combine_tuples(const Array<RowId>& tuples, Combine combine,
                      std::span<const Activation> sources) {
  const std::size_t channels = sources[0].channels();
  const std::size_t members = tuples.extent(1);
  const float neutral = combine == Combine::kAdd ? 0 : -std::numeric_limits<float>::infinity();
  Tensor table({tuples.extent(0), channels});
  for_each_row_range(table.extent(0), channels, [&](std::size_t begin, std::size_t end) {
    std::vector<RowId> rows(end - begin);
    for (std::size_t member = 0; member < members; ++member) {
      for (std::size_t row = begin; row < end; ++row) {
        rows[row - begin] = tuples[row * members + member];
        if (member == 0 && rows[row - begin] == kPaddingRow) {
          std::ranges::fill(table.row(row), neutral);
        }
      }
      const Activation& source = sources[sources.size() == 1 ? 0 : member];
      source.read(rows, member == 0 ? Combine::kAssign : combine, &table(begin, 0), channels);
    }
  });
  return table;
}

}  // namespace trompe
