#pragma once

#include <string_view>
#include <type_traits>

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"

namespace trompe {

/// Returns `value`, or throws an `InputError` that names the parameter. NaN is out of range.
template <typename Number>
Number require_in_range(std::string_view name, Number value, std::type_identity_t<Number> min,
                        std::type_identity_t<Number> max) {
  if (!(value >= min && value <= max)) {
    throw InputError("{} must be in [{}, {}], got {}.", name, format_value(min), format_value(max),
                     format_value(value));
  }
  return value;
}

}  // namespace trompe
