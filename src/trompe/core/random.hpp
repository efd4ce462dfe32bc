#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string_view>
#include <utility>

namespace trompe {

/// Seeded random numbers that are the same with every compiler and standard library.
class Random {
 public:
  /// Each (seed, purpose, index) is a stream of its own, so parallel work can take one per item
  /// and not depend on the order in which it runs.
  explicit Random(std::uint64_t seed, std::string_view purpose = "", std::uint64_t index = 0);

  std::uint64_t bits() { return engine_(); }
  double uniform(double low = 0, double high = 1);
  double normal(double mean = 0, double deviation = 1);
  /// An integer from 0 to `count` - 1.
  std::size_t below(std::size_t count);

  template <typename Items>
  void shuffle(Items& items) {
    for (std::size_t remaining = std::size(items); remaining > 1; --remaining) {
      std::swap(items[remaining - 1], items[below(remaining)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace trompe
