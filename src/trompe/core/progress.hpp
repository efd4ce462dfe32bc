#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <string_view>

namespace trompe {

/// How long work talks to whoever started it. Any thread may call it. This base class is silent.
class Progress {
 public:
  virtual ~Progress() = default;

  virtual void update(std::string_view /*task*/, std::size_t /*done*/, std::size_t /*total*/) {}
  virtual void note(std::string_view /*message*/) {}
  virtual bool is_cancelled() { return false; }

  void throw_if_cancelled();
};

Progress& get_silent_progress();

/// Counts the steps of one task, from any thread.
class Task {
 public:
  Task(Progress& progress, std::string name, std::size_t total);

  /// Throws `Cancelled` once the user has asked to stop.
  void advance(std::size_t steps = 1);

 private:
  Progress& progress_;
  std::string name_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace trompe
