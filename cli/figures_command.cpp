
#include <nlohmann/json.hpp>

#include <format>

#include "command.hpp"
#include "trompe/commands/figures.hpp"
#include "trompe/core/ranges.hpp"

namespace trompe::cli {
namespace {

void run_figures_command(FiguresRequest& request, Context& context) {
  request.force = context.force;
  const std::vector<Figure> figures = run_figures(request);
  if (const std::string directory = request.gallery_directory; !directory.empty()) {
    context.print_result({{"folder", directory}}, directory);
  } else if (request.name.empty()) {
    const Json descriptions = transform_to_vector(figures, describe_figure);
    context.print_result({{"figures", descriptions}}, format_table(list_figures(figures)));
  } else {
    const Figure& figure = figures.front();
    const Json description = describe_figure(figure);
    context.print_result(description,
                         std::format("{}. {}\n\n{}\nSet: {}", figure.title, figure.description,
                                     format_table(list_parameters(figure.parameters)),
                                     description.at("set").get<std::string>()));
  }
}

}  // namespace

void add_figures_command(CLI::App& program, Context& context) {
  const auto request = std::make_shared<FiguresRequest>();
  CLI::App& command =
      add_command(program, context, "figures", "List the figures, or one figure's parameters",
                  [request, &context] { run_figures_command(*request, context); });
  CLI::Option* figure = command.add_option("FIGURE", request->name, "A figure's name");
  command
      .add_option("--gallery", request->gallery_directory,
                  "Write a Markdown gallery into this directory")
      ->excludes(figure);
}

}  // namespace trompe::cli
