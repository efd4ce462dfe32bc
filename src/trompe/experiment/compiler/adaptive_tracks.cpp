#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "trompe/analysis/probit.hpp"
#include "trompe/experiment/compiler/block_compiler.hpp"
#include "trompe/experiment/record_json.hpp"

namespace trompe {
namespace {

/// The difference as at a positive context, where `fit` pools both signs.
double get_level(const ChoiceTask& task) {
  return task.context < 0 ? -task.difference : task.difference;
}

/// PSEs across the levels' range, by sigmas from 1% to 50% of that range in equal ratios.
AdaptiveModel make_adaptive_model(const std::set<double>& levels) {
  constexpr int kPseCount = 41;
  constexpr int kSigmaCount = 10;
  const double min = *levels.begin();
  const double range = *levels.rbegin() - min;
  AdaptiveModel model;
  model.probabilities.resize(levels.size());
  for (int pse_index = 0; pse_index < kPseCount; ++pse_index) {
    for (int sigma_index = 0; sigma_index < kSigmaCount; ++sigma_index) {
      const double pse = min + range * pse_index / (kPseCount - 1);
      const double sigma = range * 0.01 * std::pow(50, sigma_index / (kSigmaCount - 1.0));
      model.pses.push_back(pse);
      auto row = model.probabilities.begin();
      for (const double level : levels) {
        const double probability = compute_probit_probability((level - pse) / sigma);
        (row++)->push_back(std::round(1e4 * probability) / 1e4);
      }
    }
  }
  return model;
}

/// Equal for the conditions of one track.
std::string make_track_key(const BlockDesign& design, const BundleCondition& condition) {
  Json key = design.images ? Json::object() : Json::parse(condition.parameters);
  key.erase("difference");
  key["context"] = std::abs(std::get<ChoiceTask>(condition.task).context);
  return key.dump();
}

}  // namespace

void add_adaptive_tracks(BlockCompiler& compiler) {
  constexpr std::size_t kMinLevelCount = 4;
  constexpr std::size_t kMaxLevelCount = 200;
  std::set<double> levels;
  for (const BundleCondition& condition : compiler.block.conditions) {
    if (!condition.is_catch) {
      levels.insert(get_level(std::get<ChoiceTask>(condition.task)));
    }
  }
  if (levels.size() < kMinLevelCount || levels.size() > kMaxLevelCount) {
    throw InputError("An adaptive block needs {} to {} signed differences, got {} for {}.",
                     kMinLevelCount, kMaxLevelCount, levels.size(), compiler.figure().name);
  }

  std::map<std::string, std::size_t> tracks;
  std::map<std::pair<std::size_t, bool>, std::multiset<double>> levels_by_context;
  for (BundleCondition& condition : compiler.block.conditions) {
    if (!condition.is_catch) {
      const auto& task = std::get<ChoiceTask>(condition.task);
      const std::string key = make_track_key(compiler.design, condition);
      const std::size_t track = tracks.try_emplace(key, tracks.size()).first->second;
      const auto level = std::distance(levels.begin(), levels.find(get_level(task)));
      condition.adaptive = AdaptiveLevel{track, static_cast<std::size_t>(level), task.context < 0};
      levels_by_context[{track, task.context < 0}].insert(get_level(task));
    }
  }
  for (const auto& [context, context_levels] : levels_by_context) {
    if (!std::ranges::equal(context_levels, levels)) {
      throw InputError(
          "An adaptive block needs each of its {} differences once in every context, but a "
          "context of {} has {} stimuli.",
          levels.size(), compiler.figure().name, context_levels.size());
    }
  }
  compiler.block.adaptive_model =
      compiler.writer.add_file(format_as_json(make_adaptive_model(levels)), "json");
}

}  // namespace trompe
