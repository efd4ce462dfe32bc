#include "trompe/commands/models.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "trompe/core/error.hpp"
#include "trompe/core/record_table.hpp"
#include "trompe/nn/hub_model.hpp"
#include "trompe/nn/network.hpp"

namespace trompe {
namespace {

struct ArchitectureRow {
  std::string model;
  bool in_paper = false;
  double million_parameters = 0;
  std::size_t input = 0;
  std::string normalisation;
  std::string weights;

  TROMPE_FIELDS(model, in_paper, million_parameters, input, normalisation, weights)
};

struct ModuleRow {
  std::string layer;
  std::string alias;
  std::size_t channels = 0;
  std::size_t height = 0;
  std::size_t width = 0;

  TROMPE_FIELDS(layer, alias, channels, height, width)
};

std::size_t count_parameters(const Graph& graph) {
  std::size_t count = 0;
  for (const WeightDeclaration& declaration : graph.declarations()) {
    const bool is_statistic = declaration.name.contains(".running_");
    count += is_statistic ? 0 : count_elements(declaration.shape);
  }
  return count;
}

std::vector<ArchitectureRow> list_architectures() {
  std::vector<ArchitectureRow> rows;
  for (const Architecture& architecture : get_architectures()) {
    const Graph graph = build_graph(architecture, architecture.class_count, {});
    rows.push_back({architecture.name, std::ranges::contains(get_paper_models(), architecture.name),
                    static_cast<double>(count_parameters(graph)) / 1e6, architecture.input_size,
                    get_normalisation_name(architecture.normalisation), architecture.weights});
  }
  return rows;
}

std::vector<ModuleRow> list_modules(const Architecture& architecture) {
  const Graph graph = build_graph(architecture, architecture.class_count, {});
  std::multimap<NodeId, std::string> modules_by_node;
  for (const auto& [module, node] : graph.modules()) {
    modules_by_node.emplace(node, module);
  }
  std::vector<ModuleRow> rows;
  for (const auto& [node, module] : modules_by_node) {
    const std::size_t index =
        std::ranges::find(architecture.layers, module) - architecture.layers.begin();
    const MapShape& shape = graph.nodes()[node].shape;
    rows.push_back({module, index < kStandardLayers.size() ? kStandardLayers[index] : "",
                    shape.channels, shape.height, shape.width});
  }
  return rows;
}

}  // namespace

Table run_models(const ModelsRequest& request, Progress& progress) {
  if (!request.model) {
    return to_table(list_architectures());
  }
  const ResolvedArchitecture architecture = resolve_architecture(*request.model, progress);
  if (!architecture) {
    throw InputError("Cannot list the layers of {}: {}.", request.model->name,
                     architecture.error());
  }
  return to_table(list_modules(*architecture));
}

}  // namespace trompe
