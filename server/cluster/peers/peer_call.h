#pragma once

#include <grpcpp/generic/generic_stub.h>

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "server/api/sessions/session.h"

namespace rigcast::cluster {

using api::Message;

// One call to another server, of any kind: on the wire, each is a stream both ways. One thread
// reads, and its waiting also drives the writes. Any thread may write, and never waits.
class PeerCall {
 public:
  using Metadata = std::map<std::string, std::string>;

  struct Hooks {
    // Called often while it waits. It throws to give the call up.
    std::function<void()> check;
    // Throws the error for a call that has ended badly.
    std::function<void(const grpc::Status&)> fail;
  };

  PeerCall(const std::shared_ptr<grpc::Channel>& channel, const std::string& path,
           const Metadata& metadata, Hooks hooks);
  ~PeerCall();
  PeerCall(const PeerCall&) = delete;
  PeerCall& operator=(const PeerCall&) = delete;

  // The call begins with the first of these. Fails with kResourceExhausted if too much is unsent.
  void write(const Message& request);
  void write_last(const Message& request);
  void end_writes();
  void cancel() { context_.TryCancel(); }

  // Lets the next response come. Until then the other server is held back.
  void expect();
  // Waits for that response. False if the call has ended well.
  bool await(Message& response);

  // Both of those.
  bool read(Message& response);
  // The same for a method that has one response, up to the call's end.
  void read_only(Message& response);

 private:
  void enqueue(const Message& request, bool is_last);
  void write_next();  // It needs `mutex_` held.

  const Hooks hooks_;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  const std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  // These three are also the tags of the operations that use them.
  grpc::ByteBuffer outgoing_;
  grpc::ByteBuffer incoming_;
  grpc::Status status_;

  std::mutex mutex_;  // Guards the rest.
  std::deque<grpc::ByteBuffer> unsent_;
  std::size_t unsent_bytes_ = 0;
  bool has_all_writes_ = false;
  bool may_write_ = true;  // False once the last write has begun, or the call has ended.
  bool is_writing_ = false;
  bool is_reading_ = false;  // It stays set once the responses have ended.
};

}  // namespace rigcast::cluster
