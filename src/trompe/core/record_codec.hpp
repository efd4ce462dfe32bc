#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "trompe/core/array.hpp"
#include "trompe/core/record.hpp"

// Values as bytes, for the cache and for workers. The layout has no version, because a work key
// covers the library's sources: never use it for a file that users keep.
//
// A value is a number, enum, Record or Array, or a standard container, optional, pair or variant
// of values. A Record's members that TROMPE_FIELDS does not list are not encoded.

namespace trompe {
namespace detail {

/// Throws `InputError` unless `bytes` has at least `count` bytes.
void require_byte_count(std::string_view bytes, std::size_t count);
/// Moves the first `count` of `bytes` to `destination`.
void consume_bytes(std::string_view& bytes, void* destination, std::size_t count);

template <typename Value>
concept Scalar = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;
template <typename Value>
concept TupleLike = requires { std::tuple_size<Value>::value; };
template <typename Value>
concept Variant = requires { std::variant_size<Value>::value; };
template <typename Value>
concept AnyArray = requires(Value array) { array.reshaped(Shape()); };

template <typename Value>
void append_value(std::string& bytes, const Value& value) {
  const auto append = [&](const auto& part) {
    append_value(bytes, part);
  };
  if constexpr (Scalar<Value>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
  } else if constexpr (Record<Value>) {
    visit_fields(value, append);
  } else if constexpr (AnyArray<Value>) {
    append(value.shape());
    append(value.size());
    bytes.append(reinterpret_cast<const char*>(value.data()), value.values().size_bytes());
  } else if constexpr (kIsOptional<Value>) {
    append(value.has_value());
    if (value) {
      append(*value);
    }
  } else if constexpr (Variant<Value>) {
    append(value.index());
    std::visit(append, value);
  } else if constexpr (TupleLike<Value>) {
    std::apply([&](const auto&... parts) { (append(parts), ...); }, value);
  } else if constexpr (std::is_same_v<Value, std::string>) {
    append(value.size());
    bytes += value;
  } else if constexpr (!std::is_same_v<Value, std::monostate>) {
    append(std::size_t{value.size()});
    for (const typename Value::value_type& element : value) {
      append(element);
    }
  }
}

template <typename Value>
Value consume_value(std::string_view& bytes);

template <typename Value, std::size_t kIndex = 0>
Value consume_alternative(std::string_view& bytes, std::size_t index) {
  if constexpr (kIndex + 1 < std::variant_size_v<Value>) {
    if (index != kIndex) {
      return consume_alternative<Value, kIndex + 1>(bytes, index);
    }
  }
  using Alternative = std::variant_alternative_t<kIndex, Value>;
  return Value(std::in_place_index<kIndex>, consume_value<Alternative>(bytes));
}

template <typename Container>
Container consume_container(std::string_view& bytes) {
  const auto count = consume_value<std::size_t>(bytes);
  require_byte_count(bytes, count);
  Container container;
  if constexpr (std::is_same_v<Container, std::string>) {
    container.resize(count);
    consume_bytes(bytes, container.data(), count);
  } else {
    for (std::size_t index = 0; index < count; ++index) {
      if constexpr (requires { typename Container::mapped_type; }) {
        using Entry = std::pair<typename Container::key_type, typename Container::mapped_type>;
        container.insert(consume_value<Entry>(bytes));
      } else {
        container.insert(container.end(), consume_value<typename Container::value_type>(bytes));
      }
    }
  }
  return container;
}

template <typename Value>
Value consume_value(std::string_view& bytes) {
  const auto consume = [&]<typename Part>(Part& part) {
    part = consume_value<Part>(bytes);
  };
  Value value{};
  if constexpr (Scalar<Value>) {
    consume_bytes(bytes, &value, sizeof(value));
  } else if constexpr (Record<Value>) {
    visit_fields(value, consume);
  } else if constexpr (AnyArray<Value>) {
    const auto shape = consume_value<Shape>(bytes);
    if (consume_value<std::size_t>(bytes) > 0 || !shape.empty()) {
      require_byte_count(bytes, count_elements(shape));
      value = Value(shape);
      consume_bytes(bytes, value.data(), value.values().size_bytes());
    }
  } else if constexpr (kIsOptional<Value>) {
    if (consume_value<bool>(bytes)) {
      value = consume_value<typename Value::value_type>(bytes);
    }
  } else if constexpr (Variant<Value>) {
    value = consume_alternative<Value>(bytes, consume_value<std::size_t>(bytes));
  } else if constexpr (TupleLike<Value>) {
    std::apply([&](auto&... parts) { (consume(parts), ...); }, value);
  } else if constexpr (!std::is_same_v<Value, std::monostate>) {
    value = consume_container<Value>(bytes);
  }
  return value;
}

}  // namespace detail

template <typename Value>
std::string encode_value(const Value& value) {
  std::string bytes;
  detail::append_value(bytes, value);
  return bytes;
}

/// Throws `InputError` if `bytes` is truncated.
template <typename Value>
Value decode_value(std::string_view bytes) {
  return detail::consume_value<Value>(bytes);
}

}  // namespace trompe
