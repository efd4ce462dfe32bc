
#include <format>
#include <nlohmann/json.hpp>
#include <span>

#include "command.hpp"
#include "trompe/commands/draw.hpp"
#include "trompe/core/error.hpp"

namespace trompe::cli {
namespace {

struct DrawArguments {
  /// The figure, unless there is a set, and then the assignments.
  std::vector<std::string> words;
  std::string set;
  std::string variant = "figure";
  std::string format = "png";
  DrawRequest request;
};

DrawRequest make_draw_request(const DrawArguments& arguments, const Context& context) {
  DrawRequest request = arguments.request;
  request.is_set = !arguments.set.empty();
  if (!request.is_set && arguments.words.empty()) {
    throw InputError("Name a figure, or a set with --set. 'trompe figures' lists them.");
  }
  request.figure = find_figure(request.is_set ? arguments.set : arguments.words.front());
  for (const std::string& word : std::span(arguments.words).subspan(request.is_set ? 0 : 1)) {
    const auto [name, value] = parse_assignment(word);
    const std::string& text = std::get<std::string>(value);
    const auto levels = request.is_set ? CLI::detail::split(text, ',') : std::vector{text};
    request.parameters.push_back({name, {levels.begin(), levels.end()}});
  }
  request.variant = parse_enum<FigureVariant>("variant", arguments.variant);
  request.format = parse_enum<ImageFormat>("image format", arguments.format);
  request.seed = context.seed;
  request.force = context.force;
  return request;
}

void run_draw_command(const DrawArguments& arguments, Context& context) {
  const DrawRequest request = make_draw_request(arguments, context);
  const DrawResult result = run_draw(request, context.console);
  const std::string output = request.output.string();
  if (request.is_set) {
    context.print_result({{"figure", request.figure.name},
                          {"folder", output},
                          {"stimuli", table_to_records(result.conditions)}},
                         std::format("{} stimuli in {}", result.conditions.rows.size(), output));
  } else {
    context.print_result({{"figure", request.figure.name},
                          {"parameters", parameters_to_json(result.values)},
                          {"file", output}},
                         output);
  }
}

}  // namespace

void add_draw_command(CLI::App& program, Context& context) {
  const auto arguments = std::make_shared<DrawArguments>();
  CLI::App& command = add_command(program, context, "draw", "Draw a figure or a whole set",
                                  [arguments, &context] { run_draw_command(*arguments, context); });
  DrawRequest& request = arguments->request;
  command.add_option("FIGURE", arguments->words,
                     "A figure, then name=value...; with --set, only name=value,value...");
  CLI::Option* set = command.add_option("--set", arguments->set, "Draw this figure's whole set");
  command.add_option("--out", request.output, "A .png, .svg or .pdf file; a directory for a set")
      ->required()
      ->check(is_not_empty());
  command.add_option("--size", request.image_size, "Size of a PNG (default: the canvas's)")
      ->check(CLI::Validator(CLI::PositiveNumber).description(""));
  command.add_option("--variant", arguments->variant,
                     "figure (default), targets, scrambled, target-mask or inducer-mask");
  command.add_option("--format", arguments->format, "Of a set: png (default), svg or pdf")
      ->needs(set);
  command.add_flag("--masks", request.has_masks, "Also write a set's masks")->needs(set);
}

}  // namespace trompe::cli
