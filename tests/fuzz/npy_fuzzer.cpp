#include "harness.hpp"
#include "trompe/io/npy.hpp"

void fuzz(std::string_view bytes) {
  using namespace trompe;
  touch_all(decode_npy<double>(make_exact_copy(bytes), "fuzzed"));
  const std::string written = encode_npy(decode_npy<float>(make_exact_copy(bytes), "fuzzed"));
  try {
    require(encode_npy(decode_npy<float>(make_exact_copy(written), "written")) == written,
            "an array reads back");
  } catch (const InputError&) {
    require(false, "what was written can be read");
  }
}
