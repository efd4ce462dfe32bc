#pragma once

#include <gmock/gmock.h>

#include "trompe/core/error.hpp"

/// Expects the statement to throw an `InputError` whose message contains the text.
#define EXPECT_INPUT_ERROR(statement, text) \
  EXPECT_THAT([&] { statement; },           \
              testing::ThrowsMessage<trompe::InputError>(testing::HasSubstr(text)))
