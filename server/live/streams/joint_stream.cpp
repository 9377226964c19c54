#include "server/live/streams/joint_stream.h"

#include <utility>

#include "common/base/error.h"
#include "server/live/live_rig.h"

namespace rigcast::state {

JointStream::JointStream(Registry& registry, std::string rig, const std::string& user)
    : name_(std::move(rig)),
      rig_(registry.obtain(name_)),
      id_(in_context("rig", name_, [&] { return rig_->begin_stream(user); })) {}

JointStream::~JointStream() { rig_->end_stream(id_); }

v1::StreamJointStatesResponse JointStream::show(JointState state, bool keep) {
  return in_context("rig", name_, [&] { return rig_->show_stream(id_, std::move(state), keep); });
}

void JointStream::mark_quiet() {
  in_context("rig", name_, [&] { rig_->mark_stream_quiet(id_); });
}

}  // namespace rigcast::state
