#include "trompe/replication/analyses/study_similarity.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>

#include "trompe/analysis/comparison.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/indices.hpp"
#include "trompe/core/parallel.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMinStimuliCompared = 4;
/// Resampling a larger set would take longer than running the networks on it.
constexpr std::size_t kMaxStimuliResampled = 200;
constexpr std::size_t kStudyResamples = 500;

struct NetworkSimilarityRow {
  static constexpr std::string_view kTable = "similarity-networks";
  std::string set, first, second;
  double spearman{}, partial{}, partial_lo{}, partial_hi{};
  TROMPE_FIELDS(set, first, second, spearman, partial, partial_lo, partial_hi)
};

struct LayerSimilarityRow {
  static constexpr std::string_view kTable = "similarity-layers";
  std::string set, observer, first, second;
  double spearman{}, partial{};
  TROMPE_FIELDS(set, observer, first, second, spearman, partial)
};

struct HumanSimilarityRow {
  static constexpr std::string_view kTable = "similarity-people";
  std::string set, observer, layer;
  std::size_t matrices{}, stimuli{};
  double spearman{}, partial{}, partial_lo{}, partial_hi{}, partial_p{}, ceiling_lo{}, ceiling_hi{};
  TROMPE_FIELDS(set, observer, layer, matrices, stimuli, spearman, partial, partial_lo, partial_hi,
                partial_p, ceiling_lo, ceiling_hi)
};

/// Each participant's |r_i - r_j| over `stimuli`, with NaN where a response is missing. If no
/// participant has enough responses, the one matrix of the means.
std::vector<Matrix> make_human_matrices(const StudySet& set,
                                        const std::vector<std::size_t>& stimuli) {
  std::vector<double> means;
  std::map<std::string, std::vector<double>> by_participant;
  for (const std::size_t stimulus : stimuli) {
    const HumanMean& response = set.stimuli[stimulus].response.value();
    for (const auto& [participant, value] : response.by_participant) {
      const auto entry = by_participant.try_emplace(participant, stimuli.size(), NAN).first;
      entry->second[means.size()] = value;
    }
    means.push_back(response.mean);
  }
  std::vector<Matrix> matrices;
  for (const auto& [participant, values] : by_participant) {
    const std::size_t count =
        std::ranges::count_if(values, [](double value) { return !std::isnan(value); });
    if (count >= kMinStimuliCompared) {
      matrices.push_back(compute_absolute_differences(values));
    }
  }
  return matrices.empty() ? std::vector{compute_absolute_differences(means)} : matrices;
}

bool is_pixel_result(const SetResult* result) {
  return result->observer->info.kind == ObserverKind::kPixels;
}

/// Compares the matrices of some of a set's stimuli.
class SetComparer {
 public:
  SetComparer(const std::vector<const SetResult*>& results, std::vector<std::size_t> stimuli,
              std::uint64_t seed, Progress& progress)
      : set_(*results.front()->set),
        results_(results),
        stimuli_(std::move(stimuli)),
        seed_(seed),
        progress_(progress),
        pixels_(get_matrix(*std::ranges::find_if(results, is_pixel_result), 0)) {}

  /// At their deepest layers. Pairs of networks, and a network with its control, get an interval.
  std::vector<NetworkSimilarityRow> compare_observers() const {
    std::vector<std::function<NetworkSimilarityRow()>> jobs;
    for (auto first = results_.begin(); first != results_.end(); ++first) {
      for (auto second = first + 1; second != results_.end(); ++second) {
        jobs.emplace_back([this, first, second] { return compare_pair(*first, *second); });
      }
    }
    return run_jobs(jobs);
  }

  std::vector<LayerSimilarityRow> compare_layers() const {
    std::vector<std::function<LayerSimilarityRow()>> jobs;
    for (const SetResult* result : results_) {
      const std::vector<std::string>& layers = result->observer->layers;
      for (std::size_t first = 0; first < layers.size(); ++first) {
        for (std::size_t second = first + 1; second < layers.size(); ++second) {
          jobs.emplace_back([&, result, first, second]() -> LayerSimilarityRow {
            const Matrix one = get_matrix(result, first);
            const Matrix other = get_matrix(result, second);
            return {set_.name,
                    result->observer->info.name,
                    layers[first],
                    layers[second],
                    compare_matrices(one, other, Similarity::kSpearman),
                    compare_matrices(one, other, Similarity::kSpearman, pixels_)};
          });
        }
      }
    }
    return run_jobs(jobs);
  }

  /// The mean over participants. The deepest layer gets an interval and a test.
  std::vector<HumanSimilarityRow> compare_with_humans() const {
    const std::vector<Matrix> humans = make_human_matrices(set_, stimuli_);
    const Interval ceiling = compute_noise_ceiling(humans, Similarity::kSpearman, pixels_);
    std::vector<std::function<HumanSimilarityRow()>> jobs;
    for (const SetResult* result : results_) {
      const std::vector<std::string>& layers = result->observer->layers;
      for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        jobs.emplace_back([&, result, layer] {
          const Matrix matrix = get_matrix(result, layer);
          const bool is_last = layer + 1 == layers.size();
          const Comparison partial =
              is_pixel_result(result)
                  ? kNoComparison
                  : test_comparison(matrix, humans, make_options(is_last, is_last), progress_);
          return HumanSimilarityRow(
              set_.name, result->observer->info.name, layers[layer], humans.size(), stimuli_.size(),
              test_comparison(matrix, humans, {.permutations = 0, .bootstraps = 0}).value,
              partial.value, partial.interval.low, partial.interval.high, partial.p_value,
              ceiling.low, ceiling.high);
        });
      }
    }
    return run_jobs(jobs);
  }

 private:
  static constexpr Comparison kNoComparison = {NAN, {NAN, NAN}, NAN};

  Matrix get_matrix(const SetResult* result, std::size_t layer) const {
    const Tensor euclidean = result->distances.front().slice(0);
    Matrix matrix({stimuli_.size(), stimuli_.size()});
    for (std::size_t row = 0; row < stimuli_.size(); ++row) {
      for (std::size_t column = 0; column < stimuli_.size(); ++column) {
        matrix(row, column) = euclidean(layer, stimuli_[row], stimuli_[column]);
      }
    }
    return matrix;
  }

  ComparisonOptions make_options(bool has_interval, bool has_test) const {
    const std::size_t resamples = stimuli_.size() <= kMaxStimuliResampled ? kStudyResamples : 0;
    return {.control = pixels_,
            .permutations = has_test ? resamples : 0,
            .bootstraps = has_interval ? resamples : 0,
            .seed = seed_};
  }

  NetworkSimilarityRow compare_pair(const SetResult* first, const SetResult* second) const {
    const StudyObserver& one = *first->observer;
    const StudyObserver& other = *second->observer;
    const Matrix first_matrix = get_matrix(first, one.layers.size() - 1);
    const Matrix second_matrix = get_matrix(second, other.layers.size() - 1);
    const bool has_interval =
        !one.is_control && (!other.is_control || one.control_name == other.info.name);
    const Comparison partial = is_pixel_result(first) || is_pixel_result(second)
                                   ? kNoComparison
                                   : test_comparison(first_matrix, second_matrix,
                                                     make_options(has_interval, false), progress_);
    return NetworkSimilarityRow(
        set_.name, one.info.name, other.info.name,
        compare_matrices(first_matrix, second_matrix, Similarity::kSpearman), partial.value,
        partial.interval.low, partial.interval.high);
  }

  template <typename Row>
  std::vector<Row> run_jobs(const std::vector<std::function<Row()>>& jobs) const {
    std::vector<Row> rows(jobs.size());
    Task task(progress_, "Comparing matrices of " + set_.name, jobs.size());
    parallel_for(jobs.size(), [&](std::size_t index) {
      rows[index] = jobs[index]();
      task.advance();
    });
    return rows;
  }

  const StudySet& set_;
  const std::vector<const SetResult*>& results_;
  std::vector<std::size_t> stimuli_;
  std::uint64_t seed_;
  Progress& progress_;
  Matrix pixels_;
};

void add_agreement_sentence(const StudySet& set, const std::vector<HumanSimilarityRow>& rows,
                            Results& results) {
  std::vector<std::string> parts;
  for (const HumanSimilarityRow& row : rows) {
    if (std::isfinite(row.partial_lo)) {
      parts.push_back(std::format("{:.2f} ({:.2f} to {:.2f}) for {}", row.partial, row.partial_lo,
                                  row.partial_hi, row.observer));
    }
  }
  if (!parts.empty()) {
    results.sentences.push_back(
        {"similarity", std::format("{}: with pixels partialled out, the correlation of the deepest "
                                   "layer's matrix with the participants' is {}.",
                                   set.title, join(parts, "; "))});
  }
}

}  // namespace

void add_similarity_tables(const std::vector<const SetResult*>& set_results, std::uint64_t seed,
                           Results& results, Progress& progress) {
  const StudySet& set = *set_results.front()->set;
  std::vector<std::size_t> stimuli = make_first_indices(set.stimuli.size());
  if (stimuli.size() >= kMinStimuliCompared) {
    const SetComparer comparer(set_results, stimuli, seed, progress);
    results.add_rows(comparer.compare_observers());
    results.add_rows(comparer.compare_layers());
  }
  std::erase_if(stimuli, [&](std::size_t stimulus) { return !set.stimuli[stimulus].response; });
  if (stimuli.size() >= kMinStimuliCompared) {
    const auto rows = SetComparer(set_results, stimuli, seed, progress).compare_with_humans();
    results.add_rows(rows);
    add_agreement_sentence(set, rows, results);
  }
}

}  // namespace trompe
