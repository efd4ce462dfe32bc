#include "trompe/nn/stored_weights.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <ranges>
#include <set>

#include "trompe/core/error.hpp"
#include "trompe/io/sha256.hpp"
#include "trompe/io/weight_file.hpp"
#include "trompe/kernels/rows.hpp"
#include "trompe/nn/module_check.hpp"

namespace trompe {
namespace {

/// Whether a tensor has no part in inference: a counter, an auxiliary head or a loss's buffer.
bool is_for_training_only(std::string_view name) {
  const std::string_view owner = name.substr(0, name.find('.'));
  return name.ends_with("num_batches_tracked") || name.ends_with("n_averaged") ||
         std::ranges::any_of(std::array{"AuxLogits", "criterion", "loss", "metric"},
                             [&](const char* word) { return owner.contains(word); });
}

/// The prefix that wrappers such as DataParallel have added, such as "module.backbone.". It is the
/// shortest one that precedes the network's first tensor and most of the others.
std::string find_wrapper_prefix(const StoredTensors& tensors, const std::string& first_name) {
  std::optional<std::string> shortest;
  for (const std::string& name : std::views::keys(tensors)) {
    if (("." + name).ends_with("." + first_name)) {
      const std::string prefix = name.substr(0, name.size() - first_name.size());
      if (!shortest || prefix.size() < shortest->size()) {
        shortest = prefix;
      }
    }
  }
  const std::string prefix = shortest.value_or("");
  const auto count = std::ranges::count_if(
      std::views::keys(tensors), [&](const std::string& name) { return name.starts_with(prefix); });
  return 2 * static_cast<std::size_t>(count) >= tensors.size() ? prefix : "";
}

WeightFile convert_to_timm_names(const WeightFile& file, const Architecture& architecture) {
  const std::string prefix = find_wrapper_prefix(
      file.tensors, build_graph(architecture, 0, {}).declarations().front().name);
  WeightFile converted;
  for (const auto& [stored_name, tensor] : file.tensors) {
    std::string name = stored_name.substr(stored_name.starts_with(prefix) ? prefix.size() : 0);
    for (const auto& [from, to] : architecture.renamings) {
      if (const std::size_t start = name.find(from); start != std::string::npos) {
        name.replace(start, from.size(), to);
      }
    }
    if (!is_for_training_only(name) && !converted.tensors.emplace(name, tensor).second) {
      throw InputError(
          "The weights hold '{0}' both with and without the prefix '{1}'. Save one "
          "network on its own.",
          name, prefix);
    }
  }
  for (const auto& [name, module] : file.modules) {
    if ((name + ".").starts_with(prefix)) {
      const std::string relative = name.substr(std::min(name.size(), prefix.size()));
      if (!is_for_training_only(relative)) {
        converted.modules.emplace(relative, module);
      }
    }
  }
  return converted;
}

// timm stores some dense layers as convolutions over their whole input.
bool fits_declaration(const Shape& stored, const Shape& declared) {
  const bool is_dense_layer = declared.size() == 2 && stored.size() == 4;
  return stored == declared || (is_dense_layer && stored[0] == declared[0] &&
                                count_elements(stored) == count_elements(declared));
}

std::optional<std::string> find_tensor_mismatch(const StoredTensors& file, const Graph& graph) {
  std::set<std::string> declared;
  for (const auto& [name, shape, initial] : graph.declarations()) {
    const auto stored = file.find(name);
    if (stored == file.end()) {
      return std::format("it has no tensor '{}'", name);
    }
    if (!fits_declaration(stored->second.shape, shape)) {
      return std::format("its '{}' is {}, not {}", name, describe_shape(stored->second.shape),
                         describe_shape(shape));
    }
    declared.insert(name);
  }
  for (const auto& [name, tensor] : file) {
    if (!declared.contains(name)) {
      return std::format("it has an unexpected tensor '{}'", name);
    }
  }
  return std::nullopt;
}

std::size_t count_classes(const StoredTensors& file, const Architecture& architecture) {
  const auto classifier = file.find(architecture.classifier + ".weight");
  return classifier == file.end() || classifier->second.shape.empty() ? 0
                                                                      : classifier->second.shape[0];
}

std::optional<std::string> find_mismatch(const WeightFile& file, const Architecture& architecture) {
  return find_tensor_mismatch(
      file.tensors, build_graph(architecture, count_classes(file.tensors, architecture), {}));
}

void require_stock_structure(const WeightFile& file, const Architecture& architecture,
                             const std::filesystem::path& path) {
  const Graph graph = build_graph(architecture, 0, {});
  if (const auto change = find_structural_change(file.modules, graph, architecture.global_pool)) {
    throw InputError(
        "The module in {0} is not the stock {1}: {2}. Use it from Python with from_torch, or save "
        "its state_dict to run its weights in the stock {1}.",
        path.string(), architecture.name, *change);
  }
}

std::string suggest_architecture(const WeightFile& stored) {
  for (const Architecture& architecture : get_architectures()) {
    if (!find_mismatch(convert_to_timm_names(stored, architecture), architecture)) {
      return std::format("They fit {0}: give them as {0}:PATH.", architecture.name);
    }
  }
  return "Give weights under timm's or torchvision's names, or use the model from Python.";
}

// Weights are read as layers first run, by when training may have saved over the user's file.
std::function<void()> guard_against_change(const std::filesystem::path& relative_path) {
  const std::filesystem::path path = std::filesystem::absolute(relative_path);
  return [path, written = std::filesystem::last_write_time(path)] {
    std::error_code error;
    if (std::filesystem::last_write_time(path, error) != written) {
      throw InputError("{} changed after it was opened. Open the model again.", path.string());
    }
  };
}

}  // namespace

NetworkWeights open_stored_weights(const Architecture& architecture, const WeightOrigin& origin) {
  const WeightFile stored = open_weight_file(origin.path);
  const WeightFile converted = convert_to_timm_names(stored, architecture);
  if (const auto mismatch = find_mismatch(converted, architecture)) {
    throw InputError("{} does not hold weights for {}: {}. {}", origin.path.string(),
                     architecture.name, *mismatch, suggest_architecture(stored));
  }
  require_stock_structure(converted, architecture, origin.path);
  const auto file = std::make_shared<const StoredTensors>(converted.tensors);
  const bool is_users_own = origin.checksum.empty();
  const auto require_unchanged = is_users_own ? guard_against_change(origin.path) : [] {
  };

  const auto read = [=](const WeightDeclaration& declaration) {
    require_unchanged();
    const Tensor values = file->at(declaration.name).read();
    if (!is_all_finite(values.values())) {
      throw InputError(
          "'{}' in {} holds NaN or infinity. Use a checkpoint from before training diverged.",
          declaration.name, origin.path.string());
    }
    // A dense layer keeps what it is given, which must not be a view of a file that may change.
    return is_users_own && declaration.shape.size() == 2 ? values.clone() : values;
  };
  const auto provenance = [=, path = std::filesystem::absolute(origin.path)] {
    const std::string checksum =
        is_users_own ? get_cached_sha256(path, get_silent_progress()) : origin.checksum;
    require_unchanged();
    return std::map<std::string, std::string>{{"weights", origin.description},
                                              {"sha256", checksum}};
  };
  return {read, count_classes(*file, architecture), ObserverKind::kTrained, provenance};
}

}  // namespace trompe
