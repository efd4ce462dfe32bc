
#include <algorithm>
#include <format>

#include "trompe/commands/bistable/bistable_results.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/rounding.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMaxPreviewPoints = 500;
constexpr std::size_t kMaxPreviewFrames = 101;

// The mean over each `bin` cells, which keeps a thin barrier and fine fringes from being missed.
template <typename Value>
std::vector<double> bin_cells(std::span<const Value> values, std::size_t bin) {
  std::vector<double> means;
  for (std::size_t first = 0; first < values.size(); first += bin) {
    const std::span<const Value> part = values.subspan(first, std::min(bin, values.size() - first));
    means.push_back(mean(std::vector<double>(part.begin(), part.end())));
  }
  return means;
}

// Rows of `bistable-well` name its columns, and its frames' labels are their steps.
void add_density_preview(const OscillatorRun& run, Results& results) {
  const std::size_t bin = divide_rounding_up(run.well.cells() - 1, kMaxPreviewPoints);
  const std::vector<double> potential = bin_cells(run.well.potential(), bin);
  std::vector<WellRow> well;
  for (std::size_t point = 0; point < potential.size(); ++point) {
    const std::size_t last_cell = std::min((point + 1) * bin, run.well.cells()) - 1;
    well.push_back({(point * bin + last_cell) / 2.0 * run.well.cell_size(), potential[point]});
  }
  results.add_rows(well);

  const std::size_t frames = std::min(run.density.extent(0), kMaxPreviewFrames);
  Tensor preview({frames, potential.size()});
  Axis steps = {"step"};
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const std::size_t chosen = frame == 0 ? 0 : frame * (run.density.extent(0) - 1) / (frames - 1);
    std::ranges::copy(bin_cells(run.density.row(chosen), bin), preview.row(frame).begin());
    steps.labels.push_back(std::to_string(run.trace[chosen].step));
  }
  results.matrices["bistable-density-preview"] = {
      preview, {steps, {"point"}}, {{"unit", "1/nm"}, {"energy_ev", format_value(run.energy)}}};
}

std::string describe_oscillator_run(const OscillatorRun& run) {
  const Parameter& barrier = get_oscillator_parameters().front();
  const double steps = run.values.number("steps");
  std::string text = std::format(
      "After {:.0f} steps ({:.4g} fs) with a barrier of {} eV, P(|0⟩) = {:.5f} and P(|1⟩) = "
      "{:.5f}.",
      steps, steps * run.time_step, run.values.number("barrier"), run.p0, 1 - run.p0);
  if (run.values.at(barrier.name) == barrier.default_value) {
    text +=
        " Maksymov's paper gives no height for its barrier. This one was chosen to give its 0.35 "
        "and 0.65, so that agreement is no evidence.";
  }
  return text;
}

}  // namespace

void add_oscillator_results(const OscillatorRun& run, const std::vector<BarrierSweepRow>& sweep,
                            Results& results) {
  results.add_rows(run.trace);
  if (!sweep.empty()) {
    results.add_rows(sweep);
  }
  results.matrices["bistable-density"] = {run.density, {{"frame"}, {"cell"}}, {{"unit", "1/nm"}}};
  results.excluded_from_report.insert("bistable-density");
  add_density_preview(run, results);
  results.sentences.push_back({"bistable-oscillator", describe_oscillator_run(run)});

  auto& metadata = results.provenance["bistable oscillator"];
  for (const Parameter& parameter : get_oscillator_parameters()) {
    const double value =
        parameter.name == "time-step" ? run.time_step : run.values.number(parameter.name);
    metadata[parameter.name] = std::format("{}{}{}", format_number(value),
                                           parameter.unit.empty() ? "" : " ", parameter.unit);
  }
  metadata["energy"] = std::format("{:.6g} eV", run.energy);
  metadata["drift of the conserved norm"] = std::format("{:.2g}", run.norm_drift);
}

}  // namespace trompe
