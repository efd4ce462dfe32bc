#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "trompe/analysis/dwell.hpp"

namespace trompe {

/// A probability within this of 0 or 1 is a clear percept. The paper reads any other as
/// superposition.
inline constexpr double kClearMargin = 0.1;

inline bool is_between_percepts(double probability) {
  return probability > kClearMargin && probability < 1 - kClearMargin;
}

/// What a model saw over time.
struct ModelPercepts {
  std::string model;
  /// How its output became percepts.
  std::string method;
  bool is_fitted = false;
  /// A model always favours one percept, so no phase is mixed.
  std::vector<PerceptBlock> blocks;
  /// The fraction of time in which its output was between the percepts.
  double mixed_share = 0;
};

/// Joins a series of moments into phases.
class PerceptRecorder {
 public:
  /// `probability` is the model's output for |0⟩; `duration` is how long the moment lasts.
  void record(bool sees_zero, double probability, double duration = 1);

  /// One unbroken block for each recorder.
  static ModelPercepts gather(std::string model, std::string method,
                              std::vector<PerceptRecorder> recorders);

 private:
  std::vector<PerceptPhase> phases_;
  bool sees_zero_ = false;
  double mixed_time_ = 0;
  double total_time_ = 0;
};

/// The null model: a fair coin chooses the percept anew at every moment.
ModelPercepts flip_coin(std::size_t flips, std::uint64_t seed);

}  // namespace trompe
