#include "trompe/replication/sets/study_set.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "trompe/analysis/statistics.hpp"
#include "trompe/core/enum_names.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/indices.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/io/images.hpp"
#include "trompe/observation/study_observers.hpp"
#include "trompe/results/results_directory.hpp"
#include "trompe/stimuli/render.hpp"

namespace trompe {
namespace {

/// The image that represents `stimulus` in the columns of a matrix of this kind.
std::optional<std::size_t> find_image(const StudyStimulus& stimulus, MatrixKind kind) {
  switch (kind) {
    case MatrixKind::kStimuli:
    case MatrixKind::kSubset:
    case MatrixKind::kTrue:
      return stimulus.image;
    case MatrixKind::kReversed:
      return stimulus.reversed;
    default:
      return stimulus.partner;
  }
}

/// Stimuli with the same partner share a column.
MatrixPlan pair_with_partners(const StudySet& set, MatrixKind kind) {
  MatrixPlan plan{.kind = kind, .name = to_string(kind), .row_title = "True figure"};
  plan.title = "true against " + plan.name;
  plan.column_title = plan.name + " figure";
  plan.column_title[0] = static_cast<char>(std::toupper(plan.name[0]));
  std::map<std::size_t, std::size_t> columns_by_image;
  for (std::size_t index = 0; index < set.stimuli.size(); ++index) {
    if (const std::optional<std::size_t> partner = find_image(set.stimuli[index], kind)) {
      const auto [entry, is_new] = columns_by_image.emplace(*partner, plan.column_stimuli.size());
      if (is_new) {
        plan.column_stimuli.push_back(index);
      }
      plan.row_stimuli.push_back(index);
      plan.pairs.push_back(entry->second);
    }
  }
  return plan;
}

}  // namespace

void require_set_size(std::size_t count, std::string_view source) {
  // Distances between stimuli set the scale, and their number grows with the square.
  constexpr std::size_t kMinCount = 2;
  constexpr std::size_t kMaxCount = 2000;
  if (count < kMinCount || count > kMaxCount) {
    throw InputError("{} must have from {} to {} stimuli, but has {}. {}", source, kMinCount,
                     kMaxCount, count,
                     count < kMinCount ? "Add images, or levels of a factor." : "Split it.");
  }
}

Image StudyImage::draw(std::size_t size) const {
  return scene ? render_scene(*scene, size) : fit(decode_image(file, label), size);
}

Image StudyImage::fit(const Image& pixels, std::size_t size) const {
  return is_stretched ? resize_by_area(pixels, size, size) : fit_to_input(pixels, size);
}

std::size_t StudySet::add_image(StudyImage image) {
  const auto found = std::ranges::find_if(images, [&](const StudyImage& other) {
    return other.scene == image.scene && other.file == image.file;
  });
  if (found != images.end()) {
    return found - images.begin();
  }
  images.push_back(std::move(image));
  return images.size() - 1;
}

const Cell& StudySet::get_level(std::size_t stimulus, std::string_view factor) const {
  return stimuli[stimulus].levels.at(std::ranges::find(factors, factor) - factors.begin());
}

double StudySet::get_number(std::size_t stimulus, std::string_view factor) const {
  return std::get<double>(get_level(stimulus, factor));
}

std::size_t StudySet::count_stand_ins() const {
  return std::ranges::count(stimuli, SettingSource::kStandIn, &StudyStimulus::setting_source);
}

double StudySet::get_human_offset() const {
  if (analysis.kind != AnalysisKind::kOppositeFins) {
    return NAN;
  }
  const auto get_setting = [](const StudyStimulus& stimulus) {
    return stimulus.setting.value();
  };
  return 2 * mean(transform_to_vector(stimuli, get_setting));
}

std::string StudySet::get_section() const {
  return analysis.claims.empty() ? "set-" + name : name;
}

std::string StudySet::get_directory() const {
  return to_stored_component(to_path_component(name));
}

void StudySet::add_matrix(MatrixPlan plan, MatrixKind row_kind) {
  for (const std::size_t stimulus : plan.row_stimuli) {
    plan.rows.push_back(find_image(stimuli[stimulus], row_kind).value());
  }
  for (const std::size_t stimulus : plan.column_stimuli) {
    plan.columns.push_back(find_image(stimuli[stimulus], plan.kind).value());
  }
  matrices.push_back(std::move(plan));
}

void StudySet::add_stimulus_matrix(bool is_shown) {
  add_square_matrix({.name = to_string(MatrixKind::kStimuli),
                     .title = "all stimuli",
                     .is_shown = is_shown,
                     .row_stimuli = make_first_indices(stimuli.size())});
}

void StudySet::add_square_matrix(MatrixPlan plan) {
  plan.row_title = plan.column_title = "Stimulus";
  plan.column_stimuli = plan.row_stimuli;
  add_matrix(std::move(plan), MatrixKind::kStimuli);
}

void StudySet::add_partner_matrices(MatrixKind kind, bool is_shown) {
  for (const MatrixKind column_kind : {kind, MatrixKind::kReversed}) {
    MatrixPlan plan = pair_with_partners(*this, column_kind);
    plan.is_shown = is_shown;
    if (!plan.pairs.empty()) {
      add_matrix(std::move(plan), MatrixKind::kStimuli);
    }
  }
}

}  // namespace trompe
