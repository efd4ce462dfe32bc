#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "trompe/core/progress.hpp"

namespace trompe {

/// How to ask one quantum random number generator for bytes.
struct QuantumService {
  std::string name;
  std::string title;
  /// Without a query.
  std::string address;
  /// The environment variable that holds the key, and the header that carries it. Empty if it needs
  /// none.
  std::string key_variable;
  std::string key_header;
  /// A request is for as many bytes as are missing, within these limits.
  std::size_t min_bytes = 0;
  std::size_t max_bytes = 0;
  std::function<std::string(std::size_t byte_count)> query;
  /// The hexadecimal digits in a reply. Throws `UnavailableError` if it is malformed.
  std::function<std::string(std::string_view body)> read_digits;
};

/// The environment variables TROMPE_ANU_URL and TROMPE_LFD_URL replace the addresses.
QuantumService make_anu_service();
QuantumService make_lfd_service();

/// Asks a service for bytes, and again a few times after a transient error. The caller leaves
/// `kQuantumRequestInterval` between calls.
class QuantumClient {
 public:
  /// Throws `InputError` if the service needs a key and there is none.
  explicit QuantumClient(QuantumService service);

  /// One reply's bytes, which may be more or fewer than are missing. No error holds the key.
  std::string fetch(std::size_t missing_bytes, Progress& progress) const;

 private:
  std::string fetch_with_retries(std::size_t byte_count, Progress& progress) const;

  QuantumService service_;
  std::string key_;
};

/// The minimum time between two requests to a service.
inline constexpr std::chrono::seconds kQuantumRequestInterval{1};

}  // namespace trompe
