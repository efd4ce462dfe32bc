#include "trompe/io/pickle.hpp"

#include <bit>
#include <format>

#include "trompe/io/pickle_machine.hpp"

namespace trompe {
namespace {

/// As in Python's pickletools.
enum class Opcode : unsigned char {
  kMark = '(',
  kEmptyTuple = ')',
  kStop = '.',
  kPop = '0',
  kPopMark = '1',
  kBinBytes = 'B',
  kShortBinBytes = 'C',
  kBinFloat = 'G',
  kBinInt = 'J',
  kBinInt1 = 'K',
  kBinInt2 = 'M',
  kNone = 'N',
  kBinPersistentId = 'Q',
  kReduce = 'R',
  kBinString = 'T',
  kShortBinString = 'U',
  kBinUnicode = 'X',
  kEmptyList = ']',
  kAppend = 'a',
  kBuild = 'b',
  kGlobal = 'c',
  kAppends = 'e',
  kBinGet = 'h',
  kLongBinGet = 'j',
  kBinPut = 'q',
  kLongBinPut = 'r',
  kSetItem = 's',
  kTuple = 't',
  kSetItems = 'u',
  kEmptyDict = '}',
  kProtocol = 0x80,
  kNewObject = 0x81,
  kTuple1 = 0x85,
  kTuple2 = 0x86,
  kTuple3 = 0x87,
  kNewTrue = 0x88,
  kNewFalse = 0x89,
  kLong1 = 0x8A,
  kLong4 = 0x8B,
  kShortBinUnicode = 0x8C,
  kBinUnicode8 = 0x8D,
  kBinBytes8 = 0x8E,
  kEmptySet = 0x8F,
  kAddItems = 0x90,
  kFrozenSet = 0x91,
  kNewObjectEx = 0x92,
  kStackGlobal = 0x93,
  kMemoize = 0x94,
  kFrame = 0x95,
  kByteArray8 = 0x96,
};

class PickleParser : PickleMachine {
 public:
  using PickleMachine::PickleMachine;

  Pickle parse() {
    using enum Opcode;
    for (auto code = take<Opcode>(); code != kStop; code = take<Opcode>()) {
      count_steps(1);
      if (!read_scalar(code) && !read_collection(code) && !read_object(code) &&
          !read_control(code)) {
        fail(std::format("it has the unknown instruction {}", static_cast<int>(code)));
      }
    }
    return finish();
  }

 private:
  bool read_scalar(Opcode code) {
    using enum Opcode;
    switch (code) {
      case kNone:
        push(Kind::kOther);
        break;
      case kNewTrue:
      case kNewFalse:
        push(Kind::kInteger).integer = code == kNewTrue ? 1 : 0;
        break;
      case kBinInt:
        push(Kind::kInteger).integer = take<std::int32_t>();
        break;
      case kBinInt1:
        push(Kind::kInteger).integer = take<std::uint8_t>();
        break;
      case kBinInt2:
        push(Kind::kInteger).integer = take<std::uint16_t>();
        break;
      case kLong1:
        push_long(take_bytes(take<std::uint8_t>()));
        break;
      case kLong4:
        push_long(take_bytes(take<std::uint32_t>()));
        break;
      case kBinFloat:
        push(Kind::kFloat).number = std::bit_cast<double>(std::byteswap(take<std::uint64_t>()));
        break;
      case kShortBinBytes:
      case kShortBinString:
      case kShortBinUnicode:
        push(Kind::kText).text = take_bytes(take<std::uint8_t>());
        break;
      case kBinBytes:
      case kBinString:
      case kBinUnicode:
        push(Kind::kText).text = take_bytes(take<std::uint32_t>());
        break;
      case kBinBytes8:
      case kBinUnicode8:
      case kByteArray8:
        push(Kind::kText).text = take_bytes(take<std::uint64_t>());
        break;
      default:
        return false;
    }
    return true;
  }

  bool read_collection(Opcode code) {
    using enum Opcode;
    switch (code) {
      case kEmptyTuple:
      case kEmptyList:
      case kEmptySet:
        push(Kind::kSequence);
        break;
      case kEmptyDict:
        push(Kind::kDictionary);
        break;
      case kTuple1:
        push_sequence(pop_values(1));
        break;
      case kTuple2:
        push_sequence(pop_values(2));
        break;
      case kTuple3:
        push_sequence(pop_values(3));
        break;
      case kTuple:
      case kFrozenSet:
        push_sequence(pop_to_mark());
        break;
      case kAppend:
        extend_top(&PickleValue::items, pop_values(1));
        break;
      case kAppends:
      case kAddItems:
        extend_top(&PickleValue::items, pop_to_mark());
        break;
      case kSetItem:
        extend_top(&PickleValue::entries, pop_values(2));
        break;
      case kSetItems:
        extend_top(&PickleValue::entries, pop_to_mark());
        break;
      default:
        return false;
    }
    return true;
  }

  bool read_object(Opcode code) {
    using enum Opcode;
    switch (code) {
      case kGlobal:
        push(Kind::kGlobal).scope = take_line();
        top().text = take_line();
        break;
      case kStackGlobal: {
        const Values names = pop_values(2);
        push(Kind::kGlobal).scope = names[0]->text;
        top().text = names[1]->text;
        break;
      }
      case kReduce:
      case kNewObject:
      case kNewObjectEx: {
        const Values call = pop_values(code == kNewObjectEx ? 3 : 2);
        push(Kind::kCall).text = call[0]->text;
        top().scope = call[0]->scope;
        extend_top(&PickleValue::items, call[1]->items);
        break;
      }
      case kBuild: {
        const PickleValue& state = pop();
        top().has_attributes = top().text != "OrderedDict";
        extend_top(&PickleValue::entries, state.entries);
        break;
      }
      case kBinPersistentId: {
        const PickleValue& identity = pop();
        push(Kind::kPersistent);
        extend_top(&PickleValue::items, identity.items);
        break;
      }
      default:
        return false;
    }
    return true;
  }

  bool read_control(Opcode code) {
    using enum Opcode;
    switch (code) {
      case kProtocol:
        take<std::uint8_t>();
        break;
      case kFrame:
        take<std::uint64_t>();
        break;
      case kMark:
        mark();
        break;
      case kPop:
        pop();
        break;
      case kPopMark:
        pop_to_mark();
        break;
      case kBinPut:
        memoize(take<std::uint8_t>());
        break;
      case kLongBinPut:
        memoize(take<std::uint32_t>());
        break;
      case kMemoize:
        memoize();
        break;
      case kBinGet:
        push_memoized(take<std::uint8_t>());
        break;
      case kLongBinGet:
        push_memoized(take<std::uint32_t>());
        break;
      default:
        return false;
    }
    return true;
  }
};

}  // namespace

Pickle parse_pickle(std::string_view bytes, std::string_view source) {
  return PickleParser(bytes, source).parse();
}

}  // namespace trompe
