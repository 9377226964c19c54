#pragma once

#include <google/protobuf/message_lite.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "common/base/error.h"
#include "common/model/limits.h"

// Messages between the server and its child, each after its length. A `Peer` has write(bytes) and
// read(count).
namespace rigcast::importer {

template <class Peer>
void send_message(Peer& peer, const google::protobuf::MessageLite& message) {
  const std::string bytes = message.SerializeAsString();
  const std::uint64_t length = bytes.size();
  peer.write({reinterpret_cast<const char*>(&length), sizeof length});
  peer.write(bytes);
}

template <class Message, class Peer>
Message receive_message(Peer& peer) {
  std::uint64_t length = 0;
  std::memcpy(&length, peer.read(sizeof length).data(), sizeof length);
  if (length > 2 * kMaxFileBytes) {
    fail(ErrorCode::kResourceExhausted, "a file or asset is larger than the limit of {} MiB",
         kMaxFileBytes >> 20);
  }
  Message message;
  if (!message.ParseFromString(peer.read(length))) {
    fail(ErrorCode::kInternal, "the importer's message is garbled");
  }
  return message;
}

}  // namespace rigcast::importer
