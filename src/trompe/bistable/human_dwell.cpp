#include "trompe/bistable/human_dwell.hpp"

#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "trompe/core/error.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/io/human_datasets.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMinHumanPhases = 10;

bool is_comparable(const DwellStatistics& pool) {
  return pool.n >= kMinHumanPhases && !std::isnan(pool.gamma_shape);
}

DwellStatistics parse_dwell_statistics(const Json& observer) {
  const auto get_number = [&](const char* key) {
    return observer.at(key).get<double>();
  };
  const auto [lag1_lo, lag1_hi] =
      compute_correlation_interval(get_number("lag1"), get_number("pair_count"));
  return {.observer = observer.at("name").get<std::string>(),
          .n = observer.at("count").get<std::size_t>(),
          .mean = get_number("mean"),
          .cv = get_number("cv"),
          .gamma_shape = get_number("gamma_shape"),
          .gamma_scale = get_number("mean") / get_number("gamma_shape"),
          .lag1 = get_number("lag1"),
          .lag1_lo = lag1_lo,
          .lag1_hi = lag1_hi,
          .mixed_share = get_number("mixed_fraction")};
}

}  // namespace

HumanDwellTimes load_published_dwell_times() {
  const Json dataset = load_human_dataset("necker-cube");
  const Json& dwell = dataset.at("dwell");
  return {
      .credit = std::format(
          "People's figures are computed from the public Necker-cube reports of {}: {} observers, "
          "clear phases only, without the last phase of each block.",
          dataset.at("citation").get<std::string>(), dataset.at("participant_count").get<int>()),
      .analysis = {.observers = transform_to_vector(dwell.at("observers"), parse_dwell_statistics),
                   .pooled = parse_dwell_statistics(dwell.at("pooled"))},
      .shape_distance = dwell.at("shape_distance").get<double>()};
}

bool has_enough_dwell_times(std::span<const PerceptBlock> blocks) {
  return is_comparable(analyse_dwell_times(blocks).pooled);
}

HumanDwellTimes analyse_reported_dwell_times(std::span<const PerceptBlock> blocks,
                                             const std::string& origin) {
  HumanDwellTimes humans = {.analysis = analyse_dwell_times(blocks)};
  const DwellStatistics& pool = humans.analysis.pooled;
  if (!is_comparable(pool)) {
    throw InputError(
        "{} has {} complete, clear percepts. Give percept reports with at least {}, of differing "
        "lengths.",
        origin, pool.n, kMinHumanPhases);
  }
  humans.credit = std::format(
      "People's figures are computed from {}: {} observers, clear phases only, without the last "
      "phase of each block.",
      origin, humans.analysis.observers.size());
  humans.shape_distance =
      compute_distance_from_gamma(humans.analysis.relative_durations, pool.gamma_shape);
  return humans;
}

}  // namespace trompe
