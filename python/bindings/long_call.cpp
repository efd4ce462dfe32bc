#include "long_call.hpp"

namespace trompe::python {
namespace {

constexpr std::chrono::milliseconds kTimeBetweenVisits{100};

}  // namespace

void PythonProgress::update(std::string_view task, std::size_t done, std::size_t total) {
  const std::scoped_lock lock(mutex_);
  task_ = task;
  done_ = done;
  total_ = total;
}

void PythonProgress::note(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  notes_.emplace_back(message);
}

bool PythonProgress::is_cancelled() {
  if (is_cancelled_ || std::this_thread::get_id() != caller_ ||
      Clock::now() - last_visit_ < kTimeBetweenVisits) {
    return is_cancelled_;
  }
  const nb::gil_scoped_acquire gil;
  try {
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error();
    }
    show_notes();
    std::unique_lock lock(mutex_);
    const auto [task, done, total] = std::tuple(std::exchange(task_, ""), done_, total_);
    lock.unlock();
    if (!task.empty()) {
      display().attr("update")(to_python_text(task), done, total);
    }
  } catch (const nb::python_error&) {
    interruption_ = std::current_exception();
    is_cancelled_ = true;
  }
  last_visit_ = Clock::now();
  return is_cancelled_;
}

void PythonProgress::finish() {
  show_notes();
  if (display_.is_valid()) {
    display_.attr("clear")();
  }
  if (interruption_) {
    std::rethrow_exception(interruption_);
  }
}

void PythonProgress::show_notes() {
  std::unique_lock lock(mutex_);
  const Names notes = std::exchange(notes_, {});
  lock.unlock();
  for (const std::string& note : notes) {
    display().attr("note")(to_python_text(note));
  }
}

nb::object& PythonProgress::display() {
  if (!display_.is_valid()) {
    display_ = nb::module_::import_("trompe._progress").attr("Display")();
  }
  return display_;
}

}  // namespace trompe::python
