#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>

#include "conversions.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/progress.hpp"

namespace trompe::python {

/// Any thread may report to it, but only the caller's enters Python, since that alone sees Ctrl-C.
class PythonProgress : public Progress {
 public:
  void update(std::string_view task, std::size_t done, std::size_t total) override;
  void note(std::string_view message) override;
  bool is_cancelled() override;

  /// With the GIL: shows the last notes, and raises whatever cancelled the work.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  /// These need the GIL.
  void show_notes();
  nb::object& display();

  const std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point last_visit_ = Clock::now();
  nb::object display_;
  std::exception_ptr interruption_;
  std::atomic<bool> is_cancelled_ = false;

  std::mutex mutex_;
  std::string task_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  Names notes_;
};

/// Calls `work(progress)` without the GIL. Whatever uses the library's threads must go through
/// this: they may need the GIL to draw a Python figure or to let go of an array.
template <typename Work>
auto long_call(const Work& work) {
  PythonProgress progress;
  std::optional<decltype(work(progress))> result;
  std::exception_ptr failure;
  try {
    const nb::gil_scoped_release release;
    result.emplace(work(progress));
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  progress.finish();
  if (failure) {
    std::rethrow_exception(failure);
  }
  return std::move(*result);
}

}  // namespace trompe::python
