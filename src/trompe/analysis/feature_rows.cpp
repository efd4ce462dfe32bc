#include "trompe/analysis/feature_rows.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <unordered_map>

#include "trompe/core/error.hpp"
#include "trompe/core/parallel.hpp"
#include "trompe/kernels/row_products.hpp"

namespace trompe {
namespace {

constexpr std::size_t kPositionsPerTask = 128;
constexpr std::size_t kPrefetchedPositions = 8;

template <typename Element>
FeatureRows make_sized_rows(const Array<Element>& array) {
  if (array.rank() == 0) {
    throw InputError(
        "The features are a single number. Give an array with a row for each stimulus.");
  }
  return {array.extent(0), count_elements(Shape(array.shape().begin() + 1, array.shape().end()))};
}

/// Of the first cache line only: candidates are compared in full afterwards.
std::uint64_t sketch_vector(std::span<const float> vector) {
  constexpr std::size_t kSketchedChannels = 16;
  std::uint64_t sketch = 0;
  for (std::size_t channel = 0; channel < std::min(vector.size(), kSketchedChannels); ++channel) {
    sketch = std::rotl(sketch, 7) + std::bit_cast<std::uint32_t>(vector[channel]);
  }
  return sketch;
}

/// For each position, the first one with the same sketch in every map.
std::vector<std::size_t> find_likely_duplicates(std::span<const FeatureMap> maps) {
  std::vector<std::uint64_t> sketches(maps.front().positions());
  parallel_for_chunks(sketches.size(), kPositionsPerTask, [&](std::size_t begin, std::size_t end) {
    for (const FeatureMap& map : maps) {
      const float* sketched = nullptr;
      std::uint64_t sketch = 0;
      for (std::size_t position = begin; position < end; ++position) {
        __builtin_prefetch(map.at(std::min(position + kPrefetchedPositions, end - 1)).data());
        if (const auto vector = map.at(position); vector.data() != sketched) {
          sketched = vector.data();
          sketch = sketch_vector(vector);
        }
        sketches[position] = (std::rotl(sketches[position], 29) ^ sketch) * 0x9E3779B97F4A7C15;
      }
    }
  });
  std::unordered_map<std::uint64_t, std::size_t> firsts;
  firsts.reserve(sketches.size());
  std::vector<std::size_t> duplicates(sketches.size());
  for (std::size_t position = 0; position < duplicates.size(); ++position) {
    duplicates[position] = firsts.try_emplace(sketches[position], position).first->second;
  }
  return duplicates;
}

struct WeightedPosition {
  std::size_t position;
  /// The root of how many it stands for.
  double scale;
};

std::vector<WeightedPosition> merge_equal_positions(std::span<const FeatureMap> maps) {
  std::vector<std::size_t> duplicates = find_likely_duplicates(maps);
  parallel_for_chunks(duplicates.size(), kPositionsPerTask,
                      [&](std::size_t begin, std::size_t end) {
                        for (const FeatureMap& map : maps) {
                          for (std::size_t position = begin; position < end; ++position) {
                            const auto own = map.at(position);
                            const auto other = map.at(duplicates[position]);
                            if (own.data() != other.data() &&
                                std::memcmp(own.data(), other.data(), own.size_bytes()) != 0) {
                              duplicates[position] = position;
                            }
                          }
                        }
                      });
  std::vector<std::size_t> counts(duplicates.size());
  for (const std::size_t duplicate : duplicates) {
    ++counts[duplicate];
  }
  std::vector<WeightedPosition> merged;
  for (std::size_t position = 0; position < counts.size(); ++position) {
    if (counts[position] > 0) {
      merged.push_back({position, std::sqrt(static_cast<double>(counts[position]))});
    }
  }
  return merged;
}

/// Calls `fill(position, first_channel, chunk)` for each position that a range of features touches.
template <typename Fill>
void fill_by_position(std::span<const WeightedPosition> positions, std::size_t channels,
                      std::size_t first, std::span<double> destination, const Fill& fill) {
  std::size_t channel = first % channels;
  for (std::size_t index = first / channels; !destination.empty(); ++index, channel = 0) {
    const std::size_t count = std::min(channels - channel, destination.size());
    fill(positions[index], channel, destination.first(count));
    destination = destination.subspan(count);
  }
}

Shape get_map_shape(const FeatureMap& map) {
  return {map.channels(), map.height(), map.width()};
}

}  // namespace

FeatureRows make_feature_rows(const Tensor& array) {
  FeatureRows rows = make_sized_rows(array);
  rows.load = [array, width = rows.width](std::size_t row, std::size_t first,
                                          std::span<double> destination) {
    widen_floats({array.data() + row * width + first, destination.size()}, 1, destination.data());
  };
  rows.locate = [array, width = rows.width](std::size_t row, std::size_t first) {
    return array.data() + row * width + first;
  };
  return rows;
}

FeatureRows make_feature_rows(const Matrix& array) {
  FeatureRows rows = make_sized_rows(array);
  rows.load = [array, width = rows.width](std::size_t row, std::size_t first,
                                          std::span<double> destination) {
    std::copy_n(array.data() + row * width + first, destination.size(), destination.data());
  };
  return rows;
}

FeatureRows make_feature_rows(std::span<const FeatureMap> maps) {
  if (maps.empty()) {
    return {};
  }
  for (const FeatureMap& map : maps) {
    if (get_map_shape(map) != get_map_shape(maps.front())) {
      throw InputError(
          "Features of the shapes {} and {} cannot be compared. Take them from one layer.",
          describe_shape(get_map_shape(maps.front())), describe_shape(get_map_shape(map)));
    }
  }
  const std::size_t channels = maps.front().channels();
  const auto positions =
      std::make_shared<const std::vector<WeightedPosition>>(merge_equal_positions(maps));
  FeatureRows rows = {maps.size(), positions->size() * channels};
  rows.full_width = maps.front().size();
  rows.load = [=](std::size_t row, std::size_t first, std::span<double> destination) {
    fill_by_position(*positions, channels, first, destination,
                     [&](WeightedPosition location, std::size_t channel, std::span<double> chunk) {
                       widen_floats(maps[row].at(location.position).subspan(channel, chunk.size()),
                                    location.scale, chunk.data());
                     });
  };
  rows.load_ones = [=](std::size_t first, std::span<double> destination) {
    fill_by_position(*positions, channels, first, destination,
                     [](WeightedPosition location, std::size_t /*channel*/,
                        std::span<double> chunk) { std::ranges::fill(chunk, location.scale); });
  };
  return rows;
}

FeatureRows stack_rows(const FeatureRows& first, const FeatureRows& second) {
  if (first.width != second.width) {
    throw InputError(
        "Rows of {} and of {} features cannot be compared. Take both from one model and layer.",
        first.width, second.width);
  }
  FeatureRows rows = {first.count + second.count, first.width};
  rows.load = [first, second](std::size_t row, std::size_t from, std::span<double> destination) {
    if (row < first.count) {
      first.load(row, from, destination);
    } else {
      second.load(row - first.count, from, destination);
    }
  };
  rows.release = [first, second] {
    first.release();
    second.release();
  };
  return rows;
}

}  // namespace trompe
