#include "trompe/responses/import/importer.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <set>

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/io/text.hpp"
#include "trompe/responses/export_format.hpp"
#include "trompe/responses/import/categories.hpp"
#include "trompe/responses/import/choices.hpp"
#include "trompe/responses/import/conditions.hpp"
#include "trompe/responses/import/levels.hpp"
#include "trompe/responses/import/percepts.hpp"

namespace trompe {
namespace {

constexpr std::array kSharedFields = {Field::kParticipant, Field::kIllusion, Field::kPractice,
                                      Field::kTimedOut};
constexpr std::array kPerceptFields = {Field::kPercept, Field::kDuration, Field::kDurationMs,
                                       Field::kTime,    Field::kTimeMs,   Field::kSession,
                                       Field::kBlock,   Field::kTrial};

bool has_percepts(const TrialTable& trials) {
  return trials.has(Field::kPercept) &&
         (trials.has(Field::kDuration) || trials.has(Field::kDurationMs) ||
          trials.has(Field::kTime) || trials.has(Field::kTimeMs));
}

/// Resolves every field that may be used, except those of a choice.
TrialTable make_trial_table(ParsedTable table, const ImportOptions& options) {
  TrialTable trials(std::move(table), options);
  const ParsedTable& parsed = trials.get_table();
  // A column named `timeout` may instead hold the time limit.
  const auto is_flag = [&](std::size_t row) {
    return is_one_of(trials.get_text(row, Field::kTimedOut),
                     {"", "0", "1", "true", "false", "yes", "no"});
  };
  if (!trials.is_mapped(Field::kTimedOut) &&
      !std::ranges::all_of(std::views::iota(0UZ, trials.get_row_count()), is_flag)) {
    trials.set_columns(Field::kTimedOut, {});
  }
  std::vector fields = {Field::kBias, Field::kRanking, Field::kRating};
  fields.append_range(kSharedFields);
  if (has_percepts(trials)) {
    fields.append_range(kPerceptFields);
  }
  std::ranges::for_each(fields, [&](Field field) { trials.resolve_field(field); });
  for (std::size_t row = 0; trials.is_export() && row < trials.get_row_count(); ++row) {
    if (parsed.number(row, parsed.require_column(kExportFormatColumn)) > kExportFormat) {
      throw InputError("{} was exported by a newer trompe. Update trompe to read it.",
                       parsed.source);
    }
  }
  return trials;
}

void require_response_columns(const TrialTable& trials) {
  if (trials.is_export() || has_percepts(trials) || trials.has(Field::kBias) ||
      trials.has(Field::kRanking) || trials.has(Field::kRating)) {
    return;
  }
  const bool has_context = trials.has(Field::kContext) || trials.has(Field::kStrength);
  const bool has_outcome =
      trials.has(Field::kChoseFirst) || trials.has(Field::kResponse) || trials.has(Field::kCorrect);
  std::string problem =
      "has no column of responses. It needs bias; ranking; rating; context, difference and "
      "response; or percept with duration or time. Name the column, as in --column bias=NAME";
  if (trials.has(Field::kDifference) && has_outcome) {
    problem =
        "has no column context or strength. Give --column context=NAME, or --set context=VALUE if "
        "it is the same on all trials";
  } else if (has_context && (has_outcome || trials.has(Field::kDifference))) {
    problem = std::format("has no column {0}. Give --column {0}=NAME",
                          has_outcome ? "difference" : "response");
  }
  throw InputError("{} {}. Its columns are: {}.", trials.get_table().source, problem,
                   excerpt(join(trials.get_table().columns, ", "), 600));
}

}  // namespace

class Importer::TableReader {
 public:
  TableReader(Importer& importer, ParsedTable table, const std::string& default_code)
      : responses_(importer.responses_),
        trials_(make_trial_table(std::move(table), importer.options_)),
        filter_(trials_, importer.options_),
        choices_(trials_, filter_, importer.options_.answers),
        conditions_(trials_, importer.options_, importer.labels_),
        percepts_(trials_, importer.options_.answers),
        participants_(
            trials_, importer.options_, importer.participants_, default_code,
            [&](std::size_t row) { return find_kind(row).has_value(); }, responses_.notes) {
    if (!choices_.is_available()) {
      require_response_columns(trials_);
    }
    if (trials_.is_export()) {
      catch_column_ = trials_.get_table().find_column(kCatchColumn);
      excluded_column_ = trials_.get_table().find_column(kExcludedColumn);
    }
  }

  void read(Progress& progress) {
    for (std::size_t row = 0; row < trials_.get_row_count(); ++row) {
      progress.throw_if_cancelled();
      ++responses_.rows_read;
      if (const auto reason = read_row(row)) {
        ++responses_.excluded_counts[to_string(*reason)];
      }
    }
    percepts_.finish(responses_);
  }

  /// Such as "participant=Subject, bias=Error".
  std::string describe_used_columns() const {
    const std::vector<std::string>& names = trials_.get_table().columns;
    std::vector<std::string> parts;
    for (const Field field : used_fields_) {
      for (const std::size_t column : trials_.get_columns(field)) {
        parts.push_back(std::format("{}={}", get_field_names(field).name, excerpt(names[column])));
      }
    }
    for (const auto& [name, column] : conditions_.get_used_columns()) {
      parts.push_back(std::format("{}={}", name, excerpt(names[column])));
    }
    return join(parts, ", ");
  }

 private:
  std::optional<ResponseKind> find_kind(std::size_t row) const {
    const auto is_filled = [&](Field field) {
      return !trials_.get_text(row, field).empty();
    };
    if (choices_.is_available() && is_filled(Field::kDifference)) {
      return ResponseKind::kChoice;
    }
    if (percepts_.is_report(row)) {
      return ResponseKind::kPercept;
    }
    if (is_filled(Field::kBias)) {
      return ResponseKind::kSetting;
    }
    if (is_filled(Field::kRanking)) {
      return ResponseKind::kRanking;
    }
    const bool is_rated =
        is_filled(Field::kRating) ||
        (has_verbal_ratings_ && is_one_of(trials_.get_raw_text(row, Field::kRating), {"none"}));
    return is_rated ? std::optional(ResponseKind::kRating) : std::nullopt;
  }

  /// Returns the reason to exclude the row, if there is one.
  std::optional<ExclusionReason> read_row(std::size_t row) {
    const ParsedTable& table = trials_.get_table();
    const auto participant = participants_.read(row);
    if (!participant) {
      return participant.error();
    }
    if (excluded_column_ && !table.is_missing(row, *excluded_column_)) {
      // The design's own rule supplies this reason.
      ++responses_.excluded_counts[table.text(row, *excluded_column_)];
      return std::nullopt;
    }
    if (const auto reason = filter_.find_exclusion(row)) {
      return reason;
    }
    if (catch_column_ && table.number(row, *catch_column_) == 1) {
      return ExclusionReason::kCatchTrial;
    }
    const auto kind = find_kind(row);
    if (!kind || participant->empty()) {
      return kind ? ExclusionReason::kNoParticipant : ExclusionReason::kNoResponse;
    }
    const StimulusKey stimulus = conditions_.read(row, *kind);
    responses_.spellings.try_emplace(stimulus.figure, conditions_.get_spelling(row));
    switch (*kind) {
      case ResponseKind::kSetting:
        used_fields_.insert(Field::kBias);
        responses_.settings.push_back(
            {*participant, stimulus, *trials_.get_number(row, Field::kBias)});
        break;
      case ResponseKind::kRanking:
        used_fields_.insert(Field::kRanking);
        responses_.rankings.push_back({*participant, stimulus, read_ranking(trials_, row)});
        break;
      case ResponseKind::kRating:
        used_fields_.insert(Field::kRating);
        responses_.ratings.push_back({*participant, stimulus, read_rating(trials_, row)});
        break;
      case ResponseKind::kPercept:
        used_fields_.insert_range(kPerceptFields);
        percepts_.add(row, *participant, stimulus);
        break;
      case ResponseKind::kChoice:
        used_fields_.insert_range(choices_.get_used_fields());
        return choices_.read(row, *participant, stimulus, responses_.choices);
    }
    return std::nullopt;
  }

  Responses& responses_;
  TrialTable trials_;
  RowFilter filter_;
  ChoiceReader choices_;
  ConditionReader conditions_;
  PerceptReader percepts_;
  bool has_verbal_ratings_ = has_verbal_ratings(trials_);
  ParticipantReader participants_;
  std::optional<std::size_t> catch_column_;
  std::optional<std::size_t> excluded_column_;
  std::set<Field> used_fields_{std::from_range, kSharedFields};
};

void Importer::add(ParsedTable table, const std::string& default_code) {
  const std::string name = std::filesystem::path(table.source).filename().string();
  responses_.sources.push_back(name);
  TableReader reader(*this, std::move(table), default_code);
  reader.read(progress_);
  column_uses_[reader.describe_used_columns()].push_back(name);
}

Responses Importer::finish() {
  for (const std::string& code : options_.exclude) {
    if (!participants_.codes.contains(code)) {
      throw InputError("There is no participant '{}' to exclude. The participants are: {}.", code,
                       excerpt(join(participants_.codes.list_labels(), ", "), 600));
    }
  }
  std::vector<std::string> notes;
  for (const auto& [columns, names] : column_uses_) {
    notes.push_back(std::format(
        "Columns used in {}{}: {}.", names.front(),
        names.size() > 1 ? std::format(" and {} more", names.size() - 1) : "", columns));
  }
  if (responses_.participants().empty()) {
    std::string reasons;
    for (const auto& [reason, count] : responses_.excluded_counts) {
      reasons += std::format("; {}: {}", reason, count);
    }
    throw InputError("There are no responses to use in {} (rows: {}{}). {}",
                     join(responses_.sources, ", "), responses_.rows_read, reasons,
                     join(notes, " "));
  }
  if (!participants_.unfinished_participants.empty()) {
    notes.push_back(std::format(
        "These participants did not finish their sessions, and their responses so far are used "
        "unless you give --exclude: {}.",
        join(participants_.unfinished_participants, ", ")));
  }
  responses_.notes.insert_range(responses_.notes.begin(), notes);
  merge_rounded_levels(responses_);
  return std::move(responses_);
}

}  // namespace trompe
