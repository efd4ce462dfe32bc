#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace trompe {

/// The CPU quota of this process's control group (v1 or v2), rounded up to an integer core count,
/// as `docker run --cpus` or a Kubernetes limit sets it. `root` is the directory with proc/ and
/// sys/.
std::optional<std::size_t> read_cpu_quota(const std::filesystem::path& root = "/");

}  // namespace trompe
