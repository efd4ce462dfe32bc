#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace trompe {

/// 0, 1, … `count` - 1.
inline std::vector<std::size_t> make_first_indices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

}  // namespace trompe
