#pragma once

#include <format>
#include <stdexcept>
#include <utility>

namespace trompe {

/// Anything that the library throws. The message names the value, the cause and the fix.
class Error : public std::runtime_error {
 public:
  template <typename... Arguments>
  explicit Error(std::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(std::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// The caller's argument or file is wrong.
class InputError : public Error {
 public:
  using Error::Error;
};

/// Something from outside, such as a model's weights, is unavailable.
class UnavailableError : public Error {
 public:
  using Error::Error;
};

/// The user interrupted the work.
class Cancelled : public Error {
 public:
  Cancelled() : Error("Interrupted.") {}
};

}  // namespace trompe
