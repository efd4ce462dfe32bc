#include "trompe/observation/maps/class_names.hpp"

#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "trompe/core/error.hpp"
#include "trompe/core/format.hpp"
#include "trompe/core/names.hpp"
#include "trompe/core/parse_number.hpp"
#include "trompe/io/documents.hpp"
#include "trompe/nn/hub.hpp"

namespace trompe {
namespace {

// Its configuration lists ImageNet's classes in their usual order.
constexpr std::string_view kClassNamesRepository = "microsoft/resnet-50";

}  // namespace

ClassNames ClassNames::load_imagenet(Progress& progress) {
  try {
    const Json configuration = read_json(
        fetch_from_hub({std::string(kClassNamesRepository), "config.json"}, progress).path);
    const Json& labels = configuration.at("id2label");
    ClassNames names;
    for (std::size_t index = 0; index < labels.size(); ++index) {
      const std::string label = labels.at(std::to_string(index));
      names.synonyms_.push_back(std::views::split(label, std::string_view(", ")) |
                                std::ranges::to<std::vector<std::string>>());
    }
    return names;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    progress.note(std::format(
        "Classes are shown by number, because their names are unavailable. {}", error.what()));
    return {};
  }
}

ClassNames ClassNames::of(const ObserverInfo& observer, Progress& progress) {
  return observer.has_imagenet_classes ? load_imagenet(progress) : ClassNames();
}

std::string ClassNames::name(std::size_t class_index) const {
  const bool is_named = class_index < synonyms_.size() && !synonyms_[class_index].empty();
  return is_named ? synonyms_[class_index].front() : "";
}

std::size_t ClassNames::find(std::string_view number_or_name) const {
  if (const auto number = parse_number<std::size_t>(number_or_name)) {
    return *number;
  }
  if (synonyms_.empty()) {
    throw InputError(
        "'{}' is not a class's number, and this model's classes have no names here. Give an "
        "integer from 0.",
        number_or_name);
  }
  std::vector<std::string> all_names;
  std::vector<std::size_t> matches;
  for (std::size_t index = 0; index < synonyms_.size(); ++index) {
    all_names.append_range(synonyms_[index]);
    if (match_name(number_or_name, synonyms_[index])) {
      matches.push_back(index);
    }
  }
  find_name("class", number_or_name, all_names);
  if (matches.size() > 1) {
    throw InputError("'{}' names the classes {}. Give the number of one.", number_or_name,
                     join(matches, " and "));
  }
  return matches.front();
}

}  // namespace trompe
