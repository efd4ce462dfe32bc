#include "trompe/replication/sets/set_tables.hpp"

#include <cmath>
#include <format>

#include "trompe/core/parallel.hpp"
#include "trompe/io/images.hpp"
#include "trompe/observation/study_observers.hpp"
#include "trompe/results/results_directory.hpp"
#include "trompe/stimuli/export.hpp"
#include "trompe/stimuli/render.hpp"

namespace trompe {
namespace {

/// The size at which the pixel control and most networks see a stimulus.
constexpr std::size_t kSavedImageSize = 224;

struct SetRow {
  static constexpr std::string_view kTable = "sets";
  std::string set, title, description;
  AnalysisKind design = AnalysisKind::kGeneral;
  std::string conditions_table, stand_in_source, section, paper_figure;
  /// An example stimulus.
  std::string picture;
  double human_offset_px = 0;
  TROMPE_FIELDS(set, title, description, design, conditions_table, stand_in_source, section,
                paper_figure, picture, human_offset_px)
};

struct UnitRow {
  static constexpr std::string_view kTable = "units";
  std::string set, parameter, unit;
  TROMPE_FIELDS(set, parameter, unit)
};

struct StimulusRow {
  static constexpr std::string_view kTable = "stimuli";
  std::string set, stimulus, picture;
  std::optional<std::string> partner, reversed;
  std::optional<double> setting;
  SettingSource setting_source = SettingSource::kNone;
  std::size_t people = 0;
  std::optional<double> answer, answer_lo, answer_hi;
  TROMPE_FIELDS(set, stimulus, picture, partner, reversed, setting, setting_source, people, answer,
                answer_lo, answer_hi)
};

struct MatrixRow {
  static constexpr std::string_view kTable = "matrices";
  std::string set, matrix, title, row_title, column_title;
  bool is_paired = false;
  bool is_shown = false;
  TROMPE_FIELDS(set, matrix, title, row_title, column_title, is_paired, is_shown)
};

enum class MatrixAxis { kRow, kColumn };
constexpr auto get_enum_names(MatrixAxis) {
  return std::array{"row", "column"};
}

struct MatrixAxisRow {
  static constexpr std::string_view kTable = "matrix-axes";
  std::string set, matrix;
  MatrixAxis axis = MatrixAxis::kRow;
  std::string stimulus, picture;
  std::optional<std::size_t> paired_column;
  TROMPE_FIELDS(set, matrix, axis, stimulus, picture, paired_column)
};

/// A user's JPEG is probably a photograph, which PNG would store in ten times the bytes.
bool is_jpeg(const StudyImage& image) {
  return image.file.starts_with("\xff\xd8");
}

std::string get_image_stem(const StudySet& set, std::size_t image) {
  return std::format("stimuli/{}/{}", set.get_directory(),
                     to_stored_component(get_stimulus_file_stem(image, set.images[image].label)));
}

std::string get_image_path(const StudySet& set, std::size_t image) {
  return get_image_stem(set, image) + (is_jpeg(set.images[image]) ? ".jpg" : ".png");
}

void add_images(const StudySet& set, Results& results, Progress& progress) {
  std::vector<std::string> files(set.images.size());
  Task task(progress, "Drawing " + set.name, files.size());
  parallel_for(files.size(), [&](std::size_t index) {
    const StudyImage& image = set.images[index];
    if (image.scene) {
      files[index] = scene_to_png(*image.scene, kSavedImageSize);
    } else {
      const Image pixels = image.draw(kSavedImageSize);
      files[index] = is_jpeg(image) ? encode_jpeg(pixels) : encode_png(pixels);
    }
    task.advance();
  });
  for (std::size_t index = 0; index < files.size(); ++index) {
    results.images[get_image_path(set, index)] = std::move(files[index]);
    if (const std::optional<Scene>& scene = set.images[index].scene) {
      const std::string path = get_image_stem(set, index) + ".svg";
      results.images[path] = scene_to_svg(*scene);
      results.excluded_from_report.insert(path);
    }
  }
}

std::vector<StimulusRow> list_stimuli(const StudySet& set) {
  const auto get_path = [&](std::size_t image) {
    return get_image_path(set, image);
  };
  std::vector<StimulusRow> rows;
  for (const StudyStimulus& stimulus : set.stimuli) {
    const HumanMean response = stimulus.response.value_or(HumanMean{NAN, NAN, NAN});
    rows.push_back({set.name, stimulus.label, get_path(stimulus.image),
                    stimulus.partner.transform(get_path), stimulus.reversed.transform(get_path),
                    stimulus.setting, stimulus.setting_source, response.by_participant.size(),
                    response.mean, response.lo, response.hi});
  }
  return rows;
}

Table tabulate_conditions(const StudySet& set) {
  Table table{.columns = {"stimulus"}};
  table.columns.append_range(set.factors);
  for (const StudyStimulus& stimulus : set.stimuli) {
    table.rows.push_back({stimulus.label});
    table.rows.back().append_range(stimulus.levels);
  }
  return table;
}

std::vector<MatrixAxisRow> list_matrix_axes(const StudySet& set, const MatrixPlan& plan) {
  std::vector<MatrixAxisRow> rows;
  for (std::size_t row = 0; row < plan.rows.size(); ++row) {
    rows.push_back({set.name, plan.name, MatrixAxis::kRow, set.stimuli[plan.row_stimuli[row]].label,
                    get_image_path(set, plan.rows[row]),
                    plan.pairs.empty() ? std::nullopt : std::optional(plan.pairs[row])});
  }
  for (std::size_t column = 0; column < plan.columns.size(); ++column) {
    rows.push_back({set.name, plan.name, MatrixAxis::kColumn,
                    set.stimuli[plan.column_stimuli[column]].label,
                    get_image_path(set, plan.columns[column])});
  }
  return rows;
}

}  // namespace

void add_set_tables(const StudySet& set, Results& results, Progress& progress) {
  add_images(set, results, progress);
  const std::string conditions = "conditions/" + to_path_component(set.name);
  results.tables[conditions] = tabulate_conditions(set);
  results.add_rows<SetRow>(
      {{set.name, set.title, set.description, set.analysis.kind, conditions, set.stand_in_source,
        set.get_section(), set.analysis.paper_figure,
        get_image_path(set, set.stimuli[set.stimuli.size() / 2].image), set.get_human_offset()}});
  std::vector<UnitRow> units;
  for (const auto& [parameter, unit] : set.units) {
    units.push_back({set.name, parameter, unit});
  }
  results.add_rows(units);
  results.add_rows(list_stimuli(set));
  for (const MatrixPlan& plan : set.matrices) {
    results.add_rows<MatrixRow>({{set.name, plan.name, plan.title, plan.row_title,
                                  plan.column_title, !plan.pairs.empty(), plan.is_shown}});
    results.add_rows(list_matrix_axes(set, plan));
  }
  results.provenance["stimuli"][set.name] =
      std::format("{} stimuli. {}", set.stimuli.size(), set.fixed_parameters);
}

}  // namespace trompe
