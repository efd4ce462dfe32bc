#pragma once

#include "harness.hpp"
#include "trompe/io/weight_formats.hpp"

inline void read_all_weights(std::string_view bytes) {
  for (const auto& [name, stored] :
       trompe::decode_weight_file(make_exact_copy(bytes), "fuzzed").tensors) {
    const trompe::Tensor tensor = stored.read();
    require(tensor.shape() == stored.shape, "a tensor has the shape that was announced");
    touch_all(tensor);
  }
}
