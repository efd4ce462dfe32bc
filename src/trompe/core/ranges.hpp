#pragma once

#include <functional>
#include <ranges>
#include <type_traits>
#include <vector>

namespace trompe {

/// The results of `function` for each element, which it is called on once and in order.
template <std::ranges::input_range Range, typename Function>
auto transform_to_vector(Range&& range, const Function& function) {
  using Result = std::invoke_result_t<const Function&, std::ranges::range_reference_t<Range>>;
  std::vector<std::remove_cvref_t<Result>> results;
  if constexpr (std::ranges::sized_range<Range>) {
    results.reserve(std::ranges::size(range));
  }
  for (auto&& element : range) {
    results.push_back(std::invoke(function, element));
  }
  return results;
}

/// The indices below `count` that satisfy `predicate`, in ascending order.
template <typename Predicate>
std::vector<std::size_t> select_indices(std::size_t count, const Predicate& predicate) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < count; ++index) {
    if (predicate(index)) {
      indices.push_back(index);
    }
  }
  return indices;
}

}  // namespace trompe
