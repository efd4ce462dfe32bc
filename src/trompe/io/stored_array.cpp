#include "trompe/io/stored_array.hpp"

#include <array>
#include <cstdint>
#include <type_traits>

#include "trompe/core/parallel.hpp"

namespace trompe {
namespace {

constexpr std::size_t kElementsPerConversion = std::size_t{1} << 18;

struct HalfFloat {
  std::uint16_t bits;

  explicit operator float() const {
    const std::uint32_t magnitude = (bits & 0x7FFFU) << 13;
    const bool is_finite = (bits & 0x7C00U) != 0x7C00U;
    // The product moves the exponent's bias from 15 to 127, and is right for subnormals too.
    const float value = is_finite ? std::bit_cast<float>(magnitude) * 0x1p112F
                                  : std::bit_cast<float>(magnitude | 0x7F800000U);
    return (bits & 0x8000U) != 0 ? -value : value;
  }
  explicit operator double() const { return static_cast<float>(*this); }
};

struct BrainFloat {
  std::uint16_t bits;

  explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
  explicit operator double() const { return static_cast<float>(*this); }
};

/// Converts `count` numbers that lie `stride` elements apart.
template <typename Element>
using RunConverter = void (*)(const char* source, std::size_t stride, std::size_t count,
                              bool is_big_endian, Element* destination);

template <typename Stored, typename Element>
void convert_run(const char* source, std::size_t stride, std::size_t count, bool is_big_endian,
                 Element* destination) {
  for (std::size_t index = 0; index < count; ++index) {
    std::array<char, sizeof(Stored)> bytes;
    std::memcpy(bytes.data(), source + index * stride * sizeof(Stored), sizeof(Stored));
    if (is_big_endian) {
      std::ranges::reverse(bytes);
    }
    destination[index] = static_cast<Element>(std::bit_cast<Stored>(bytes));
  }
}

template <typename Element, typename... ByWidth>
RunConverter<Element> find_converter_by_width(std::size_t bytes) {
  RunConverter<Element> found = nullptr;
  ((found = sizeof(ByWidth) == bytes ? convert_run<ByWidth, Element> : found), ...);
  return found;
}

template <typename Element>
RunConverter<Element> select_converter(NumberType type) {
  using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  switch (type.kind) {
    case NumberKind::kFloat:
      return find_converter_by_width<Element, HalfFloat, float, double>(type.bytes);
    case NumberKind::kSigned:
      return find_converter_by_width<Element, int8_t, int16_t, int32_t, int64_t>(type.bytes);
    case NumberKind::kUnsigned:
      return find_converter_by_width<Element, uint8_t, uint16_t, uint32_t, uint64_t>(type.bytes);
    case NumberKind::kBrainFloat:
      break;
  }
  return convert_run<BrainFloat, Element>;
}

struct StridedAxis {
  std::size_t extent;
  std::size_t stride;
};

/// The axes from the last to the first, with neighbours merged where they form one even run.
std::vector<StridedAxis> merge_axes(const StoredArray& array) {
  std::vector<StridedAxis> axes;
  for (std::size_t axis = array.shape.size(); axis-- > 0;) {
    if (array.shape[axis] == 1) {
      continue;
    }
    if (!axes.empty() && array.strides[axis] == axes.back().extent * axes.back().stride) {
      axes.back().extent *= array.shape[axis];
    } else {
      axes.push_back({array.shape[axis], array.strides[axis]});
    }
  }
  return axes.empty() ? std::vector<StridedAxis>{{1, 1}} : axes;
}

std::size_t get_stored_offset(std::span<const StridedAxis> axes, std::size_t flat_index) {
  std::size_t offset = 0;
  for (const StridedAxis& axis : axes) {
    offset += flat_index % axis.extent * axis.stride;
    flat_index /= axis.extent;
  }
  return offset;
}

}  // namespace

Shape compute_row_major_strides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (std::size_t axis = shape.size(); axis-- > 1;) {
    strides[axis - 1] = strides[axis] * shape[axis];
  }
  return strides;
}

std::size_t StoredArray::byte_span() const {
  if (count_elements(shape) == 0) {
    return 0;
  }
  std::size_t elements = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    elements = count_elements({elements + count_elements({shape[axis] - 1, strides[axis]})});
  }
  return elements * type.bytes;
}

template <typename Element>
bool StoredArray::is_viewable(const SharedBytes& bytes) const {
  const std::vector<StridedAxis> axes = merge_axes(*this);
  return type.kind == NumberKind::kFloat && type.bytes == sizeof(Element) && !type.is_big_endian &&
         reinterpret_cast<std::uintptr_t>(bytes.start.get()) % sizeof(Element) == 0 &&
         axes.size() == 1 && axes.front().stride == 1;
}

template <typename Element>
void StoredArray::read_range(const SharedBytes& bytes, std::size_t first,
                             std::span<Element> destination) const {
  const std::vector<StridedAxis> axes = merge_axes(*this);
  const StridedAxis run = axes.front();
  const RunConverter<Element> convert = select_converter<Element>(type);
  for (std::size_t done = 0; done < destination.size();) {
    const std::size_t count =
        std::min(destination.size() - done, run.extent - (first + done) % run.extent);
    const char* source = bytes.start.get() + get_stored_offset(axes, first + done) * type.bytes;
    convert(source, run.stride, count, type.is_big_endian, &destination[done]);
    done += count;
  }
}

template <typename Element>
Array<Element> StoredArray::read(const SharedBytes& bytes) const {
  if (count_elements(shape) > 0 && is_viewable<Element>(bytes)) {
    return {shape, std::reinterpret_pointer_cast<Element>(bytes.start)};
  }
  Array<Element> array(shape);
  parallel_for_chunks(array.size(), kElementsPerConversion,
                      [&](std::size_t begin, std::size_t end) {
                        read_range(bytes, begin, array.values().subspan(begin, end - begin));
                      });
  return array;
}

template Tensor StoredArray::read<float>(const SharedBytes&) const;
template Matrix StoredArray::read<double>(const SharedBytes&) const;
template void StoredArray::read_range(const SharedBytes&, std::size_t, std::span<double>) const;
template bool StoredArray::is_viewable<float>(const SharedBytes&) const;

}  // namespace trompe
