#pragma once

#include <memory>
#include <string>

#include "rigcast/internal/peer.pb.h"
#include "server/live/feed.h"

namespace rigcast::cluster {

// Writes what is shown, leaving out the lists that are not new to the receiver.
void write_shown(const state::Update& update, internal::SharedState& out);
// The same with every list.
void write_shown(std::shared_ptr<const state::Snapshot> snapshot, internal::SharedState& out);

void write_stored(const state::Version& version, internal::SharedState::Stored& out);

// What the message leaves out is as in `before`. The markers are listed, but have no content.
std::shared_ptr<const state::Snapshot> read_state(const std::string& rig,
                                                  const internal::SharedState& message,
                                                  const state::Snapshot& before,
                                                  state::Structures& structures);

state::Time read_time(const google::protobuf::Timestamp& time);

}  // namespace rigcast::cluster
