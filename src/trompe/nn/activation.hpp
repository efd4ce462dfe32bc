#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "trompe/core/array.hpp"
#include "trompe/kernels/row_functions.hpp"
#include "trompe/nn/grid.hpp"

namespace trompe {

/// A layer's output for a batch: a table of distinct channel vectors, and a grid that points into
/// it. Scaling, ReLU, GELU, slicing and concatenation are only noted here and are done by whoever
/// reads the rows, so they cost no pass over memory. Tables never change once made.
class Activation {
 public:
  Activation() = default;
  /// `table` is (row, channel).
  Activation(Grid grid, const Tensor& table);
  static Activation from_images(std::span<const Image> images);

  const Grid& grid() const { return grid_; }
  std::size_t row_count() const { return grid_.row_count; }
  std::size_t channels() const;

  /// Each channel times its scale, plus its shift.
  Activation scaled(const Tensor& scale, const Tensor& shift) const;
  Activation rectified() const;
  Activation with_gelu(GeluKind kind) const;
  Activation sliced(std::size_t first_channel, std::size_t count) const;
  static Activation concatenate(std::span<const Activation> inputs);

  /// Combines `rows[i]` into the destination's row `i`. Padding is skipped.
  void read(std::span<const RowId> rows, Combine combine, float* destination,
            std::size_t stride) const;
  /// The given rows, as (row, channel).
  Tensor gather(std::span<const RowId> rows) const;
  /// All rows, in order.
  Tensor to_table() const;

 private:
  // Some columns of a table, with what is still to be done to them.
  struct Part {
    RowSource source;
    // These keep alive what `source` points into.
    Tensor table;
    Array<RowId> stored_rows;
    Tensor scale;
    Tensor shift;
    // After all that `source` does. It commutes with ReLU.
    std::optional<GeluKind> gelu;

    Part sliced(std::size_t first_channel, std::size_t count) const;
    void read(std::span<const RowId> rows, Combine combine, float* destination,
              std::size_t stride) const;
  };

  Grid grid_;
  std::vector<Part> parts_;
};

/// Splits rows of so many channels among the threads, in chunks that fit the first-level cache.
void for_each_row_range(std::size_t rows, std::size_t channels,
                        const std::function<void(std::size_t, std::size_t)>& body);

/// The first `columns` columns of a table.
Tensor drop_padding_columns(const Tensor& table, std::size_t columns);

/// A table with a row for each tuple: the sum or maximum of its members. There is one source for
/// all the members, or one for each.
Tensor combine_tuples(const Array<RowId>& tuples, Combine combine,
                      std::span<const Activation> sources);

}  // namespace trompe
