#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "common/ik/solve.h"
#include "rigcast/v1/pose_service.pb.h"
#include "server/live/registry.h"

namespace rigcast::state {

// One user's drag, discarded unless it is committed. Its calls wait for the rig's writer.
// It must not outlive the registry.
class Drag {
 public:
  Drag(Registry& registry, std::string rig, const std::string& user);
  ~Drag() { cancel(); }
  Drag(const Drag&) = delete;
  Drag& operator=(const Drag&) = delete;

  // Solves, together with the rig's other drags and its pins, and publishes the pose.
  v1::DragResponse step(v1::DragRequest request, const ik::Cancelled& cancelled = {});

  v1::DragResponse commit();
  v1::DragResponse cancel();

 private:
  std::string name_;
  std::shared_ptr<LiveRig> rig_;
  std::uint64_t id_;
};

}  // namespace rigcast::state
