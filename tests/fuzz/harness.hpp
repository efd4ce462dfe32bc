#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "trompe/core/error.hpp"
#include "trompe/io/files.hpp"

/// Each harness defines this. It may throw `InputError`; anything else is a find.
void fuzz(std::string_view bytes);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const trompe::InputError&) {
    return 0;
  }
  return 0;
}

inline void require(bool holds, const char* promise) {
  if (!holds) {
    std::fprintf(stderr, "Broken: %s\n", promise);
    std::abort();
  }
}

/// In a block of just that size, so that the sanitizer sees a read past either end.
inline trompe::SharedBytes make_exact_copy(std::string_view bytes) {
  const std::shared_ptr<char> start(new char[bytes.size()], std::default_delete<char[]>());
  bytes.copy(start.get(), bytes.size());
  return {start, bytes.size()};
}

template <typename Array>
void touch_all(const Array& array) {
  [[maybe_unused]] volatile double last = 0;
  for (const auto value : array.values()) {
    last = value;
  }
}
