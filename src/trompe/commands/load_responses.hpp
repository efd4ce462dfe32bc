#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "trompe/core/progress.hpp"
#include "trompe/responses/import.hpp"

namespace trompe {

/// Converts each experiment store, and all session logs together, to a table of trials. The other
/// paths are passed through.
std::vector<ResponseSource> open_response_sources(std::span<const std::filesystem::path> paths);

/// Reads stores and tables, and sends the importer's notes, such as the columns used, to
/// `progress`.
Responses load_responses(std::span<const std::filesystem::path> paths,
                         const ImportOptions& options = {},
                         Progress& progress = get_silent_progress());

}  // namespace trompe
