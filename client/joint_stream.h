#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "client/client.h"

namespace rigcast::client {

// Each is called on another thread.
struct JointStreamOptions {
  // Once for each warning, such as of names that the rig lacks.
  std::function<void(const std::string& warning)> on_warning{};
  // Once each time that the connection is lost.
  std::function<void(const RpcError&)> on_lost{};
};

// Mirrors a live robot: its joint states lie over a rig's pose for as long as this lives. A lost
// connection is remade for as long as it takes, and the last position of every joint is sent again.
// Other failures end the stream, and the next call throws their RpcError.
class JointStream {
 public:
  // Waits until the server has taken the stream on, or throws RpcError.
  JointStream(Client client, std::string rig, JointStreamOptions options = {});
  ~JointStream();
  JointStream(const JointStream&) = delete;
  JointStream& operator=(const JointStream&) = delete;

  // Radians or lengths, for any of the joints. It never waits for the network, and nothing queues:
  // states that are not yet sent are merged. A bad state throws RpcError and changes nothing.
  void send(std::span<const std::string> names, std::span<const double> positions);

  // Stores the latest values, moved within their limits, and returns the rig's revision. It waits
  // for a lost server for ConnectOptions::retry_for.
  std::uint64_t keep();

  // Whether the stream has ended, so that finish() returns at once. An error ends it early.
  [[nodiscard]] bool done() const;

  // Sends the last state, ends the stream, and waits a few seconds at most for the server to agree.
  void finish();

 private:
  class Sender;
  std::unique_ptr<Sender> sender_;
};

}  // namespace rigcast::client
