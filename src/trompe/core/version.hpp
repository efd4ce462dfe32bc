#pragma once

#include <string_view>

namespace trompe {

std::string_view version();

/// A checksum of the library's sources. Caches are keyed by it, so that even an unreleased change
/// to the code never gets stale results.
std::string_view get_source_fingerprint();

}  // namespace trompe
