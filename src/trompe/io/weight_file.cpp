#include "trompe/io/weight_file.hpp"

#include "trompe/core/error.hpp"
#include "trompe/io/text.hpp"
#include "trompe/io/weight_formats.hpp"

namespace trompe {
namespace {

WeightFile decode_by_signature(const SharedBytes& bytes, const std::string& source) {
  const std::string_view start = bytes.view();
  if (start.starts_with("PK\x03\x04")) {
    return decode_checkpoint(bytes, source);
  }
  if (start.size() > 8 && start[8] == '{') {
    return decode_safetensors(bytes, source);
  }
  if (start.starts_with("version https://git-lfs")) {
    throw InputError(
        "'{}' is a Git LFS pointer, not the weights themselves. Fetch them with `git lfs pull`.",
        source);
  }
  if (start.starts_with("\x80")) {
    throw InputError(
        "'{}' is a plain pickle, as PyTorch wrote before version 1.6. Load it in PyTorch and save "
        "it again with torch.save.",
        source);
  }
  throw InputError("'{}' is {}. Download it again, or save the model's state_dict with torch.save.",
                   source,
                   start.empty() ? "empty" : "neither safetensors nor a PyTorch zip checkpoint");
}

}  // namespace

StoredTensor make_unreadable_tensor(Shape shape, std::string_view type, const std::string& source) {
  const auto reject = [type = excerpt(type), source]() -> Tensor {
    throw InputError(
        "'{}' holds weights of the type {}. Save them as float32, float16 or bfloat16.", source,
        type);
  };
  return {std::move(shape), reject};
}

WeightFile decode_weight_file(const SharedBytes& bytes, const std::string& source) {
  WeightFile weights = decode_by_signature(bytes, source);
  if (weights.tensors.empty()) {
    throw InputError("'{}' holds no named tensors. Save the model's state_dict.", source);
  }
  return weights;
}

WeightFile open_weight_file(const std::filesystem::path& path) {
  return decode_weight_file(map_file(path), path.string());
}

}  // namespace trompe
