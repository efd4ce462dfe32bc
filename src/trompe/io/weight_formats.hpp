#pragma once

#include <string>

#include "trompe/io/files.hpp"
#include "trompe/io/weight_file.hpp"

namespace trompe {

/// `open_weight_file` for bytes in memory. `source` names them in messages.
WeightFile decode_weight_file(const SharedBytes& bytes, const std::string& source);

WeightFile decode_safetensors(const SharedBytes& bytes, const std::string& source);
WeightFile decode_checkpoint(const SharedBytes& bytes, const std::string& source);

/// A tensor of a type that is not read, which matters only if the network asks for it.
StoredTensor make_unreadable_tensor(Shape shape, std::string_view type, const std::string& source);

}  // namespace trompe
