// Natural poses against motion capture, and retargeting onto a robot and a character.

#include <fmt/format.h>

#include <cmath>

#include "common/animation/sampling.h"
#include "common/formats/load_file.h"
#include "common/humanoid/anatomy.h"
#include "common/humanoid/body/recognise.h"
#include "common/humanoid/retarget.h"
#include "common/kinematics/fk.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/support/paths.h"

namespace rigcast::bench {
namespace {

using Eigen::Vector3d;
using humanoid::Part;
using humanoid::Side;

constexpr int kPosesPerTake = 200;
constexpr double kFirstTimeS = 0.3;

struct Figure {
  explicit Figure(Rig rig)
      : skeleton(compile(std::move(rig))), recognition(humanoid::recognise(skeleton)) {}

  [[nodiscard]] const humanoid::Body& body() const { return humanoid::require_body(recognition); }
  [[nodiscard]] int node(Part part, Side side = Side::kLeft) const {
    return body().map[{part, side}];
  }
  [[nodiscard]] Vector3d on_stage(const Pose& pose, Part part, Side side) const {
    return body().world_from_stage.transpose() *
           world_from_node(skeleton, pose, node(part, side)).translation();
  }
  // Spread over its last clip.
  [[nodiscard]] Pose sample(int index) const {
    const SkeletonClip& clip = skeleton.clips.back();
    Pose pose = skeleton.rest_pose;
    sample_clip(clip,
                std::lerp(kFirstTimeS, time_span_s(*clip.source->motion.data).upper,
                          1.0 * index / kPosesPerTake),
                pose);
    return pose;
  }

  Skeleton skeleton;
  humanoid::Recognition recognition;
};

Rig capture(const std::string& name) {
  return formats::load_file(test::data_dir() / "bvh" / (name + ".bvh")).rig;
}

std::vector<ik::Goal> markers(const Figure& take, const Pose& pose) {
  std::vector<ik::Goal> goals;
  for (const int node : {take.node(Part::kHips), take.node(Part::kHead), take.node(Part::kHand),
                         take.node(Part::kHand, Side::kRight), take.node(Part::kFoot),
                         take.node(Part::kFoot, Side::kRight)}) {
    const Eigen::Affine3d frame = world_from_node(take.skeleton, pose, node);
    ik::PoseGoal goal{.position = frame.translation()};
    if (goals.empty()) goal.rotation = Eigen::Quaterniond(frame.linear());
    goals.push_back({node, goal});
  }
  return goals;
}

// The mean error in legs, the share reached, and the mean time.
std::array<double, 3> reconstruct(const Figure& take, const ik::Options& options) {
  ik::Workspace workspace;
  ik::Answer answer;
  std::array<double, 3> sums{};
  for (int index = 0; index < kPosesPerTake; ++index) {
    const Pose truth = take.sample(index);
    const ik::Problem problem{markers(take, truth), options};
    const double start_us = thread_cpu_us();
    ik::solve(take.skeleton, problem, take.skeleton.rest_pose, workspace, answer);
    sums[2] += thread_cpu_us() - start_us;
    sums[1] += answer.outcome == ik::Outcome::kReached ? 1 : 0;
    for (const Side side : humanoid::kSides) {
      for (const Part part :
           {Part::kUpperArm, Part::kForearm, Part::kThigh, Part::kShin, Part::kToe}) {
        sums[0] +=
            (take.on_stage(truth, part, side) - take.on_stage(answer.pose, part, side)).norm() /
            10 / take.body().leg_length;
      }
    }
  }
  for (double& sum : sums) sum /= kPosesPerTake;
  return sums;
}

void measure_natural() {
  Table table({"Six markers", "Fitted to", "Plain, % of a leg", "Natural, % of a leg", "Reached",
               "Mean us", "Plain us"});
  for (const auto& [name, is_fitted] :
       {std::pair("02_02", false), std::pair("05_20", false), std::pair("02_09", false),
        std::pair("12_01", true), std::pair("104_41_first1200", true), std::pair("120_22", true),
        std::pair("124_01", true)}) {
    const Figure take(capture(std::string("cmu/") + name));
    const auto plain = reconstruct(take, {});
    const auto natural = reconstruct(
        take, {.anatomy = std::make_shared<const ik::Anatomy>(humanoid::make_anatomy(take.body())),
               .natural = true});
    table.add({name, is_fitted ? "yes" : "no", figure(100 * plain[0]), figure(100 * natural[0]),
               fmt::format("{:.0f}%", 100 * natural[1]), figure(natural[2]), figure(plain[2])});
  }
  table.print();
}

double limb_error_deg(const Figure& source, const Figure& target) {
  double sum_rad = 0;
  for (int index = 0; index < kPosesPerTake; ++index) {
    const Pose theirs = source.sample(index);
    const Pose ours = target.sample(index);
    for (const Side side : humanoid::kSides) {
      for (const auto& [from, to] :
           {std::pair(Part::kUpperArm, Part::kForearm), std::pair(Part::kForearm, Part::kHand),
            std::pair(Part::kThigh, Part::kShin), std::pair(Part::kShin, Part::kFoot)}) {
        const Vector3d a = source.on_stage(theirs, to, side) - source.on_stage(theirs, from, side);
        const Vector3d b = target.on_stage(ours, to, side) - target.on_stage(ours, from, side);
        sum_rad += std::atan2(a.cross(b).norm(), a.dot(b));
      }
    }
  }
  return sum_rad / (8 * kPosesPerTake) * 180 / std::numbers::pi;
}

void add_retargeting(const std::string& label, const Rig& rig, Table& table) {
  const Figure target(rig);
  for (const char* name : {"02_02", "05_20", "124_01"}) {
    const Figure source(capture(std::string("cmu/") + name));
    humanoid::RetargetedClip result;
    const auto retarget = [&](std::size_t) {
      result = humanoid::retarget_clip(source.body(), source.skeleton.clips.front(), target.body());
    };
    const double mean_us = race({{.one = retarget}}, {.items = 1}).front().mean_us;
    Rig moved = rig;
    moved.graph.clips = {{"moved", {.data = std::make_shared<const Motion>(result.motion)}}};
    table.add({label, name, figure(1e6 * static_cast<double>(result.frames) / mean_us),
               figure(limb_error_deg(source, Figure(moved)))});
  }
}

void measure_retargeting(const std::filesystem::path& models) {
  Table table({"Retargeting onto", "Take", "Frames a second", "Limbs off, degrees"});
  Rig robot = formats::load_file(models / "urdf/unitree_g1/g1_custom_collision_29dof.urdf").rig;
  add_floating_base(robot);
  add_retargeting("Unitree G1", robot, table);
  add_retargeting("Mixamo mannequin",
                  formats::load_file(models / "gltf/mannequin_mixamo_names.glb").rig, table);
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() {
  const std::filesystem::path data = rigcast::test::data_dir();
  if (!std::filesystem::exists(data / "../models")) {
    fmt::print(
        stderr,
        "Skipped: it needs the captures in RIGCAST_TEST_DATA, and the models beside them.\n");
    return 0;
  }
  rigcast::bench::measure_natural();
  rigcast::bench::measure_retargeting(data / "../models");
}
