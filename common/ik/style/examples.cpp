#include "common/ik/style/examples.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "common/base/error.h"
#include "common/ik/style/features.h"
#include "common/model/validate.h"

namespace rigcast::style {
namespace {

using Run = std::span<const Pose>;

// In radians, or sizes of the rig. Clips stored as floats jitter by less.
constexpr double kStill = 1e-5;
// A first pose is a calibration pose if the step from it is this long, and this many times as long
// as each of the next few.
constexpr double kLeap = 0.5;
constexpr double kLeapRatio = 3;
constexpr std::size_t kLeapWitnesses = 10;
constexpr std::size_t kShortestWithLeap = 8;

double gap_in(const Coordinate& coordinate, const Pose& a, const Pose& b) {
  const int at = coordinate.pose_offset;
  if (coordinate.kind == Coordinate::Kind::kTilt) {
    const auto up_in = [&](const Pose& pose) -> Eigen::Vector3d {
      return Eigen::Quaterniond(&pose[at]).conjugate() * coordinate.up_in_parent;
    };
    return std::atan2(up_in(a).cross(up_in(b)).norm(), up_in(a).dot(up_in(b)));
  }
  if (coordinate.turns()) {
    return Eigen::Quaterniond(&a[at]).angularDistance(Eigen::Quaterniond(&b[at]));
  }
  const double gap = (a[at] - b[at]) / coordinate.unit;
  const bool wraps = coordinate.kind == Coordinate::Kind::kAngle;
  return std::abs(wraps ? std::remainder(gap, 2 * std::numbers::pi) : gap);
}

Run without_calibration_pose(std::span<const Coordinate> coordinates, Run run) {
  if (run.size() < kShortestWithLeap) return run;
  const auto step = [&](std::size_t from) {
    double squared = 0;
    for (const Coordinate& coordinate : coordinates) {
      squared += std::pow(gap_in(coordinate, run[from], run[from + 1]), 2);
    }
    return std::sqrt(squared);
  };
  double least_leap = kLeap;
  for (std::size_t from = 1; from <= kLeapWitnesses && from + 1 < run.size(); ++from) {
    least_leap = std::max(least_leap, kLeapRatio * step(from));
  }
  return step(0) > least_leap ? run.subspan(1) : run;
}

// For each joint, the topmost one that IK may move of those that carry it; -1 if IK never moves it.
std::vector<int> find_bodies(const Skeleton& skeleton) {
  std::vector<bool> above_root(skeleton.nodes.size());
  for (int index = static_cast<int>(skeleton.nodes.size()) - 1; index >= 0; --index) {
    const SkeletonNode& node = skeleton.nodes[index];
    const bool is_root = node.joint >= 0 && skeleton.joints[node.joint].motion_root;
    if (node.parent >= 0 && (is_root || above_root[index])) above_root[node.parent] = true;
  }
  std::vector<int> of_node(skeleton.nodes.size());
  std::vector<int> bodies(skeleton.joints.size(), -1);
  for (int index = 0; index < std::ssize(skeleton.nodes); ++index) {
    const SkeletonNode& node = skeleton.nodes[index];
    of_node[index] = node.parent < 0 ? -1 : of_node[node.parent];
    if (node.joint < 0 || above_root[index] || skeleton.joints[node.joint].dofs == 0) continue;
    if (of_node[index] < 0) of_node[index] = node.joint;
    bodies[node.joint] = of_node[index];
  }
  return bodies;
}

// The joints that vary and, if there is room, the still ones of the same bodies: that a character
// never bends its back is part of its style, but that another stands beside it is not.
std::vector<int> choose_joints(const Skeleton& skeleton, std::span<const int> bodies,
                               std::span<const Coordinate> all, std::span<const Run> runs,
                               const std::function<void()>& poll) {
  std::vector<bool> varies(skeleton.joints.size());
  std::vector<bool> body_varies(skeleton.joints.size());
  for (const Coordinate& coordinate : all) {
    poll();
    const auto differs = [&](const Pose& pose) {
      return gap_in(coordinate, pose, runs.front().front()) > kStill;
    };
    if (std::ranges::none_of(runs, [&](Run run) { return std::ranges::any_of(run, differs); })) {
      continue;
    }
    varies[coordinate.joint] = true;
    body_varies[bodies[coordinate.joint]] = true;
  }
  int features = 0;
  for (const bool with_still : {true, false}) {
    std::vector<int> joints;
    features = 0;
    for (const Coordinate& coordinate : all) {
      if (!(with_still ? body_varies[bodies[coordinate.joint]] : varies[coordinate.joint]))
        continue;
      if (joints.empty() || joints.back() != coordinate.joint) joints.push_back(coordinate.joint);
      features += coordinate.features();
    }
    if (features <= kMaxFeatures) return joints;
  }
  fail(ErrorCode::kResourceExhausted,
       "the poses vary in {} degrees of freedom, and a style takes {}; animate fewer joints",
       features, kMaxFeatures);
}

// Measuring from the middle of the data keeps features far from where they wrap.
void find_centre(Coordinate& coordinate, std::span<const Run> runs) {
  const int at = coordinate.pose_offset;
  Eigen::Vector4d sum = Eigen::Vector4d::Zero();
  for (const Run run : runs) {
    for (const Pose& pose : run) {
      if (coordinate.kind == Coordinate::Kind::kRotation) {
        const Eigen::Vector4d rotation(&pose[at]);
        sum += sum.dot(rotation) < 0 ? -rotation : rotation;
      } else if (coordinate.kind == Coordinate::Kind::kTilt) {
        sum.head<3>() += Eigen::Quaterniond(&pose[at]).conjugate() * coordinate.up_in_parent;
      } else {
        sum += Eigen::Vector4d(std::cos(pose[at]), std::sin(pose[at]), pose[at], 1);
      }
    }
  }
  if (coordinate.kind == Coordinate::Kind::kRotation) {
    coordinate.centre = Eigen::Quaterniond(sum.normalized());
  } else if (coordinate.kind == Coordinate::Kind::kTilt) {
    coordinate.centre = shortest_turn(Eigen::Vector3d::UnitZ(), sum.head<3>().normalized());
  } else {
    const bool wraps = coordinate.kind == Coordinate::Kind::kAngle;
    coordinate.origin = wraps ? std::atan2(sum[1], sum[0]) : sum[2] / sum[3];
  }
}

// Every pose is measured, so that each continues the one before, but only some are kept.
Eigen::MatrixXd measure_runs(std::span<const Coordinate> coordinates, std::span<const Run> runs,
                             std::size_t poses, const std::function<void()>& poll) {
  const std::size_t stride = (poses + kMaxExamples - 1) / kMaxExamples;
  std::size_t offered = 0;
  for (const Run run : runs) offered += (run.size() + stride - 1) / stride;

  Eigen::MatrixXd kept(feature_count(coordinates), kMaxExamples);
  Eigen::VectorXd features(kept.rows());
  int count = 0;
  std::size_t seen = 0;
  for (const Run run : runs) {
    features.setZero();
    for (std::size_t index = 0; index < run.size(); ++index) {
      poll();
      measure_features(coordinates, run[index], features);
      if (index % stride != 0) continue;
      // Many short sequences can still offer too many.
      if (seen++ * kMaxExamples < count * offered) continue;
      const auto gaps = (kept.leftCols(count).colwise() - features).colwise().norm();
      if (count == 0 || gaps.minCoeff() > kStill) kept.col(count++) = features;
    }
  }
  return kept.leftCols(count);
}

void require_enough(std::size_t poses, std::string_view which) {
  if (poses >= kMinPoses) return;
  refuse(
      "too few poses: a style needs at least {} different ones, and these have {}{}; give a "
      "longer clip or more poses",
      kMinPoses, poses, which);
}

std::size_t count_poses(const Skeleton& skeleton, const std::vector<Sequence>& sequences) {
  std::size_t poses = 0;
  for (const Sequence& sequence : sequences) poses += sequence.size();
  require_enough(poses, "");
  if (poses > kMaxPoses) {
    fail(ErrorCode::kResourceExhausted, "{} poses are too many to train on; the most is {}", poses,
         kMaxPoses);
  }
  for (const Sequence& sequence : sequences) {
    for (const Pose& pose : sequence) {
      if (pose.size() != skeleton.rest_pose.size()) {
        refuse("a training pose has {} numbers, and a pose of this rig {}", pose.size(),
               skeleton.rest_pose.size());
      }
      require_finite(pose, "a training pose");
    }
  }
  return poses;
}

}  // namespace

Examples gather_examples(const Skeleton& skeleton, const std::vector<Sequence>& sequences,
                         const std::function<void()>& poll) {
  const std::size_t poses = count_poses(skeleton, sequences);
  const std::vector<int> bodies = find_bodies(skeleton);
  std::vector<Coordinate> all;
  for (int joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
    if (bodies[joint] >= 0) add_coordinates(skeleton, joint, all);
  }
  std::vector<Run> runs;
  for (const Sequence& sequence : sequences) {
    if (!sequence.empty()) runs.push_back(without_calibration_pose(all, sequence));
  }

  Examples examples;
  std::vector<Coordinate> coordinates;
  for (const int index : choose_joints(skeleton, bodies, all, runs, poll)) {
    poll();
    const std::size_t first = coordinates.size();
    add_coordinates(skeleton, index, coordinates);
    const std::span<Coordinate> own = std::span(coordinates).subspan(first);
    for (Coordinate& coordinate : own) find_centre(coordinate, runs);
    const SkeletonJoint& joint = skeleton.joints[index];
    examples.joints.push_back({joint.name, joint.kind, joint.motion_root, save_centre(own)});
  }
  constexpr std::string_view kApart = ", leaving aside where the body stands and faces";
  if (coordinates.empty()) require_enough(1, kApart);
  examples.features = measure_runs(coordinates, runs, poses, poll);
  require_enough(examples.features.cols(), kApart);
  return examples;
}

}  // namespace rigcast::style
