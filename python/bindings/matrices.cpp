#include <nlohmann/json.hpp>

#include "long_call.hpp"
#include "trompe/commands/compare.hpp"
#include "trompe/commands/rdm.hpp"

namespace trompe::python {
namespace {

using GivenRdmInput = std::variant<ImageSource, Tensor, Matrix, std::vector<Path>>;

RdmInput to_rdm_input(const GivenRdmInput& given) {
  const auto convert = [](const auto& input) -> RdmInput {
    if constexpr (requires { input.rank(); }) {
      return LabelledFeatures{make_feature_rows(input)};
    } else {
      return input;
    }
  };
  return std::visit(convert, given);
}

std::pair<DistanceMatrix, std::string> compute_matrix(const GivenRdmInput& rows,
                                                      const std::optional<GivenRdmInput>& columns,
                                                      const std::optional<ObserverHandle>& model,
                                                      const std::string& layer,
                                                      const std::string& metric) {
  RdmRequest request{.rows = to_rdm_input(rows),
                     .columns = columns.transform(to_rdm_input),
                     .options = {find_metric(metric), layer}};
  if (model) {
    request.model = model->observer;
  }
  const RdmResult result =
      long_call([&](Progress& progress) { return run_rdm(request, progress); });
  return {result.matrix, result.description};
}

nb::dict compare_inputs(const std::vector<MatrixInput>& matrices,
                        const std::vector<MatrixInput>& participants,
                        const std::optional<MatrixInput>& control, const Names& measures,
                        std::size_t permutations, std::size_t bootstraps, std::uint64_t seed) {
  const CompareRequest request{
      matrices,
      participants,
      control,
      find_similarities(measures),
      {.permutations = permutations, .bootstraps = bootstraps, .seed = seed}};
  return to_python_columns(
      long_call([&](Progress& progress) { return run_compare(request, progress); }));
}

}  // namespace

void bind_matrices(nb::module_& module) {
  nb::class_<DistanceMatrix>(module, "DistanceMatrix")
      .def(nb::init<Matrix, Names, Names, std::string>())
      .def("parts",
           [](const DistanceMatrix& matrix) {
             return nb::make_tuple(matrix.values, matrix.row_labels, matrix.column_labels,
                                   matrix.metric);
           })
      .def("save", [](const DistanceMatrix& matrix, const Path& path,
                      const std::string& description, bool force) {
        write_distance_matrix(path, matrix, Json::parse(description), overwrite_if(force));
      });
  nb::class_<NamedMatrix>(module, "NamedMatrix").def(nb::init<std::string, DistanceMatrix>());

  module.def("rdm", compute_matrix, "rows"_a, "columns"_a.none(), "model"_a.none(), "layer"_a,
             "metric"_a);
  module.def("read_matrices", read_distance_matrices);
  module.def("compare", compare_inputs, "matrices"_a, "participants"_a, "control"_a.none(),
             "measures"_a, "permutations"_a, "bootstraps"_a, "seed"_a);
}

}  // namespace trompe::python
