#pragma once

#include <grpcpp/security/credentials.h>

#include <chrono>
#include <memory>
#include <string>

namespace rigcast::cluster {

struct Options {
  std::string release;
  // How long a server that has gone silent keeps its rigs.
  std::chrono::milliseconds lease = std::chrono::seconds(3);
  // For calls to the other servers. Null is plain text.
  std::shared_ptr<grpc::ChannelCredentials> credentials{};
  // What their certificates must name. Empty for the host that each advertises.
  std::string peer_name{};
  // Whether plain text may leave this machine.
  bool insecure = false;
};

}  // namespace rigcast::cluster
