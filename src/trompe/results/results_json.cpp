#include "trompe/results/results_json.hpp"

#include <nlohmann/json.hpp>
#include <ranges>

#include "trompe/core/ranges.hpp"

namespace trompe {
namespace {

Json table_to_rows(const Table& table) {
  Json rows = Json::array();
  for (const auto& row : table.rows) {
    rows.emplace_back(transform_to_vector(row, cell_to_json));
  }
  return {{"columns", table.columns}, {"rows", std::move(rows)}};
}

Table table_from_rows(const Json& document) {
  Table table{.columns = document.at("columns").get<std::vector<std::string>>()};
  for (const Json& row : document.at("rows")) {
    table.add_row(transform_to_vector(row, cell_from_json));
  }
  return table;
}

}  // namespace

Json describe_matrix(const std::string& name, const LabelledArray& matrix) {
  Json axes = Json::array();
  for (const Axis& axis : matrix.axes) {
    axes.push_back({{"name", axis.name}, {"labels", axis.labels}});
  }
  return {{"name", name},
          {"shape", matrix.values.shape()},
          {"axes", std::move(axes)},
          {"attributes", matrix.attributes}};
}

Json describe_results(const Results& results, const NameFilter& includes_table) {
  Json sentences = Json::array();
  for (const auto& [section, text, is_headline] : results.sentences) {
    sentences.push_back({{"section", section}, {"text", text}, {"is_headline", is_headline}});
  }
  Json tables = Json::object();
  for (const auto& [name, table] : results.tables) {
    if (includes_table(name)) {
      tables[name] = table_to_rows(table);
    }
  }
  Json matrices = Json::array();
  for (const auto& [name, matrix] : results.matrices) {
    matrices.push_back(describe_matrix(name, matrix));
  }
  Json description;
  description["provenance"] = results.provenance;
  description["sentences"] = std::move(sentences);
  description["tables"] = std::move(tables);
  description["matrices"] = std::move(matrices);
  description["pictures"] = std::vector(std::from_range, std::views::keys(results.images));
  description["folder_only"] = results.excluded_from_report;
  return description;
}

Results results_from_description(const Json& description) {
  Results results;
  description.at("provenance").get_to(results.provenance);
  description.at("folder_only").get_to(results.excluded_from_report);
  for (const Json& sentence : description.at("sentences")) {
    results.sentences.push_back(
        {sentence.at("section"), sentence.at("text"), sentence.at("is_headline")});
  }
  for (const auto& table : description.at("tables").items()) {
    results.tables[table.key()] = table_from_rows(table.value());
  }
  for (const Json& entry : description.at("matrices")) {
    LabelledArray& matrix = results.matrices[entry.at("name")];
    entry.at("attributes").get_to(matrix.attributes);
    for (const Json& axis : entry.at("axes")) {
      matrix.axes.push_back({axis.at("name"), axis.at("labels").get<std::vector<std::string>>()});
    }
  }
  for (const Json& name : description.at("pictures")) {
    results.images.emplace(name.get<std::string>(), "");
  }
  return results;
}

}  // namespace trompe
