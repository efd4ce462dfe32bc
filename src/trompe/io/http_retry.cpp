#include "trompe/io/http_retry.hpp"

#include <algorithm>
#include <format>
#include <string>
#include <thread>

namespace trompe {
namespace {

bool is_retryable_status(int status) {
  constexpr int kRequestTimeout = 408;
  constexpr int kTooManyRequests = 429;
  return status == kRequestTimeout || status == kTooManyRequests || status / 100 == 5;
}

}  // namespace

HttpResponse send_with_retries(const std::function<HttpResponse()>& send, Progress& progress,
                               const RetryPolicy& policy) {
  std::chrono::milliseconds backoff = policy.initial_backoff;
  for (int retry = 1; retry <= policy.max_retries; ++retry) {
    std::chrono::duration<double> delay = backoff;
    std::string cause;
    try {
      HttpResponse response = send();
      if (!is_retryable_status(response.status) || response.retry_after > policy.max_retry_after) {
        return response;
      }
      if (response.retry_after) {
        delay = *response.retry_after;
      }
      cause = std::format("The server returned HTTP {}.", response.status);
    } catch (const TransientHttpError&) {
      cause = "The connection timed out or was reset.";
    }
    progress.note(std::format("{} Retry {} of {} in {:g} s.", cause, retry, policy.max_retries,
                              delay.count()));
    sleep_interruptibly(delay, progress);
    backoff = std::min(2 * backoff, policy.max_backoff);
  }
  return send();
}

HttpResponse fetch_with_retries(const HttpRequest& request, Progress& progress,
                                const RetryPolicy& policy) {
  return send_with_retries([&] { return http_fetch(request, progress); }, progress, policy);
}

void sleep_interruptibly(std::chrono::duration<double> duration, Progress& progress) {
  constexpr std::chrono::milliseconds kPollInterval{20};
  const auto deadline = std::chrono::steady_clock::now() + duration;
  while (std::chrono::steady_clock::now() < deadline) {
    progress.throw_if_cancelled();
    std::this_thread::sleep_for(kPollInterval);
  }
}

}  // namespace trompe
