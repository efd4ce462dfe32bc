#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "trompe/core/progress.hpp"
#include "trompe/io/descriptor.hpp"
#include "trompe/io/sha256.hpp"

namespace trompe {

enum class RandomKind { kSeed, kSystem, kFile, kAnu, kLfd };
constexpr auto get_enum_names(RandomKind) {
  return std::array{"seed", "system", "file", "anu", "lfd"};
}

/// Where the networks' first weights come from.
struct RandomSource {
  RandomKind kind = RandomKind::kSeed;
  std::uint64_t seed = 0;
  std::filesystem::path path;

  /// As `parse_random_source` reads it.
  std::string name() const;
};

/// From "seed:N", "system", "file:PATH", "anu" or "lfd". A bare "seed" takes `default_seed`.
RandomSource parse_random_source(std::string_view text, std::uint64_t default_seed = 0);

/// Throws if the two would give the same bytes, so that comparing them would show nothing.
void require_independent(const RandomSource& first, const RandomSource& second);

/// What was drawn from a source.
struct RandomRecord {
  std::string source;
  std::size_t byte_count = 0;
  std::string sha256;
  /// For a quantum service: its address, and the file from which `file:` replays the runs.
  std::string address;
  std::filesystem::path saved_bytes;
};

/// The bytes for one run after another. There is no fallback: a source that fails or runs short
/// throws, saying how many bytes were needed.
class RandomBytes {
 public:
  /// A quantum service's bytes are all fetched here.
  RandomBytes(const RandomSource& source, std::size_t run_count, std::size_t bytes_per_run,
              Progress& progress);

  /// Fills `bytes_per_run` bytes. One thread at a time may call it.
  void draw_run(std::span<std::uint8_t> bytes);
  /// Call it once, after the last run.
  RandomRecord finish();

 private:
  void read_run(std::span<std::uint8_t> bytes);
  [[noreturn]] void throw_short(std::size_t available_bytes) const;

  RandomSource source_;
  std::size_t bytes_per_run_;
  std::size_t runs_drawn_ = 0;
  Descriptor file_;
  Sha256 checksum_;
  RandomRecord record_;
};

}  // namespace trompe
