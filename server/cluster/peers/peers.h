#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "server/api/call.h"
#include "server/cluster/owners.h"
#include "server/cluster/peers/peer_call.h"

namespace rigcast::cluster {

// Calls to the other servers. One that cannot be answered, because its server is out of reach, has
// lost its lease or no longer owns the rig, throws a StatusError of kUnavailable. Thread-safe.
class Peers {
 public:
  // Called often while a call waits. It throws to give the call up.
  using Check = std::function<void()>;

  Peers(Options options, std::string secret, const Membership& membership, Owners& owners);

  // `method` is one of PeerService, such as "FetchState".
  std::unique_ptr<PeerCall> open(const Peer& peer, std::string_view method, Check check = {});

  // Makes the call at `path` as the caller who made `call` here.
  std::unique_ptr<PeerCall> forward(const Peer& peer, const std::string& path,
                                    const api::Call& call, Check check);

  // Asks all of them at once, and passes each call to `read` on a thread of its own. Those that
  // fail, or do not answer within a second, are passed over.
  void ask_all(std::string_view method, const Message& request,
               const std::function<void(const Peer&, PeerCall&)>& read);

  void close_unused_channels();

 private:
  struct Link {
    Peer peer;
    std::shared_ptr<grpc::Channel> channel;
  };

  std::unique_ptr<PeerCall> start(const Peer& peer, const std::string& path,
                                  PeerCall::Metadata metadata, Check check);
  std::shared_ptr<grpc::Channel> channel_to(const Peer& peer);
  [[noreturn]] void fail_to_reach(const Peer& peer, std::string_view cause);

  const Options options_;
  const std::string secret_;
  const Membership& membership_;
  Owners& owners_;
  std::mutex mutex_;
  // By id, so that a server that has restarted is not judged by the failures of its last life.
  std::map<journal::ServerId, Link> links_;
};

}  // namespace rigcast::cluster
