#include "support/zip.hpp"
#include "weights.hpp"

// An archive's checksums would stop most changes from reaching the pickle, so any other input is
// taken for a pickle and given a sound archive.
void fuzz(std::string_view bytes) {
  read_all_weights(bytes.starts_with("PK") ? std::string(bytes)
                                           : trompe::make_checkpoint(std::string(bytes)));
}
