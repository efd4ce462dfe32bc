#pragma once

#include <future>
#include <list>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "trompe/experiment/service.hpp"

struct event_base;
struct evhttp;
struct evhttp_request;

namespace trompe {

/// An HTTP server on one event loop, so that an idle connection costs only its descriptor. The API
/// requests that arrive during one commit share the next, and get their replies after it.
class ExperimentServer {
 public:
  /// Binds the port; 0 takes any free one. Throws `InputError` if it cannot listen there.
  ExperimentServer(const std::string& address, int port);
  ExperimentServer(const ExperimentServer&) = delete;
  ExperimentServer& operator=(const ExperimentServer&) = delete;
  ~ExperimentServer();

  /// Serves on a background thread until this object is destroyed. `service` must outlive it.
  void start(ExperimentService& service);

  /// Such as "http://127.0.0.1:8000/".
  const std::string& get_url() const { return url_; }

 private:
  struct SlowRequest {
    evhttp_request* handle;
    std::future<ExperimentReply> reply;
  };

  void accept_request(evhttp_request* handle);
  void send_pending_replies();
  void run_event_loop(const std::stop_token& stop);

  std::unique_ptr<event_base, void (*)(event_base*)> events_;
  std::unique_ptr<evhttp, void (*)(evhttp*)> http_;
  std::string url_;
  ExperimentService* service_ = nullptr;
  std::vector<ExperimentRequest> batch_;
  std::vector<evhttp_request*> batch_handles_;
  std::list<SlowRequest> slow_requests_;
  std::jthread thread_;
};

}  // namespace trompe
