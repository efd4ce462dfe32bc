#include "trompe/commands/bistable.hpp"

#include "long_call.hpp"

namespace trompe::python {
namespace {

void set_networks(BistableRequest& request, const NamedValues& parameters,
                  const std::optional<Shape>& layers, const Shape& frozen,
                  const std::string& random, const std::string& against,
                  const std::vector<Path>& patterns, std::optional<std::size_t> pattern_size) {
  request.network.parameters = to_assignments(parameters);
  request.network.hidden_layers = layers.value_or(request.network.hidden_layers);
  request.network.frozen_layers = frozen;
  request.random_source = random;
  request.other_random_source = against;
  request.pattern_files = patterns;
  request.pattern_size = pattern_size.value_or(request.pattern_size);
}

}  // namespace

void bind_bistable(nb::module_& module) {
  nb::enum_<BistablePart>(module, "BistablePart")
      .value("network", BistablePart::kNetwork)
      .value("oscillator", BistablePart::kOscillator)
      .value("comparison", BistablePart::kComparison);
  nb::class_<BistableRequest>(module, "BistableRequest")
      .def(nb::init<>())
      .def_rw("part", &BistableRequest::part)
      .def_rw("seed", &BistableRequest::seed)
      .def_rw("barrier_heights", &BistableRequest::barrier_heights)
      .def_rw("responses", &BistableRequest::responses)
      .def("set_networks", set_networks, "parameters"_a, "layers"_a.none(), "frozen"_a, "random"_a,
           "against"_a, "patterns"_a, "pattern_size"_a.none())
      .def("set_oscillator",
           [](BistableRequest& request, const NamedValues& oscillator,
              const NamedValues& measurement) {
             request.oscillator = to_assignments(oscillator);
             request.measurement = to_assignments(measurement);
           })
      .def("run", [](const BistableRequest& request, const RunOptions& options) {
        return long_call(
            [&](Progress& progress) { return run_bistable(request, options, progress).results; });
      });

  module.def("bistable_parameters", [] {
    nb::dict parts;
    parts["network"] = to_python_columns(list_parameters(get_necker_network_parameters()));
    parts["oscillator"] = to_python_columns(list_parameters(get_oscillator_parameters()));
    parts["measurement"] = to_python_columns(list_parameters(get_measurement_parameters()));
    return parts;
  });
}

}  // namespace trompe::python
