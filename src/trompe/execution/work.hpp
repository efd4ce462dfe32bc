#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "trompe/core/observer.hpp"
#include "trompe/core/progress.hpp"

namespace trompe {

struct WorkUnit;

/// Computes a unit's output, as bytes.
using WorkFunction = std::string (*)(const WorkUnit& unit, Progress& progress);

struct WorkKind {
  /// Identifies `run` to a worker, which looks it up in commands/work_kinds.cpp.
  std::string_view name;
  WorkFunction run = nullptr;
};

/// An independent unit of work. It needs no file: the strings travel to a worker as they are, and
/// the observer is opened again there, or pickled if Python made it.
struct WorkUnit {
  WorkKind kind;
  /// For progress only, such as "vgg16 on zollner".
  std::string title;
  /// Encoded settings. With the observer's provenance and the attachment, it must hold all that
  /// affects the outcome.
  std::string settings;
  /// Bulky input, such as serialised stimuli, which units may share. Each of these may be null.
  std::shared_ptr<const std::string> attachment;
  ObserverPointer observer;
};

/// A hash of the program's sources and of the unit's kind, settings, attachment and observer. A
/// worker can compare it with the sender's to be sure that it has the same program and weights.
std::string compute_work_key(const WorkUnit& unit);

/// Decides where units run. This base class does them in order in this process, and releases each
/// when it is done, so that one network at a time is in memory.
class WorkRunner {
 public:
  using Delivery = std::function<void(std::size_t index, const std::string& bytes)>;

  virtual ~WorkRunner() = default;

  /// Must call `deliver` once for each unit, in any order, from one thread at a time.
  virtual void run(std::vector<WorkUnit> units, const Delivery& deliver, Progress& progress);
};

struct WorkOptions {
  /// Where finished units are kept; nowhere if empty.
  std::filesystem::path cache;
  /// A plain `WorkRunner` if null.
  std::shared_ptr<WorkRunner> runner;
};

/// The usual cache for work whose results go to `directory`.
std::filesystem::path get_default_cache_directory(const std::filesystem::path& directory);

/// Each unit's output, in order. Only units without a valid entry in the cache are run, and each
/// is stored as soon as it is done. Other entries are then evicted down to the cache's size limit.
std::vector<std::string> run_work(std::vector<WorkUnit> units, const WorkOptions& options,
                                  Progress& progress);

}  // namespace trompe
