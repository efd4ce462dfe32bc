#include "trompe/core/progress.hpp"

#include "trompe/core/error.hpp"

namespace trompe {

void Progress::throw_if_cancelled() {
  if (is_cancelled()) {
    throw Cancelled();
  }
}

Progress& get_silent_progress() {
  static Progress silent;
  return silent;
}

Task::Task(Progress& progress, std::string name, std::size_t total)
    : progress_(progress), name_(std::move(name)), total_(total) {
  advance(0);
}

void Task::advance(std::size_t steps) {
  progress_.update(name_, done_ += steps, total_);
  progress_.throw_if_cancelled();
}

}  // namespace trompe
