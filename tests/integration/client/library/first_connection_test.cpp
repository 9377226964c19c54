#include <arpa/inet.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "client/drag.h"
#include "client/watch.h"
#include "common/base/address.h"
#include "rigcast/v1/rig_service.pb.h"
#include "tests/integration/client/library/fixture.h"

namespace rigcast::test {
namespace {

// A loopback port that drops its first connections, and joins the later ones to a server.
class DroppingRelay {
 public:
  DroppingRelay(const std::string& server, int drops)
      : server_(loopback(parse_address(server).value().port)), drops_(drops) {
    sockaddr_in own = loopback(0);
    socklen_t size = sizeof own;
    auto* const place = reinterpret_cast<sockaddr*>(&own);
    if (bind(listener_, place, size) != 0 || listen(listener_, SOMAXCONN) != 0 ||
        getsockname(listener_, place, &size) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot listen");
    }
    address_ = fmt::format("127.0.0.1:{}", ntohs(own.sin_port));
    acceptor_ = std::jthread([this](const std::stop_token& stop) { accept_all(stop); });
  }

  ~DroppingRelay() {
    acceptor_ = {};
    close(listener_);
  }

  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] int connections() const { return connections_; }

 private:
  static constexpr int kPollMs = 10;

  static sockaddr_in loopback(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  }

  static bool pass_on(int from, int to) {
    std::array<char, 1 << 14> block{};
    const ssize_t size = read(from, block.data(), block.size());
    return size > 0 && send(to, block.data(), size, MSG_NOSIGNAL) == size;
  }

  void relay(int near, const std::stop_token& stop) const {
    const int far = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool open = connect(far, reinterpret_cast<const sockaddr*>(&server_), sizeof server_) == 0;
    while (open && !stop.stop_requested()) {
      std::array<pollfd, 2> ends{{{near, POLLIN}, {far, POLLIN}}};
      poll(ends.data(), ends.size(), kPollMs);
      open = (ends[0].revents == 0 || pass_on(near, far)) &&
             (ends[1].revents == 0 || pass_on(far, near));
    }
    close(near);
    close(far);
  }

  void accept_all(const std::stop_token& stop) {
    std::vector<std::jthread> relays;
    while (!stop.stop_requested()) {
      pollfd waiting{listener_, POLLIN};
      if (poll(&waiting, 1, kPollMs) <= 0) continue;
      const int near = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
      if (++connections_ <= drops_) {
        close(near);
      } else {
        relays.emplace_back([this, near, stop] { relay(near, stop); });
      }
    }
  }

  const int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in server_;
  const int drops_;
  std::string address_;
  std::atomic<int> connections_ = 0;
  std::jthread acceptor_;
};

class FirstConnection : public ClientLibrary {
 protected:
  void TearDown() override { EXPECT_GT(relay.connections(), 1); }

  DroppingRelay relay{server.address(), 1};
  client::Client relayed{{.server = relay.address()}};
};

TEST_F(FirstConnection, IsTriedAgainForACall) {
  EXPECT_EQ(relayed.call<v1::ListRigsResponse>(v1::ListRigsRequest()).rigs_size(), 1);
}

TEST_F(FirstConnection, IsTriedAgainForAWatch) {
  int states = 0;
  client::watch(relayed, "arm", [&](const v1::WatchRigResponse&) { return ++states < 1; });
  EXPECT_EQ(states, 1);
}

TEST_F(FirstConnection, IsTriedAgainForADrag) {
  client::Drag drag(relayed, "arm");
  EXPECT_TRUE(drag.finish().ended());
}

TEST_F(FirstConnection, IsTriedAgainForABackup) {
  const TempDir folder;
  const Finished finished =
      server.cli({"backup", (folder.path() / "copy").string(), "--server", relay.address()});
  EXPECT_EQ(finished.status, 0) << finished.err;
}

TEST_F(ClientLibrary, APortThatDropsEveryConnectionIsNotWaitedFor) {
  const DroppingRelay relay(server.address(), 1000);
  const client::Client relayed({.server = relay.address(), .retry_for = std::chrono::hours(1)});
  EXPECT_THAT([&] { relayed.call<v1::ListRigsResponse>(v1::ListRigsRequest()); },
              fails_with(grpc::UNAVAILABLE, "cannot reach a server"));
}

}  // namespace
}  // namespace rigcast::test
