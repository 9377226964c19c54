#include "common/formats/mjcf/constraints/loops.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "common/formats/mjcf/constraints/entries.h"
#include "common/ik/solve.h"
#include "common/kinematics/loops.h"
#include "common/model/limits.h"

namespace rigcast::formats::mjcf {
namespace {

struct LoopEnd {
  int body = kWorld;
  Eigen::Isometry3d body_from_joint = Eigen::Isometry3d::Identity();
};
using LoopEnds = std::pair<LoopEnd, LoopEnd>;

std::optional<LoopEnds> ends_at_sites(Entry& entry, const Model& model) {
  const int first = entry.site("site1");
  const int second = entry.site("site2");
  if (!entry.applies()) return std::nullopt;
  return LoopEnds{{model.sites[first].body, model.sites[first].body_from_site},
                  {model.sites[second].body, model.sites[second].body_from_site}};
}

// The anchor is in the first body of a <connect>, and in the second of a <weld>. The other end is
// where that is at the reference values, unless a weld gives its 'relpose'.
std::optional<LoopEnds> ends_at_anchor(Entry& entry, const Model& model) {
  const Element& element = entry.element;
  LoopEnd first{entry.body("body1")};
  LoopEnd second{element.has("body2") ? entry.body("body2") : kWorld};
  if (!entry.applies()) return std::nullopt;
  const Eigen::Isometry3d first_from_second = model.bodies[first.body].world_from_body.inverse() *
                                              model.bodies[second.body].world_from_body;
  const Eigen::Vector3d anchor = element.vector<3>("anchor", {0, 0, 0});
  if (element.tag() == "connect") {
    if (!element.has("anchor")) element.reject("it needs an 'anchor'");
    first.body_from_joint.translation() = anchor;
    second.body_from_joint.translation() = first_from_second.inverse() * anchor;
    return LoopEnds{first, second};
  }
  second.body_from_joint.translation() = anchor;
  const auto pose = element.vector<7>("relpose", Eigen::Matrix<double, 7, 1>::Zero());
  if (pose.tail<4>().isZero(0)) {
    first.body_from_joint = first_from_second * second.body_from_joint;
  } else {
    first.body_from_joint =
        Eigen::Translation3d(pose.head<3>()) * read_quaternion(element, "relpose", pose.tail<4>());
  }
  return LoopEnds{first, second};
}

std::vector<int> joints_between_bodies(const Model& model, int body, int other_body) {
  std::vector<int> joints;
  while (body != other_body) {
    int& later = body > other_body ? body : other_body;
    joints.insert(joints.end(), model.bodies[later].joints.begin(),
                  model.bodies[later].joints.end());
    later = model.bodies[later].parent;
  }
  return joints;
}

// For each independent joint, whether an actuator drives it or a follower, maybe through a tendon.
std::vector<bool> driven_joints(const Model& model, std::span<const int> heads, Reading& reading) {
  std::vector<bool> driven(model.joints.size());
  std::set<std::string> tendons;
  const auto drive = [&](const Scope& scope, const std::string& name) {
    const int joint = model.joint_index.find(scope.full_name(name));
    if (joint >= 0) driven[heads[joint]] = true;
  };
  for_each_entry(model, "actuator", reading, [&](const Entry& actuator) {
    drive(actuator.scope, actuator.element.text("joint", actuator.element.text("jointinparent")));
    tendons.insert(actuator.scope.full_name(actuator.element.text("tendon")));
  });
  tendons.erase("");
  for_each_entry(model, "tendon", reading, [&](const Entry& tendon) {
    if (!tendons.contains(tendon.scope.full_name(tendon.element.text("name")))) return;
    for (const Element* each : tendon.element.children) drive(tendon.scope, each->text("joint"));
  });
  return driven;
}

class LoopMaker {
 public:
  LoopMaker(const Model& model, Reading& reading) : model_(model), reading_(reading) {}

  void add(Entry& entry) {
    const Element& element = entry.element;
    const std::optional<LoopEnds> ends =
        element.has("site1") ? ends_at_sites(entry, model_) : ends_at_anchor(entry, model_);
    if (!ends) return;
    auto [end, other] = *ends;
    if (end.body == kWorld) std::swap(end, other);
    // Such a weld is how a controller drags a robot's hand about. As a loop it would lock the arm.
    if (model_.bodies[end.body].follows_mocap || model_.bodies[other.body].follows_mocap) {
      return reading_.warn(element, "connections to mocap bodies are left out");
    }
    if (std::ssize(loops) == kMaxLoops) {
      return reading_.warn(element,
                           fmt::format("loops after the first {} are left out", kMaxLoops));
    }
    const std::vector<int> between = joints_between_bodies(model_, end.body, other.body);
    if (between.empty()) {
      return reading_.warn(element, "connections with no joint between their bodies are left out");
    }
    const bool holds_rotation = element.tag() == "weld" && element.number("torquescale", 1) != 0;
    // Closing a loop never moves a whole body, so such a loop would either stay open or lock them.
    const auto is_free = [&](int joint) {
      return model_.joints[joint].joint.kind == JointKind::kFree;
    };
    if (std::ranges::all_of(between, is_free)) {
      return reading_.warn(element, "connections of free bodies are left out");
    }
    joints.insert(between.begin(), between.end());
    const std::string& node = model_.bodies[end.body].name;
    loops.push_back({.name = names_.take(
                         element.has("name") ? entry.scope.full_name(element.text("name")) : node),
                     .node = node,
                     .other_node = other.body == kWorld ? "" : model_.bodies[other.body].name,
                     .node_from_joint = end.body_from_joint,
                     .other_from_joint = other.body_from_joint,
                     .holds_rotation = holds_rotation});
  }

  std::vector<Loop> loops;
  std::set<int> joints;  // Of all the loops.

 private:
  const Model& model_;
  Reading& reading_;
  UniqueNames names_;
};

// A joint that is in no loop has nothing to move it but the user.
void free_joints_outside_loops(const Skeleton& skeleton, Graph& graph) {
  std::set<std::string> in_loops;
  for (const LoopGroup& group : loop_groups(skeleton)) {
    for (const int joint : group.joints) in_loops.insert(skeleton.joints[joint].name);
  }
  for (Node& node : graph.nodes) {
    if (node.joint && !in_loops.contains(node.joint->name)) node.joint->passive = false;
  }
}

}  // namespace

std::vector<std::string> drop_loops_that_stay_open(Rig& rig) {
  std::vector<std::string> dropped;
  if (rig.graph.loops.empty()) return dropped;
  while (true) {
    const Skeleton skeleton = compile(rig);
    Pose pose = skeleton.rest_pose;
    const std::vector<int> open = ik::close_loops(skeleton, skeleton.rest_pose, pose);
    if (open.empty()) {
      if (!dropped.empty()) free_joints_outside_loops(skeleton, rig.graph);
      return dropped;
    }
    // One at a time, since a loop that cannot close may pull a sound one open.
    const int widest = std::ranges::max(open, {}, [&](int loop) {
      const LoopGap gap = loop_gap(skeleton, pose, skeleton.loops[loop]);
      return gap.distance + gap.angle_rad * skeleton.size;
    });
    const SkeletonLoop& loop = skeleton.loops[widest];
    dropped.push_back(fmt::format("loop '{}' is left out, since it cannot close at rest: {}",
                                  loop.name, describe_gap(skeleton, pose, loop)));
    rig.graph.loops.erase(rig.graph.loops.begin() + widest);
  }
}

std::vector<Loop> make_loops(Model& model, std::span<const int> heads, Reading& reading) {
  LoopMaker maker(model, reading);
  for_each_entry(model, "equality", reading, [&](Entry& entry) {
    const std::string_view tag = entry.element.tag();
    if ((tag == "connect" || tag == "weld") && is_active(entry)) maker.add(entry);
  });
  if (maker.loops.empty()) return {};
  const std::vector<bool> driven = driven_joints(model, heads, reading);
  for (const int joint : maker.joints)
    model.joints[heads[joint]].joint.passive = !driven[heads[joint]];
  return std::move(maker.loops);
}

}  // namespace rigcast::formats::mjcf
