#include "trompe/experiment/plan.hpp"

#include <map>
#include <numeric>

#include "trompe/core/random.hpp"
#include "trompe/core/ranges.hpp"

namespace trompe {
namespace {

using ConditionIndices = std::vector<std::size_t>;

ConditionIndices select_conditions(const BundleBlock& block, bool is_catch) {
  return select_indices(block.conditions.size(), [&](std::size_t index) {
    return block.conditions[index].is_catch == is_catch;
  });
}

/// The conditions of one repeat. An adaptive block has `adaptive_trials` for each track, which
/// alternate between the signs of its context.
ConditionIndices list_repeat_conditions(const BundleBlock& block) {
  if (block.adaptive_trials == 0) {
    return select_conditions(block, false);
  }
  std::map<std::size_t, ConditionIndices> contexts_by_track;
  for (const std::size_t index : select_conditions(block, false)) {
    if (const AdaptiveLevel& level = block.conditions[index].adaptive.value(); level.level == 0) {
      contexts_by_track[level.track].push_back(index);
    }
  }
  ConditionIndices indices;
  for (const auto& [track, contexts] : contexts_by_track) {
    for (std::size_t trial = 0; trial < block.adaptive_trials; ++trial) {
      indices.push_back(contexts[trial % contexts.size()]);
    }
  }
  return indices;
}

std::vector<std::size_t> draw_arrangement(const TrialTask& task, Random& random) {
  std::vector<std::size_t> arrangement;
  if (const auto* adjustment = std::get_if<AdjustmentTask>(&task)) {
    for (const SettingRange& range : adjustment->ranges) {
      const int zero_frame = range.is_reversed ? range.max : -range.min;
      arrangement.push_back(zero_frame - range.start_radius +
                            random.below(2 * range.start_radius + 1));
    }
  } else if (const auto* ranking = std::get_if<RankingTask>(&task)) {
    // Shuffled, so that a preference for one key is not measured as the illusion.
    arrangement.resize(ranking->keys.size());
    std::ranges::iota(arrangement, 1);
    random.shuffle(arrangement);
  }
  return arrangement;
}

/// Puts one catch trial at a random position in each of equal segments of `trials`.
void insert_catch_trials(std::vector<PlannedTrial>& trials, const BundleBlock& block,
                         Random& random) {
  ConditionIndices conditions = select_conditions(block, true);
  random.shuffle(conditions);
  const std::size_t block_index = trials.front().block;
  const std::size_t trial_count = trials.size();
  for (std::size_t index = block.catch_trials; index-- > 0;) {
    const std::size_t first = trial_count * index / block.catch_trials;
    const std::size_t last = trial_count * (index + 1) / block.catch_trials;
    trials.insert(trials.begin() + first + random.below(last - first + 1),
                  {block_index, false, conditions[index % conditions.size()]});
  }
}

std::vector<PlannedTrial> plan_block(const BundleBlock& block, std::size_t block_index,
                                     Random& random) {
  const auto plan_trial = [&](std::size_t condition, bool is_practice) {
    return PlannedTrial{block_index, is_practice, condition,
                        draw_arrangement(block.conditions[condition].task, random)};
  };
  ConditionIndices conditions = select_conditions(block, false);
  random.shuffle(conditions);
  std::vector<PlannedTrial> practice;
  practice.reserve(block.practice);
  for (std::size_t index = 0; index < block.practice; ++index) {
    practice.push_back(plan_trial(conditions[index % conditions.size()], true));
  }
  if (block.adaptive_trials > 0) {
    conditions = list_repeat_conditions(block);
  }
  std::vector<PlannedTrial> trials;
  for (std::size_t repeat = 0; repeat < block.repeats; ++repeat) {
    random.shuffle(conditions);
    for (const std::size_t condition : conditions) {
      trials.push_back(plan_trial(condition, false));
    }
  }
  insert_catch_trials(trials, block, random);
  trials.insert(trials.begin(), practice.begin(), practice.end());
  return trials;
}

}  // namespace

std::vector<PlannedTrial> plan_trials(const BundleManifest& manifest, std::uint64_t seed,
                                      const std::string& participant) {
  std::vector<PlannedTrial> trials;
  for (std::size_t index = 0; index < manifest.blocks.size(); ++index) {
    Random random(seed, "trials of " + participant, index);
    trials.append_range(plan_block(manifest.blocks[index], index, random));
  }
  return trials;
}

std::size_t count_trials(const BundleManifest& manifest) {
  std::size_t count = 0;
  for (const BundleBlock& block : manifest.blocks) {
    count +=
        block.practice + block.catch_trials + block.repeats * list_repeat_conditions(block).size();
  }
  return count;
}

}  // namespace trompe
