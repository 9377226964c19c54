#include "tests/bench/style/capture.h"

#include <algorithm>

#include "common/animation/sampling.h"
#include "common/kinematics/fk.h"
#include "tests/bench/bench/robots.h"

namespace rigcast::bench {

Capture::Capture(const std::filesystem::path& file)
    : skeleton(load({.file = file})), hips(skeleton.joint_index.at("Hips")) {
  const SkeletonClip& clip = skeleton.clips.front();
  const std::vector<double>& times_s = clip.source->motion.data->tracks.front().times_s;
  frames.assign(times_s.size() - 1, skeleton.rest_pose);
  for (std::size_t i = 0; i < frames.size(); ++i) sample_clip(clip, times_s[i + 1], frames[i]);

  // The MotionBuilder conversion names a node after its bone, and the 3ds Max one after its joint.
  const bool by_joint = skeleton.node_index.find("LeftWrist") >= 0;
  const auto add_pair = [&](std::vector<int>& nodes, const char* bone, const char* joint) {
    for (const std::string side : {"Left", "Right"}) {
      nodes.push_back(skeleton.node_index.at(side + (by_joint ? joint : bone)));
    }
  };
  goal_nodes.push_back(skeleton.node_index.at("Head"));
  add_pair(goal_nodes, "Hand", "Wrist");
  add_pair(goal_nodes, "Foot", "Ankle");
  add_pair(judged_nodes, "Arm", "Shoulder");
  add_pair(judged_nodes, "ForeArm", "Elbow");
  add_pair(judged_nodes, "UpLeg", "Hip");
  add_pair(judged_nodes, "Leg", "Knee");
  add_pair(judged_nodes, "ToeBase", "Toe");
}

ik::Problem Capture::limb_goals(const Pose& truth) const {
  ik::Problem problem;
  for (const int node : goal_nodes) {
    problem.goals.push_back(
        {node, ik::PoseGoal{world_from_node(skeleton, truth, node).translation()}});
  }
  return problem;
}

ik::Problem Capture::all_goals(const Pose& truth) const {
  ik::Problem problem = limb_goals(truth);
  const int node = skeleton.joints[hips].node;
  const Eigen::Affine3d world_from_hips = world_from_node(skeleton, truth, node);
  problem.goals.push_back({node, ik::PoseGoal{world_from_hips.translation(),
                                              Eigen::Quaterniond(world_from_hips.linear())}});
  return problem;
}

Pose Capture::with_hips_of(const Pose& truth, Pose pose) const {
  const SkeletonJoint& joint = skeleton.joints[hips];
  std::copy_n(&truth[joint.offset], joint.width, &pose[joint.offset]);
  return pose;
}

double Capture::error(const Pose& truth, const Pose& pose) const {
  double sum = 0;
  for (const int node : judged_nodes) {
    sum += (world_from_node(skeleton, truth, node).translation() -
            world_from_node(skeleton, pose, node).translation())
               .norm();
  }
  return sum / static_cast<double>(judged_nodes.size());
}

}  // namespace rigcast::bench
