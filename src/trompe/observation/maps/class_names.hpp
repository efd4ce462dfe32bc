#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "trompe/core/observer.hpp"

namespace trompe {

/// What an observer's classes are called, where that is known.
class ClassNames {
 public:
  ClassNames() = default;

  /// Fetched once into the hub's cache. There are none if they are unavailable.
  static ClassNames load_imagenet(Progress& progress);
  static ClassNames of(const ObserverInfo& observer, Progress& progress);

  /// The class's first name; empty if it has none.
  std::string name(std::size_t class_index) const;

  /// The class that a number or any of its names stands for.
  std::size_t find(std::string_view number_or_name) const;

 private:
  std::vector<std::vector<std::string>> synonyms_;
};

}  // namespace trompe
