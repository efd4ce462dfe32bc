#include "trompe/nn/ops/operations.hpp"

namespace trompe {
namespace {

/// A table of the given rows of `input`, after `function(index, row)` has changed each in place.
template <typename Function>
Tensor transform_rows(const Activation& input, std::span<const RowId> rows,
                      const Function& function) {
  const std::size_t channels = input.channels();
  Tensor table({rows.size(), channels});
  for_each_row_range(rows.size(), channels, [&](std::size_t begin, std::size_t end) {
    input.read(rows.subspan(begin, end - begin), Combine::kAssign, &table(begin, 0), channels);
    for (std::size_t index = begin; index < end; ++index) {
      function(index, table.row(index));
    }
  });
  return table;
}

class Gelu : public Operation {
 public:
  Gelu(const MapShape& input, GeluKind kind) : Operation(input), kind_(kind) {}

  Activation forward(std::span<const Activation> inputs) const override {
    return inputs[0].with_gelu(kind_);
  }

  std::vector<Tensor> backward(std::span<const Activation> inputs, const Tensor& gradient,
                               GradientRule) const override {
    const auto backpropagate = [&](std::size_t position, std::span<float> row) {
      backpropagate_gelu(kind_, row, &gradient(position, 0));
    };
    return {transform_rows(inputs[0], inputs[0].grid().rows.values(), backpropagate)};
  }

 private:
  GeluKind kind_;
};

class Standardisation : public Operation {
 public:
  Standardisation(const MapShape& input, float epsilon) : Operation(input), epsilon_(epsilon) {}

  Activation forward(std::span<const Activation> inputs) const override {
    const Array<RowId> rows = consecutive_rows(0, inputs[0].row_count());
    const auto standardise = [&](std::size_t, std::span<float> row) {
      standardise_row(row, epsilon_);
    };
    return {inputs[0].grid(), transform_rows(inputs[0], rows.values(), standardise)};
  }

  std::vector<Tensor> backward(std::span<const Activation> inputs, const Tensor& gradient,
                               GradientRule) const override {
    const auto backpropagate = [&](std::size_t position, std::span<float> row) {
      backpropagate_standardisation(row, epsilon_, &gradient(position, 0));
    };
    return {transform_rows(inputs[0], inputs[0].grid().rows.values(), backpropagate)};
  }

 private:
  float epsilon_;
};

}  // namespace

OperationPointer make_gelu(const MapShape& input, GeluKind kind) {
  return std::make_shared<Gelu>(input, kind);
}

OperationPointer make_standardisation(const MapShape& input, float epsilon) {
  return std::make_shared<Standardisation>(input, epsilon);
}

}  // namespace trompe
