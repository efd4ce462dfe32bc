#include "trompe/bistable/random_source.hpp"

#include <algorithm>
#include <format>

#include "trompe/bistable/quantum_store.hpp"
#include "trompe/core/enum_names.hpp"
#include "trompe/core/error.hpp"
#include "trompe/core/parse_number.hpp"
#include "trompe/core/random.hpp"

namespace trompe {
namespace {

void draw_seeded_run(std::uint64_t seed, std::size_t run, std::span<std::uint8_t> bytes) {
  Random random(seed, "bistable network", run);
  std::uint64_t bits = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bits = index % sizeof(bits) == 0 ? random.bits() : bits >> 8;
    bytes[index] = bits & 0xFF;
  }
}

// Digits saved as text would make every weight negative. Three bytes may be a byte-order mark.
bool looks_like_text(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t kMinSampleSize = 64;
  return bytes.size() >= kMinSampleSize &&
         std::ranges::all_of(bytes.subspan(3), [](std::uint8_t byte) { return byte < 128; });
}

}  // namespace

std::string RandomSource::name() const {
  if (kind == RandomKind::kSeed) {
    return std::format("seed:{}", seed);
  }
  return kind == RandomKind::kFile ? "file:" + path.string() : to_string(kind);
}

RandomSource parse_random_source(std::string_view text, std::uint64_t default_seed) {
  const std::size_t colon = text.find(':');
  const bool has_argument = colon != std::string_view::npos;
  const std::string_view argument = has_argument ? text.substr(colon + 1) : "";
  RandomSource source = {.kind = parse_enum<RandomKind>("random source", text.substr(0, colon)),
                         .seed = default_seed};
  if (source.kind == RandomKind::kFile) {
    if (argument.empty()) {
      throw InputError("The random source 'file' names no file. Write it as file:PATH.");
    }
    source.path = argument;
  } else if (source.kind == RandomKind::kSeed && has_argument) {
    const auto seed = parse_number<std::uint64_t>(argument);
    if (!seed) {
      throw InputError("'{:.100}' is not a seed. Give an integer, as in seed:1.", argument);
    }
    source.seed = *seed;
  } else if (has_argument) {
    // What follows the colon may be a key, so it is not quoted.
    throw InputError(
        "The random source '{}' takes nothing after it. A key goes in the environment.",
        source.name());
  }
  return source;
}

void require_independent(const RandomSource& first, const RandomSource& second) {
  std::error_code missing;
  const bool same_seed = first.kind == RandomKind::kSeed && first.seed == second.seed;
  const bool same_file = first.kind == RandomKind::kFile &&
                         std::filesystem::is_regular_file(first.path, missing) &&
                         std::filesystem::equivalent(first.path, second.path, missing);
  if (first.kind == second.kind && (same_seed || same_file)) {
    throw InputError("{} and {} give the same bytes. Compare two different sources.", first.name(),
                     second.name());
  }
}

RandomBytes::RandomBytes(const RandomSource& source, std::size_t run_count,
                         std::size_t bytes_per_run, Progress& progress)
    : source_(source),
      bytes_per_run_(bytes_per_run),
      record_{.source = source.name(), .byte_count = run_count * bytes_per_run} {
  if (source.kind == RandomKind::kSystem) {
    file_ = Descriptor::for_reading("/dev/urandom");
  } else if (source.kind == RandomKind::kFile) {
    file_ = Descriptor::for_reading(source.path);
    if (std::filesystem::is_regular_file(source.path) && file_.size() < record_.byte_count) {
      throw_short(file_.size());
    }
  } else if (source.kind != RandomKind::kSeed) {
    const QuantumService service =
        source.kind == RandomKind::kAnu ? make_anu_service() : make_lfd_service();
    record_.address = service.address;
    record_.saved_bytes = take_quantum_bytes(service, record_.byte_count, progress);
    file_ = Descriptor::for_reading(record_.saved_bytes);
    progress.note(std::format("To replay these runs, use the random source file:{}",
                              record_.saved_bytes.string()));
  }
}

void RandomBytes::draw_run(std::span<std::uint8_t> bytes) {
  if (source_.kind == RandomKind::kSeed) {
    draw_seeded_run(source_.seed, runs_drawn_, bytes);
  } else {
    read_run(bytes);
  }
  checksum_.add({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  ++runs_drawn_;
}

RandomRecord RandomBytes::finish() {
  record_.sha256 = checksum_.finish();
  return record_;
}

void RandomBytes::read_run(std::span<std::uint8_t> bytes) {
  for (std::size_t filled = 0; filled < bytes.size();) {
    const std::size_t count =
        file_.read(reinterpret_cast<char*>(&bytes[filled]), bytes.size() - filled);
    if (count == 0) {
      throw_short(runs_drawn_ * bytes_per_run_ + filled);
    }
    filled += count;
  }
  if (looks_like_text(bytes)) {
    throw InputError(
        "The bytes of {} for run {} are all below 128, like text. Give raw random bytes; "
        "'xxd -r -p' makes them from hexadecimal digits.",
        record_.source, runs_drawn_ + 1);
  }
}

void RandomBytes::throw_short(std::size_t available_bytes) const {
  throw InputError(
      "{} gives {} bytes, but {} are needed: {} for each of {} runs. No byte is used twice, so "
      "give more, or make at most {} runs.",
      record_.source, available_bytes, record_.byte_count, bytes_per_run_,
      record_.byte_count / bytes_per_run_, available_bytes / bytes_per_run_);
}

}  // namespace trompe
