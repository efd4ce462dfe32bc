#pragma once

#include <format>
#include <map>

#include "trompe/core/error.hpp"
#include "trompe/io/pickle.hpp"
#include "trompe/io/stored_array.hpp"

namespace trompe {

/// The input, stack and memo that a pickle's instructions work on. Every access is checked.
class PickleMachine {
 public:
  PickleMachine(std::string_view bytes, std::string_view source) : rest_(bytes), source_(source) {}

 protected:
  using Kind = PickleValue::Kind;
  using Values = std::vector<const PickleValue*>;

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(
        "The checkpoint '{}' cannot be read: {}. Save the model's state_dict alone with "
        "torch.save.",
        source_, cause);
  }

  void count_steps(std::size_t steps) {
    steps_ += steps;
    if (steps_ > kMaxPickleSteps) {
      fail(std::format("it is past the limit of {} instructions", kMaxPickleSteps));
    }
  }

  std::string_view take_bytes(std::size_t count) {
    if (count > rest_.size()) {
      fail("it is truncated");
    }
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  template <typename Number>
  Number take() {
    return read_little_endian<Number>(take_bytes(sizeof(Number)));
  }

  std::string_view take_line() {
    const std::string_view line = take_bytes(rest_.find('\n'));
    rest_.remove_prefix(1);
    return line;
  }

  PickleValue& push(Kind kind) {
    stack_.push_back(&pickle_.values.emplace_back(PickleValue{kind}));
    return *stack_.back();
  }

  void push_sequence(Values items) { push(Kind::kSequence).items = std::move(items); }

  void push_long(std::string_view bytes) {
    if (bytes.empty() || bytes.size() > sizeof(std::int64_t)) {
      push(bytes.empty() ? Kind::kInteger : Kind::kOther);
      return;
    }
    std::int64_t integer = (bytes.back() & 0x80) != 0 ? -1 : 0;
    std::memcpy(&integer, bytes.data(), bytes.size());
    push(Kind::kInteger).integer = integer;
  }

  void push_memoized(std::size_t key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) {
      fail("it refers to a value that it has not stored");
    }
    stack_.push_back(found->second);
  }

  void require_values(std::size_t count) const {
    if (count > stack_.size()) {
      fail("it uses more values than it has made");
    }
  }

  PickleValue& top() {
    require_values(1);
    return *stack_.back();
  }

  const PickleValue& pop() { return *pop_values(1).front(); }

  Values pop_values(std::size_t count) {
    require_values(count);
    Values values(stack_.end() - count, stack_.end());
    stack_.resize(stack_.size() - count);
    return values;
  }

  Values pop_to_mark() {
    if (marks_.empty() || marks_.back() > stack_.size()) {
      fail("it closes a list that it has not opened");
    }
    const std::size_t mark = marks_.back();
    marks_.pop_back();
    return pop_values(stack_.size() - mark);
  }

  /// By value, since a pickle can extend a list with itself.
  void extend_top(Values PickleValue::* member, Values added) {
    count_steps(added.size());
    (top().*member).append_range(added);
  }

  void mark() { marks_.push_back(stack_.size()); }
  void memoize(std::size_t key) { memo_.insert_or_assign(key, &top()); }
  void memoize() { memoize(memo_.size()); }

  Pickle finish() {
    pickle_.root = &pop();
    return std::move(pickle_);
  }

 private:
  // A checkpoint of the largest network here, with its optimiser, needs 100,000.
  static constexpr std::size_t kMaxPickleSteps = 4'000'000;

  std::string_view rest_;
  std::string_view source_;
  std::size_t steps_ = 0;
  Pickle pickle_;
  std::vector<PickleValue*> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::size_t, PickleValue*> memo_;
};

}  // namespace trompe
