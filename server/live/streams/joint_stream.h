#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "common/model/joint_state.h"
#include "rigcast/v1/stream_service.pb.h"
#include "server/live/registry.h"

namespace rigcast::state {

// One user's stream of joint states, which lies over the rig's pose for as long as this lives. Its
// calls wait for the rig's writer. It must not outlive the registry.
class JointStream {
 public:
  JointStream(Registry& registry, std::string rig, const std::string& user);
  ~JointStream();
  JointStream(const JointStream&) = delete;
  JointStream& operator=(const JointStream&) = delete;

  // Publishes the state, and with `keep` stores it too.
  v1::StreamJointStatesResponse show(JointState state, bool keep);

  // Tells watchers that the source has gone silent, until its next report is shown.
  void mark_quiet();

 private:
  std::string name_;
  std::shared_ptr<LiveRig> rig_;
  std::uint64_t id_;
};

}  // namespace rigcast::state
