#include "trompe/commands/measure.hpp"

#include <nanobind/stl/shared_ptr.h>

#include "long_call.hpp"
#include "model_choices.hpp"
#include "trompe/measurement/fitted_readout.hpp"

namespace trompe::python {
namespace {

void bind_measure_options(nb::module_& module) {
  nb::class_<MeasureOptions>(module, "MeasureOptions")
      .def(nb::init<>())
      .def_rw("figures", &MeasureOptions::figures)
      .def_rw("responders", &MeasureOptions::responders)
      .def_rw("layers", &MeasureOptions::layers)
      .def_rw("strengths", &MeasureOptions::strengths)
      .def_rw("sigma", &MeasureOptions::sigma, nb::for_setter(nb::arg("value").none()))
      .def_rw("has_controls", &MeasureOptions::has_controls)
      .def_rw("training_count", &MeasureOptions::training_count)
      .def_rw("shift_count", &MeasureOptions::shift_count)
      .def_rw("seed", &MeasureOptions::seed)
      .def_rw("includes_sensitivity", &MeasureOptions::includes_sensitivity)
      .def("set_models",
           [](MeasureOptions& options, const GivenModels& models) {
             options.models = to_model_choices(models);
           })
      .def("set_parameters",
           [](MeasureOptions& options, const NamedValues& values) {
             options.parameters = to_assignments(values);
           })
      .def("set_responses", [](MeasureOptions& options, const Responses& responses) {
        options.responses = std::make_shared<const Responses>(responses);
      });
}

void bind_fitted_readout(nb::module_& module) {
  nb::class_<FittedReadout>(module, "FittedReadout")
      .def_ro("weights", &FittedReadout::weights)
      .def_ro("intercept", &FittedReadout::intercept)
      .def("get_layers", [](const FittedReadout& readout) { return readout.request.layers; })
      .def("get_estimates",
           [](const FittedReadout& readout) {
             return to_python_columns(to_table(readout.estimates));
           })
      .def("get_bias_terms", [](const FittedReadout& readout,
                                std::size_t index) { return readout.bias_terms.at(index); })
      .def(
          "predict",
          [](const FittedReadout& readout, const ImageSource& images) {
            return long_call([&](Progress& progress) { return readout.predict(images, progress); });
          })
      .def("predict_test_images", [](const FittedReadout& readout) {
        return to_python_columns(to_table(
            long_call([&](Progress& progress) { return readout.predict_test_images(progress); })));
      });
  module.def("fit_readout",
             [](const MeasureOptions& options, const std::string& layer, bool is_transformed) {
               return long_call([&](Progress& progress) {
                 return fit_readout(options, layer, is_transformed, progress);
               });
             });
}

}  // namespace

void bind_measure(nb::module_& module) {
  bind_measure_options(module);
  bind_fitted_readout(module);
  module.def("find_measurable_figures",
             [](const Names& names) { return find_measurable_figures(names); });
  nb::class_<MeasureRequest>(module, "MeasureRequest")
      .def(nb::init<>())
      .def_rw("options", &MeasureRequest::options)
      .def_rw("device", &MeasureRequest::device)
      .def_rw("parts", &MeasureRequest::parts)
      .def_rw("scores_file", &MeasureRequest::scores_file)
      .def("run", [](const MeasureRequest& request, const RunOptions& options) {
        return long_call(
            [&](Progress& progress) { return run_measure(request, options, progress).results; });
      });
}

}  // namespace trompe::python
