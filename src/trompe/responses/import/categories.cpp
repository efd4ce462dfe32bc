#include "trompe/responses/import/categories.hpp"

#include <algorithm>

#include "trompe/core/error.hpp"
#include "trompe/responses/summaries.hpp"

namespace trompe {

std::string read_ranking(const TrialTable& trials, std::size_t row) {
  const std::string text = trials.get_text(row, Field::kRanking);
  std::string order = text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
  std::erase_if(order, [](char character) {
    return std::string_view(" ,;-[]>").find(character) != std::string_view::npos;
  });
  if (std::ranges::count(kRankingOrders, order) == 0) {
    throw InputError("{}: '{}' is not an order of the depths 1, 2 and 3, such as 231.",
                     trials.locate(row, Field::kRanking), text);
  }
  return order;
}

bool has_verbal_ratings(const TrialTable& trials) {
  for (std::size_t row = 0; row < trials.get_row_count(); ++row) {
    if (const std::string word = trials.get_text(row, Field::kRating); !word.empty()) {
      return is_one_of(word, {"weak", "clear"});
    }
  }
  return true;
}

int read_rating(const TrialTable& trials, std::size_t row) {
  const std::string word = trials.get_raw_text(row, Field::kRating);
  if (is_one_of(word, {"0", "0.0", "none"})) {
    return 0;
  }
  if (is_one_of(word, {"1", "1.0", "weak"})) {
    return 1;
  }
  if (is_one_of(word, {"2", "2.0", "clear"})) {
    return 2;
  }
  throw InputError("{}: '{}' is not a flicker rating. Write 0, 1 or 2, or none, weak or clear.",
                   trials.locate(row, Field::kRating), word);
}

}  // namespace trompe
