#include "trompe/core/random.hpp"

#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

namespace trompe {
namespace {

// The finaliser of SplitMix64: nearby inputs give unrelated outputs.
std::uint64_t scramble_bits(std::uint64_t value) {
  value += 0x9E3779B97F4A7C15;
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

std::uint64_t derive_stream_seed(std::uint64_t seed, std::string_view purpose,
                                 std::uint64_t index) {
  std::uint64_t state = scramble_bits(seed);
  for (const char character : purpose) {
    state = scramble_bits(state ^ static_cast<unsigned char>(character));
  }
  return scramble_bits(scramble_bits(state) ^ index);
}

}  // namespace

Random::Random(std::uint64_t seed, std::string_view purpose, std::uint64_t index)
    : engine_(derive_stream_seed(seed, purpose, index)) {}

double Random::uniform(double low, double high) {
  return low + (high - low) * boost::random::uniform_01<double>()(engine_);
}

double Random::normal(double mean, double deviation) {
  return boost::random::normal_distribution<double>(mean, deviation)(engine_);
}

std::size_t Random::below(std::size_t count) {
  return boost::random::uniform_int_distribution<std::size_t>(0, count - 1)(engine_);
}

}  // namespace trompe
