#include "trompe/nn/hub.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <sys/socket.h>

#include <array>
#include <format>
#include <thread>

#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "trompe/io/files.hpp"
#include "trompe/io/sha256.hpp"

namespace trompe {
namespace {

/// Serves one request on a local port, and then no more.
class OneFileServer {
 public:
  explicit OneFileServer(const std::string& body) {
    sockaddr_in location = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&location);
    socklen_t size = sizeof location;
    if (bind(socket_.number(), generic, size) != 0 || listen(socket_.number(), 1) != 0 ||
        getsockname(socket_.number(), generic, &size) != 0) {
      throw Error("Cannot listen on a local port.");
    }
    address = std::format("http://127.0.0.1:{}/models/net.pth", ntohs(location.sin_port));
    thread_ = std::jthread([this, body] {
      const Descriptor client(accept(socket_.number(), nullptr, nullptr), "client");
      shutdown(socket_.number(), SHUT_RDWR);
      if (std::array<char, 4096> request;
          client.is_open() && client.read(request.data(), request.size()) > 0) {
        client.write(
            std::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body));
      }
    });
  }
  ~OneFileServer() { shutdown(socket_.number(), SHUT_RDWR); }

  std::string address;

 private:
  Descriptor socket_{socket(AF_INET, SOCK_STREAM, 0), "server"};
  std::jthread thread_;
};

TEST(Hub, AFileFromAnAddressIsCheckedAndKeptInPyTorchsCache) {
  const ScratchDirectory home;
  setenv("TORCH_HOME", (home / "torch").c_str(), 1);
  setenv("no_proxy", "127.0.0.1", 1);
  unsetenv("HF_HUB_OFFLINE");
  const std::string checksum = sha256("weights");
  const std::filesystem::path kept = home / "torch/hub/checkpoints/net.pth";

  const OneFileServer wrong("garbage");
  EXPECT_THAT([&] { fetch_from_url(wrong.address, checksum, get_silent_progress()); },
              testing::ThrowsMessage<UnavailableError>(testing::HasSubstr("checksum")));
  EXPECT_FALSE(std::filesystem::exists(kept));

  const OneFileServer right("weights");
  EXPECT_EQ(fetch_from_url(right.address, checksum, get_silent_progress()).path, kept);
  EXPECT_EQ(read_file(kept), "weights");
  EXPECT_EQ(fetch_from_url(right.address, checksum, get_silent_progress()).checksum, checksum);
  unsetenv("TORCH_HOME");
}

}  // namespace
}  // namespace trompe
