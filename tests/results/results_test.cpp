#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>

#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "trompe/io/files.hpp"
#include "trompe/results/results_directory.hpp"

namespace trompe {
namespace {

Results make_sample_results(const std::string& name) {
  Results results;
  results.tables[name] = {{"text", "count", "number", "flag"},
                          {{name, std::int64_t{3}, 0.1, true}, {"231", Cell(), 2.5, false}}};
  const std::vector<float> values = {1, 2, NAN, 4, 5, 6};
  results.matrices[name] = {
      Tensor::copy_from({2, 3}, values), {{"row", {name, "b"}}, {"column"}}, {{"about", name}}};
  results.images[name + ".png"] = std::string("\x89PNG\n\0\xff", 7);
  results.sentences = {{"found", name, true}};
  results.provenance[name]["fact"] = name;
  return results;
}

TEST(Results, SurviveEncodingWhateverTheirNames) {
  EXPECT_TRUE(rc::check([] {
    const auto name = *rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127));
    const std::string bytes = encode_results(make_sample_results(name));
    const Results decoded = decode_results(bytes);
    RC_ASSERT(decoded.tables.at(name).rows == make_sample_results(name).tables.at(name).rows);
    RC_ASSERT(encode_results(decoded) == bytes);
    RC_ASSERT_THROWS_AS(decode_results(bytes.substr(0, *rc::gen::inRange(0UL, bytes.size()))),
                        InputError);
  }));
}

TEST(Results, MergeJoinsTablesOfOneName) {
  Results results = make_sample_results("a");
  results.merge(make_sample_results("a"));
  results.merge(make_sample_results("b"));
  EXPECT_EQ(results.tables.at("a").rows.size(), 4);
  EXPECT_EQ(results.matrices.size(), 2);
  EXPECT_EQ(results.sentences.size(), 3);
  EXPECT_INPUT_ERROR(results.append_table("a", {{"other"}}), "different columns");
}

TEST(ResultsDirectory, LoadsWhatWasSavedAndStaysInside) {
  const ScratchDirectory scratch;
  const std::filesystem::path path = scratch / "in/out";
  for (const std::string name : {"plain", "../../up", "/root", "a b/é", "=1+1", "..", "x//y"}) {
    Results results = make_sample_results(name);
    for (const bool is_large : {false, true}) {
      if (is_large) {
        results.excluded_from_report.insert(name);
      }
      OutputDirectory directory(path, "study", Overwrite::kOwnFiles);
      stage_results(results, directory);
      directory.commit();
      EXPECT_EQ(encode_results(load_results(path)), encode_results(results)) << name;
    }
  }
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch / "")) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) {
      EXPECT_THAT(entry.path().string(), testing::StartsWith(path.string()));
      ++files;
    }
  }
  // The index, and the last run's table, array, sidecar and image.
  EXPECT_EQ(files, 5);
}

TEST(ResultsDirectory, RejectsANewerFormat) {
  const ScratchDirectory scratch;
  write_file(scratch / "results.json", R"({"format_version": 99})", Overwrite::kAnything);
  EXPECT_INPUT_ERROR(load_results(scratch / ""), "99");
}

}  // namespace
}  // namespace trompe
