#pragma once

#include <gtest/gtest.h>

#include "trompe/kernels/instruction_sets.hpp"

namespace trompe {

/// Runs `check` once with each instruction set that this processor has.
template <typename Check>
void for_each_instruction_set(const Check& check) {
  for (const std::string& name : instruction_sets()) {
    SCOPED_TRACE(name);
    use_instruction_set(name);
    EXPECT_EQ(current_instruction_set(), name);
    check();
  }
  use_instruction_set("");
}

}  // namespace trompe
