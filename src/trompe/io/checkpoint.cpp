#include "trompe/core/error.hpp"
#include "trompe/core/ranges.hpp"
#include "trompe/io/state_dict.hpp"
#include "trompe/io/stored_array.hpp"
#include "trompe/io/text.hpp"
#include "trompe/io/weight_formats.hpp"
#include "trompe/io/zip_archive.hpp"

#include <format>

namespace trompe {
namespace {

constexpr std::string_view kPickleName = "data.pkl";
constexpr std::size_t kMaxPickleBytes = std::size_t{256} << 20;
constexpr std::size_t kMaxTensorAxes = 64;

const std::map<std::string_view, NumberType>& get_storage_types() {
  using enum NumberKind;
  static const std::map<std::string_view, NumberType> types = {
      {"HalfStorage", {kFloat, 2}},    {"FloatStorage", {kFloat, 4}},
      {"DoubleStorage", {kFloat, 8}},  {"BFloat16Storage", {kBrainFloat, 2}},
      {"CharStorage", {kSigned, 1}},   {"ShortStorage", {kSigned, 2}},
      {"IntStorage", {kSigned, 4}},    {"LongStorage", {kSigned, 8}},
      {"ByteStorage", {kUnsigned, 1}}, {"BoolStorage", {kUnsigned, 1}}};
  return types;
}

/// The archive that `torch.save` writes: in one directory, a pickle and a file for each storage.
class Checkpoint {
 public:
  Checkpoint(const SharedBytes& bytes, const std::string& source)
      : source_(source), archive_(std::make_shared<ZipArchive>(bytes, source)) {
    const std::optional<std::string> pickle_name = archive_->find_ending(kPickleName);
    if (!pickle_name) {
      throw InputError(
          "'{}' is a zip archive, but no PyTorch checkpoint. Unpack it, and give the weights.",
          source);
    }
    directory_ = pickle_name->substr(0, pickle_name->size() - kPickleName.size());
    is_big_endian_ = read_small_entry("byteorder").view() == "big";
  }

  WeightFile read() const {
    const SharedBytes pickle_bytes = read_small_entry(kPickleName);
    const Pickle pickle = parse_pickle(pickle_bytes.view(), source_);
    const StateDict state = find_state_dict(*pickle.root, source_);
    WeightFile weights{.modules = list_saved_modules(*state.container, source_)};
    for (const auto& [name, call] : state.tensors) {
      weights.tensors[name] = describe(*call);
    }
    return weights;
  }

 private:
  SharedBytes read_small_entry(std::string_view name) const {
    const std::string path = directory_ + std::string(name);
    const std::size_t size = archive_->find_entry_size(path).value_or(0);
    if (size > kMaxPickleBytes) {
      throw InputError(
          "The description in '{}' is past the limit of {} bytes. Save the model's state_dict "
          "alone.",
          source_, kMaxPickleBytes);
    }
    return size > 0 ? archive_->read(path, 0, size) : SharedBytes();
  }

  void require_consistent(bool is_consistent) const {
    if (!is_consistent) {
      throw InputError(
          "'{}' is corrupt: a tensor does not match its stored numbers. Download or save it again.",
          source_);
    }
  }

  std::size_t as_count(const PickleValue& value) const {
    require_consistent(value.kind == PickleValue::Kind::kInteger && value.integer >= 0);
    return value.integer;
  }

  Shape as_counts(const PickleValue& value) const {
    require_consistent(value.kind == PickleValue::Kind::kSequence &&
                       value.items.size() <= kMaxTensorAxes);
    return transform_to_vector(value.items,
                               [&](const PickleValue* item) { return as_count(*item); });
  }

  /// The call's arguments are a storage, an offset, a shape and strides. A storage is identified by
  /// ("storage", type, key, device, size).
  StoredTensor describe(const PickleValue& call) const {
    if (!call.text.starts_with("_rebuild_tensor")) {
      return make_unreadable_tensor({}, call.text, source_);
    }
    require_consistent(call.items.size() >= 4 && call.items[0]->items.size() >= 3);
    const auto& storage = call.items[0]->items;
    const Shape shape = as_counts(*call.items[2]);
    const auto type = get_storage_types().find(storage[1]->text);
    if (type == get_storage_types().end()) {
      // Newer types are named by a further argument.
      return make_unreadable_tensor(
          shape, (call.items.size() > 6 ? call.items[6] : storage[1])->text, source_);
    }

    StoredArray array = {type->second, shape, as_counts(*call.items[3])};
    array.type.is_big_endian = is_big_endian_;
    require_consistent(array.strides.size() == shape.size());
    const std::string entry = std::format("{}data/{}", directory_, excerpt(storage[2]->text));
    const std::size_t offset = count_elements({as_count(*call.items[1]), array.type.bytes});
    const std::size_t stored = archive_->find_entry_size(entry).value_or(0);
    if (count_elements(shape) == 0) {
      return {shape, [shape] { return Tensor(shape); }};
    }
    require_consistent(offset + array.byte_span() <= stored);
    // Strides of 0 could make any amount of memory out of four bytes.
    if (count_elements(shape) > stored) {
      return make_unreadable_tensor(shape, "'expanded view'", source_);
    }
    return {shape, [array, entry, offset, archive = archive_] {
              return array.read<float>(archive->read(entry, offset, array.byte_span()));
            }};
  }

  std::string source_;
  std::shared_ptr<const ZipArchive> archive_;
  std::string directory_;
  bool is_big_endian_ = false;
};

}  // namespace

WeightFile decode_checkpoint(const SharedBytes& bytes, const std::string& source) {
  return Checkpoint(bytes, source).read();
}

}  // namespace trompe
