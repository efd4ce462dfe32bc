#include "trompe/io/state_dict.hpp"

#include <algorithm>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/io/text.hpp"

namespace trompe {
namespace {

using TensorCalls = std::map<std::string, const PickleValue*>;

constexpr std::size_t kMaxCheckpointDepth = 64;
// Shared values let a small file describe an enormous tree.
constexpr std::size_t kMaxCheckpointVisits = 2'000'000;
constexpr std::size_t kMaxCheckpointTensors = 100'000;
constexpr std::size_t kMaxTensorNameLength = 500;

/// The call that makes the value, if it is a tensor or a parameter.
const PickleValue* as_tensor(const PickleValue& value) {
  const bool is_parameter = value.text.starts_with("_rebuild_parameter") && !value.items.empty();
  const PickleValue& call = is_parameter ? *value.items.front() : value;
  const bool is_tensor =
      call.text.starts_with("_rebuild_") && call.text.find("tensor") != std::string_view::npos;
  return call.kind == PickleValue::Kind::kCall && is_tensor ? &call : nullptr;
}

class StateDictSearch {
 public:
  explicit StateDictSearch(std::string_view source) : source_(source) {}

  StateDict choose(const PickleValue& container, std::size_t depth) {
    // Where a running average is stored beside the trained weights, the trained ones are taken.
    constexpr std::string_view kConventionalKeys[] = {
        "state_dict", "model_state_dict", "model_state", "model", "module",
        "net",        "network",          "weights",     "params"};
    std::map<std::string, const PickleValue*> groups;
    for_each_entry(container, [&](std::string_view key, const PickleValue& value) {
      if (!container.has_attributes && as_tensor(value) == nullptr && !flatten(value).empty()) {
        groups[excerpt(key)] = &value;
      }
    });
    if (groups.empty() || depth == kMaxCheckpointDepth) {
      return {&container, flatten(container)};
    }
    for (const std::string_view key : kConventionalKeys) {
      if (const auto group = groups.find(std::string(key)); group != groups.end()) {
        return choose(*group->second, depth + 1);
      }
    }
    if (groups.size() > 1) {
      throw InputError(
          "'{}' holds several sets of weights, such as '{}' and '{}'. Save the one to use on its "
          "own.",
          source_, groups.begin()->first, groups.rbegin()->first);
    }
    return choose(*groups.begin()->second, depth + 1);
  }

 private:
  /// An optimiser's state is keyed by numbers, and so is skipped.
  template <typename Visit>
  void for_each_entry(const PickleValue& container, const Visit& visit) {
    for (std::size_t index = 0; index + 1 < container.entries.size(); index += 2) {
      require_within_limits(++visits_ <= kMaxCheckpointVisits);
      if (container.entries[index]->kind == PickleValue::Kind::kText) {
        visit(container.entries[index]->text, *container.entries[index + 1]);
      }
    }
  }

  TensorCalls flatten(const PickleValue& container) {
    TensorCalls tensors;
    collect(container, "", tensors);
    return tensors;
  }

  void collect(const PickleValue& container, const std::string& prefix, TensorCalls& tensors) {
    // A module may refer back to its owner.
    if (std::ranges::count(ancestors_, &container) > 0) {
      return;
    }
    ancestors_.push_back(&container);
    require_within_limits(ancestors_.size() <= kMaxCheckpointDepth);
    for_each_entry(container, [&](std::string_view key, const PickleValue& value) {
      if (prefix.size() + key.size() > kMaxTensorNameLength) {
        return;
      }
      if (const PickleValue* tensor = as_tensor(value)) {
        tensors[prefix + std::string(key)] = tensor;
        require_within_limits(tensors.size() <= kMaxCheckpointTensors);
      } else if (key == "_parameters" || key == "_buffers" || key == "_modules") {
        collect(value, prefix, tensors);
      } else if (!value.entries.empty()) {
        collect(value, std::format("{}{}.", prefix, key), tensors);
      }
    });
    ancestors_.pop_back();
  }

  void require_within_limits(bool is_within) const {
    if (!is_within) {
      throw InputError(
          "The checkpoint '{}' is past the limit of {} levels, {} tensors or {} entries. Save the "
          "model's state_dict alone.",
          source_, kMaxCheckpointDepth, kMaxCheckpointTensors, kMaxCheckpointVisits);
    }
  }

  std::string_view source_;
  std::size_t visits_ = 0;
  std::vector<const PickleValue*> ancestors_;
};

}  // namespace

StateDict find_state_dict(const PickleValue& root, std::string_view source) {
  return StateDictSearch(source).choose(root, 0);
}

}  // namespace trompe
