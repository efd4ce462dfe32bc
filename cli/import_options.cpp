#include "import_options.hpp"

#include <functional>

#include "trompe/core/enum_names.hpp"
#include "trompe/core/error.hpp"

namespace trompe::cli {
namespace {

using PairHandler = std::function<void(const std::string&, const std::string&)>;

/// An option that may be repeated, each time with one NAME=VALUE.
CLI::Option* add_pair_option(CLI::App& command, const std::string& flag, const std::string& form,
                             const std::string& help, const PairHandler& handle) {
  const auto split = [=](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const std::size_t equals = pair.find('=');
      if (equals == 0 || equals == std::string::npos || equals + 1 == pair.size()) {
        throw InputError("{} takes {}, not '{}'.", flag, form, pair);
      }
      handle(pair.substr(0, equals), pair.substr(equals + 1));
    }
  };
  return command.add_option_function<std::vector<std::string>>(flag, split, help)->type_name(form);
}

}  // namespace

void add_import_options(CLI::App& command, ImportOptions& options) {
  const std::vector<CLI::Option*> added = {
      add_pair_option(
          command, "--column", "NAME=COLUMN", "The file's name for a column, such as bias=resp",
          [&](const auto& name, const auto& column) { options.columns[name] = column; }),
      add_pair_option(
          command, "--set", "COLUMN=VALUE", "A column that the file lacks, such as illusion=ponzo",
          [&](const auto& name, const auto& value) { options.constants[name] = value; }),
      add_pair_option(command, "--only", "COLUMN=A,B", "Keep only the rows with these values",
                      [&](const auto& name, const auto& values) {
                        for (const std::string& value : CLI::detail::split(values, ',')) {
                          options.only[name].push_back(value);
                        }
                      }),
      command.add_option("--by", options.by, "Further columns that tell conditions apart")
          ->delimiter(','),
      command.add_option("--exclude", options.exclude, "Participants to exclude")->delimiter(','),
      command
          .add_option("--answers", options.answers,
                      "The first and second response (f,j), or the clear percepts")
          ->delimiter(','),
      command
          .add_option_function<std::string>(
              "--repeated-codes",
              [&](const std::string& value) {
                options.repeated_codes = parse_enum<RepeatedCodes>("--repeated-codes value", value);
              },
              "Whether equal codes in different stores are one participant")
          ->type_name("same|different")};
  for (CLI::Option* option : added) {
    option->allow_extra_args(false)->group("Reading response tables");
  }
}

}  // namespace trompe::cli
