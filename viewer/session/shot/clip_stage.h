#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "client/mirror/mirror.h"
#include "common/animation/pinning/played_clips.h"

namespace rigcast::viewer {

// Samples a rig's clips here, as the server plays them, without moving anyone else's view.
class ClipStage {
 public:
  explicit ClipStage(std::shared_ptr<const Skeleton> skeleton)
      : skeleton_(std::move(skeleton)), played_(*skeleton_) {}

  // `state` with the pose and shapes of that moment. Joints that the clip leaves alone stay.
  client::MirrorState at(client::MirrorState state, const std::string& clip, double time_s);

  // Where a node is, in the world, at each of those times.
  std::vector<Eigen::Vector3d> path(const Pose& pose, const std::string& clip, int node,
                                    std::span<const double> times_s);

  // Empty unless the rig's own pins make playback differ from what is sampled here.
  std::string warning(const client::MirrorState& state, const std::string& clip);

 private:
  std::shared_ptr<const Skeleton> skeleton_;
  PlayedClips played_;
  deform::SolverCache solvers_;
  wire::Draping draping_{solvers_};
};

}  // namespace rigcast::viewer
