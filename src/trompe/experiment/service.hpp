#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "trompe/core/progress.hpp"
#include "trompe/experiment/sessions.hpp"

namespace trompe {

constexpr std::size_t kMaxRequestBytes = std::size_t{1} << 20;

struct ExperimentRequest {
  std::string method;
  /// Without the query.
  std::string path;
  /// The headers of these names; empty when absent.
  std::string host;
  std::string origin;
  std::string authorization;
  std::string body;
};

struct ExperimentReply {
  int status = 200;
  std::string content_type;
  std::string body;
  /// Whether the path always has this body, so that a browser may cache it.
  bool is_immutable = false;
};

/// How a server should schedule a request.
enum class RequestKind {
  /// It does not use the store.
  kStatic,
  /// It belongs in `handle_batch`.
  kTransactional,
  /// It only reads, and may take seconds.
  kSlow,
};

RequestKind classify_request(const ExperimentRequest& request);

struct ServiceOptions {
  /// The bearer token of the experimenter's requests. It must not be empty.
  std::string experimenter_token;
  /// Names by which the server may be reached, in addition to "localhost" and numeric addresses.
  std::vector<std::string> host_names;
  std::uint64_t seed = 0;
};

/// The experiment's files and API, with no sockets.
class ExperimentService {
 public:
  /// `store` and `bundle` must outlive it. Server errors, such as a full disk, go to `progress`.
  ExperimentService(ExperimentStore& store, const ExperimentBundle& bundle, ServiceOptions options,
                    Progress& progress = get_silent_progress());

  /// Never throws: a bad request gets a 4xx status, and a server error 500. Only static and slow
  /// requests may be handled concurrently with others.
  ExperimentReply handle(const ExperimentRequest& request);
  /// Handles the requests in one transaction. If its commit fails, every reply has status 500.
  std::vector<ExperimentReply> handle_batch(std::span<const ExperimentRequest> requests);

 private:
  ExperimentReply route(const ExperimentRequest& request);
  ExperimentReply serve_file(const std::string& path) const;
  ExperimentReply serve_experimenter(const ExperimentRequest& request);
  ExperimentReply serve_participant(const ExperimentRequest& request);
  ExperimentReply report_server_error(const std::exception& error) const;

  ExperimentStore& store_;
  const ExperimentBundle& bundle_;
  ServiceOptions options_;
  Progress& progress_;
  SessionManager sessions_;
  FileMap pages_;
  /// Lets a repeated withdrawal, whose first reply was lost, succeed.
  std::set<std::string> withdrawn_keys_;
};

}  // namespace trompe
