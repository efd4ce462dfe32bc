#include "trompe/experiment/server.hpp"

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <chrono>
#include <csignal>
#include <format>

#include "trompe/core/error.hpp"
#include "trompe/core/validation.hpp"

namespace trompe {
namespace {

constexpr int kIdleTimeoutSeconds = 60;
constexpr ev_ssize_t kMaxHeaderBytes = 65'536;
/// How often the loop checks for a stop request and for completed slow requests.
constexpr timeval kPollInterval = {.tv_sec = 0, .tv_usec = 50'000};

ExperimentRequest read_request(evhttp_request* handle) {
  const auto to_text = [](const char* text) {
    return std::string(text != nullptr ? text : "");
  };
  const evkeyvalq* headers = evhttp_request_get_input_headers(handle);
  ExperimentRequest request{
      .method = evhttp_request_get_command(handle) == EVHTTP_REQ_GET ? "GET" : "POST",
      .path = to_text(evhttp_uri_get_path(evhttp_request_get_evhttp_uri(handle))),
      .host = to_text(evhttp_find_header(headers, "Host")),
      .origin = to_text(evhttp_find_header(headers, "Origin")),
      .authorization = to_text(evhttp_find_header(headers, "Authorization"))};
  evbuffer* body = evhttp_request_get_input_buffer(handle);
  request.body.resize(evbuffer_get_length(body));
  evbuffer_remove(body, request.body.data(), request.body.size());
  return request;
}

void send_reply(evhttp_request* handle, const ExperimentReply& reply) {
  evkeyvalq* headers = evhttp_request_get_output_headers(handle);
  evhttp_add_header(headers, "Content-Type", reply.content_type.c_str());
  // The virtual chinrest styles its elements inline.
  evhttp_add_header(headers, "Content-Security-Policy",
                    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
                    "frame-ancestors 'none'; form-action 'none'; base-uri 'none'");
  evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
  evhttp_add_header(headers, "Cache-Control",
                    reply.is_immutable ? "max-age=86400, immutable" : "no-store");
  evbuffer_add(evhttp_request_get_output_buffer(handle), reply.body.data(), reply.body.size());
  evhttp_send_reply(handle, reply.status, nullptr, nullptr);
}

std::string format_url(const std::string& address, int socket) {
  // The port has the same offset in an IPv4 address.
  sockaddr_in6 bound{};
  socklen_t size = sizeof bound;
  getsockname(socket, reinterpret_cast<sockaddr*>(&bound), &size);
  const int port = ntohs(bound.sin6_port);
  if (address == "0.0.0.0" || address == "::") {
    return std::format("http://localhost:{}/", port);
  }
  return std::format("http://{}:{}/", address.contains(':') ? "[" + address + "]" : address, port);
}

}  // namespace

ExperimentServer::ExperimentServer(const std::string& address, int port)
    : events_(event_base_new(), event_base_free), http_(evhttp_new(events_.get()), evhttp_free) {
  event_set_log_callback([](int /*severity*/, const char* /*message*/) {});
  require_in_range("port", port, 0, 65'535);
  evhttp_bound_socket* bound =
      evhttp_bind_socket_with_handle(http_.get(), address.c_str(), static_cast<ev_uint16_t>(port));
  if (bound == nullptr) {
    throw InputError(
        "Cannot listen on {}, port {}: it is in use, or not this machine's. Try another --port.",
        address, port);
  }
  const int socket = evhttp_bound_socket_get_fd(bound);
  const int enabled = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
  // libevent's backlog of 128 would delay a room that starts together by seconds.
  listen(socket, SOMAXCONN);
  url_ = format_url(address, socket);

  evhttp_set_allowed_methods(http_.get(), EVHTTP_REQ_GET | EVHTTP_REQ_POST);
  evhttp_set_max_body_size(http_.get(), kMaxRequestBytes);
  evhttp_set_max_headers_size(http_.get(), kMaxHeaderBytes);
  evhttp_set_timeout(http_.get(), kIdleTimeoutSeconds);
  evhttp_set_flags(http_.get(), EVHTTP_SERVER_LINGERING_CLOSE);
  const auto on_request = [](evhttp_request* handle, void* server) {
    static_cast<ExperimentServer*>(server)->accept_request(handle);
  };
  evhttp_set_gencb(http_.get(), on_request, this);
}

ExperimentServer::~ExperimentServer() = default;

void ExperimentServer::start(ExperimentService& service) {
  service_ = &service;
  thread_ = std::jthread([this](const std::stop_token& stop) { run_event_loop(stop); });
}

void ExperimentServer::accept_request(evhttp_request* handle) {
  ExperimentRequest request = read_request(handle);
  switch (classify_request(request)) {
    case RequestKind::kStatic:
      send_reply(handle, service_->handle(request));
      break;
    case RequestKind::kTransactional:
      batch_.push_back(std::move(request));
      batch_handles_.push_back(handle);
      break;
    case RequestKind::kSlow:
      // If no thread can be started, the task is deferred to `send_pending_replies`.
      slow_requests_.emplace_back(
          handle, std::async([this, request] { return service_->handle(request); }));
      break;
  }
}

void ExperimentServer::send_pending_replies() {
  if (!batch_.empty()) {
    const std::vector<ExperimentReply> replies = service_->handle_batch(batch_);
    for (std::size_t index = 0; index < replies.size(); ++index) {
      send_reply(batch_handles_[index], replies[index]);
    }
    batch_.clear();
    batch_handles_.clear();
  }
  std::erase_if(slow_requests_, [](SlowRequest& request) {
    if (request.reply.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) {
      return false;
    }
    send_reply(request.handle, request.reply.get());
    return true;
  });
}

void ExperimentServer::run_event_loop(const std::stop_token& stop) {
  // Writing to a closed connection must not end the process.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  const std::unique_ptr<event, void (*)(event*)> timer(
      event_new(
          events_.get(), -1, EV_PERSIST, [](evutil_socket_t, short, void*) {}, nullptr),
      event_free);
  event_add(timer.get(), &kPollInterval);
  while (!stop.stop_requested()) {
    event_base_loop(events_.get(), EVLOOP_ONCE);
    send_pending_replies();
  }
}

}  // namespace trompe
