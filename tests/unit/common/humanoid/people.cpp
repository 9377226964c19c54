#include "tests/unit/common/humanoid/people.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "common/animation/sampling.h"
#include "common/animation/take.h"
#include "common/humanoid/anatomy.h"
#include "common/kinematics/fk.h"
#include "common/model/rotation.h"

namespace rigcast::test {
namespace {

using Eigen::Vector3d;

Eigen::Affine3d world_from_metres(const Build& build) {
  Eigen::Affine3d world = Eigen::Affine3d::Identity();
  if (build.is_y_up) world.linear() << 0, 1, 0, 0, 0, 1, 1, 0, 0;
  world.linear() *= build.unit;
  return world;
}

class PersonMaker {
 public:
  explicit PersonMaker(const Build& build) : build_(build), random_(build.axes_seed) {}

  Rig make() {
    rig_.up_axis = build_.is_y_up ? UpAxis::kY : UpAxis::kZ;
    const double hip_z = 0.08 + build_.shin_m + 0.44;
    add("hips", "", {0, 0, hip_z + 0.05}, Joint{.kind = JointKind::kFree});
    std::string top = "hips";
    for (int index = 1; index <= build_.spine_bones; ++index) {
      top = add_ball(fmt::format("spine{}", index), top,
                     {0, 0, hip_z + 0.05 + 0.33 * index / build_.spine_bones}, 0.6);
    }
    add_ball("head", build_.is_robot ? top : add_ball("neck", top, {0, 0, hip_z + 0.55}, 1),
             {0, 0, hip_z + 0.65}, 1);
    add("crown", "head", {0, 0, hip_z + 0.85}, std::nullopt);
    for (const double side : {1.0, -1.0}) {
      add_arm(side, top, hip_z + 0.5);
      add_leg(side, hip_z);
    }
    return std::move(rig_);
  }

 private:
  std::string add(const std::string& name, const std::string& parent, const Vector3d& place,
                  std::optional<Joint> joint) {
    const auto renamed = [&](const std::string& plain) {
      return build_.rename && !plain.empty() ? build_.rename(plain) : plain;
    };
    Eigen::Affine3d frame(Eigen::Translation3d(world_from_metres(build_) * place));
    if (build_.axes_seed != 0) frame.rotate(random_rotation(random_));
    if (joint)
      joint->axis = frame.linear().transpose() * world_from_metres(build_).linear() * joint->axis;
    frames_[name] = frame;
    rig_.graph.nodes.push_back({renamed(name), renamed(parent),
                                parent.empty() ? frame : frames_.at(parent).inverse() * frame,
                                std::move(joint)});
    return name;
  }

  static Joint motor(const Vector3d& axis, Range limits) {
    return {.kind = JointKind::kRevolute, .axis = axis, .limits = {limits}};
  }

  std::string add_ball(const std::string& name, const std::string& parent, const Vector3d& place,
                       double limit_rad) {
    if (!build_.is_robot) return add(name, parent, place, Joint{.kind = JointKind::kBall});
    add(name + "_pitch", parent, place, motor(Vector3d::UnitY(), {-limit_rad, limit_rad}));
    add(name + "_roll", name + "_pitch", place, motor(Vector3d::UnitX(), {-limit_rad, limit_rad}));
    return add(name, name + "_roll", place, motor(Vector3d::UnitZ(), {-limit_rad, limit_rad}));
  }

  std::string add_hinge(const std::string& name, const std::string& parent, const Vector3d& place,
                        const Vector3d& axis) {
    return add(name, parent, place,
               build_.is_robot ? motor(axis, {-0.5, 2.6}) : Joint{.kind = JointKind::kBall});
  }

  void add_arm(double side, const std::string& chest, double height) {
    const std::string prefix = side > 0 ? "l_" : "r_";
    const Eigen::AngleAxisd droop(-side * build_.arms_down_rad, Vector3d::UnitX());
    const auto along = [&](double out_m, double ahead_m = 0) -> Vector3d {
      return Vector3d(0, side * 0.18, height) + droop * Vector3d(ahead_m, side * out_m, 0);
    };
    std::string last =
        build_.is_robot ? chest : add_ball(prefix + "clavicle", chest, {0, side * 0.03, height}, 1);
    last = add_ball(prefix + "upperarm", last, along(0), 2.5);
    last = add_hinge(prefix + "forearm", last, along(build_.arm_m), droop * Vector3d(0, 0, -side));
    if (build_.has_extras) last = add_ball(prefix + "twist", last, along(1.5 * build_.arm_m), 1);
    add_ball(prefix + "hand", last, along(1.9 * build_.arm_m), 1.5);
    if (!build_.has_extras) return;
    for (const auto& [finger, ahead_m] : {std::pair("index", 0.03), std::pair("pinky", -0.03)}) {
      last = prefix + "hand";
      for (int segment = 1; segment <= 3; ++segment) {
        last = add_ball(fmt::format("{}{}{}", prefix, finger, segment), last,
                        along(1.9 * build_.arm_m + 0.06 + 0.03 * segment, ahead_m), 1);
      }
    }
  }

  void add_leg(double side, double hip_z) {
    const std::string prefix = side > 0 ? "l_" : "r_";
    add_ball(prefix + "thigh", "hips", {0, side * 0.09, hip_z}, 2);
    add_hinge(prefix + "shin", prefix + "thigh", {0, side * 0.09, 0.08 + build_.shin_m},
              Vector3d::UnitY());
    add_ball(prefix + "foot", prefix + "shin", {0, side * 0.09, 0.08}, 1);
    add(prefix + "toe", prefix + "foot", {0.14, side * 0.09, 0.02},
        build_.has_extras ? std::optional(Joint{.kind = JointKind::kBall}) : std::nullopt);
  }

  const Build& build_;
  Random random_;
  Rig rig_;
  std::map<std::string, Eigen::Affine3d> frames_;
};

// `phase` counts a foot's own seconds.
Vector3d ankle_at(double phase, double side, double creep_m_per_s) {
  constexpr double kStrideM = 0.7;
  const double steps = std::floor(phase - 0.1);
  const double within = phase - 0.1 - steps;
  const double swing = std::max(within - 0.5, 0.0) * 2;
  const double eased = swing * swing * (3 - 2 * swing);
  const double crept = creep_m_per_s * std::min(within, 0.5) * (1 - eased);
  return {kStrideM * (steps + eased + 0.35 + (side < 0 ? 0.5 : 0)) + crept, side * 0.09,
          0.08 + 0.12 * std::sin(std::numbers::pi * swing)};
}

}  // namespace

Rig make_person(const Build& build) { return PersonMaker(build).make(); }

Person::Person(const Build& build)
    : build(build),
      skeleton(compile(make_person(build))),
      recognition(humanoid::recognise(skeleton)) {}

int Person::node(const std::string& name) const {
  return skeleton.node_index.at(build.rename ? build.rename(name) : name);
}

Vector3d Person::in_world(const Vector3d& place) const { return world_from_metres(build) * place; }

Vector3d Person::at(const std::string& name, const Pose& pose) const {
  return world_from_metres(build).inverse() *
         Vector3d(world_from_node(skeleton, pose, node(name)).translation());
}

Vector3d Person::direction(const std::string& from, const std::string& to, const Pose& pose) const {
  return (at(to, pose) - at(from, pose)).normalized();
}

double Person::turn_deg(const std::string& name, const Pose& pose) const {
  return Eigen::AngleAxisd(
             parent_from_node(skeleton, skeleton.rest_pose, node(name)).linear().transpose() *
             parent_from_node(skeleton, pose, node(name)).linear())
             .angle() /
         kRadPerDegree;
}

void Person::turn(const std::string& name, const Vector3d& rotation_deg, Pose& pose) const {
  const SkeletonJoint& joint = skeleton.joints[skeleton.nodes[node(name)].joint];
  const Vector3d in_node =
      world_from_node(skeleton, skeleton.rest_pose, node(name)).linear().transpose() *
      in_world(rotation_deg) / build.unit;
  Eigen::Map<Eigen::Quaterniond> rotation(
      &pose[joint.offset + channel_slice(joint, Channel::kRotation).offset]);
  rotation = rotation * rotation_from_vector(kRadPerDegree * in_node);
}

ik::Goal Person::goal(const std::string& name, const Vector3d& place, int priority) const {
  return {
      .node = node(name), .kind = ik::PoseGoal{.position = in_world(place)}, .priority = priority};
}

ik::Goal Person::hold(const std::string& name, const Pose& pose, int priority) const {
  const Eigen::Affine3d frame = world_from_node(skeleton, pose, node(name));
  return {.node = node(name),
          .kind = ik::PoseGoal{frame.translation(), Eigen::Quaterniond(frame.linear())},
          .priority = priority};
}

ik::Problem Person::natural(std::vector<ik::Goal> goals, ik::Search search) const {
  return {std::move(goals),
          {.search = search,
           .anatomy = std::make_shared<const ik::Anatomy>(humanoid::make_anatomy(body())),
           .natural = true}};
}

Motion make_walk(const Person& walker, double creep_m_per_s, double floor_m) {
  const Skeleton& skeleton = walker.skeleton;
  Take take(skeleton, {});
  Pose pose = skeleton.rest_pose;
  for (const char* shin : {"l_shin", "r_shin"}) walker.turn(shin, {0, 20, 0}, pose);
  for (int frame = 0; frame <= 180; ++frame) {
    const double time_s = frame / 60.0;
    ik::Problem problem{.options = {.search = ik::Search::kLocal}};
    const auto place = [&](const std::string& name, const Vector3d& at) {
      problem.goals.push_back(walker.hold(name, skeleton.rest_pose));
      std::get<ik::PoseGoal>(problem.goals.back().kind).position =
          walker.in_world(at + floor_m * Vector3d::UnitZ());
    };
    place("hips", {0.7 * time_s, 0, walker.at("hips", skeleton.rest_pose).z() - 0.07});
    place("l_foot", ankle_at(time_s, 1, creep_m_per_s));
    place("r_foot", ankle_at(time_s - 0.5, -1, creep_m_per_s));
    for (const std::string side : {"l_", "r_"}) {
      problem.goals.push_back(
          {walker.node(side + "shin"), ik::PoleGoal{walker.in_world({100, 0, 0.5})}});
    }
    pose = ik::solve(skeleton, problem, pose).pose;
    Pose swinging = pose;
    const double swing_deg = 25 * std::sin(2 * std::numbers::pi * time_s);
    walker.turn("spine1", {0, 5, swing_deg / 4}, swinging);
    for (const auto& [side, sign] :
         {std::pair(std::string("l_"), 1.0), std::pair(std::string("r_"), -1.0)}) {
      walker.turn(side + "upperarm", {0, sign * swing_deg, 0}, swinging);
      walker.turn(side + "upperarm", {-sign * 70, 0, 0}, swinging);
      walker.turn(side + "forearm", {0, 0, -sign * 40}, swinging);
      walker.turn(side + "hand", {0, 30, 0}, swinging);
      walker.turn(side + "index2", {-sign * 50, 0, 0}, swinging);
    }
    take.add(time_s, swinging);
  }
  return take.motion();
}

Pose pose_at(const Skeleton& skeleton, const Motion& motion, double time_s) {
  Pose pose = skeleton.rest_pose;
  for (const Track& track : motion.tracks) {
    const SkeletonJoint& joint = skeleton.joints[skeleton.joint_index.at(track.joint)];
    const Slice slice = channel_slice(joint, track.channel);
    sample_track(track, time_s, std::span(pose).subspan(joint.offset + slice.offset, slice.width));
  }
  return pose;
}

}  // namespace rigcast::test
