#include "common/kinematics/batch/batch_fk.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cassert>
#include <utility>
#include <vector>

#include "common/kinematics/linkage.h"
#include "common/model/rotation.h"

namespace rigcast {
namespace batch_fk {
namespace {

Triple to_triple(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

Transform to_transform(const Eigen::Affine3d& transform) {
  const Eigen::Matrix3d linear = transform.linear();
  const Eigen::Quaterniond rotation = Eigen::Quaterniond(linear).normalized();
  return {.translation = to_triple(transform.translation()),
          .linear_columns = {to_triple(linear.col(0)), to_triple(linear.col(1)),
                             to_triple(linear.col(2))},
          .rotation = {rotation.x(), rotation.y(), rotation.z(), rotation.w()},
          .translates = !transform.translation().isZero(0),
          .transforms = !linear.isIdentity(0)};
}

// The step for a kind of link, and how many numbers it reads.
std::pair<Step::Kind, int> step_for(MovingLink::Kind kind) {
  switch (kind) {
    case MovingLink::Kind::kTurn:
      return {Step::Kind::kTurn, 1};
    case MovingLink::Kind::kSlide:
      return {Step::Kind::kSlide, 1};
    case MovingLink::Kind::kBall:
      return {Step::Kind::kBall, 4};
    case MovingLink::Kind::kTranslate:
      return {Step::Kind::kTranslate, 3};
    case MovingLink::Kind::kScale:
      break;
  }
  return {Step::Kind::kScale, 3};
}

// Folds `nodes` and their ancestors, and returns an anchor for each node of the skeleton. A joint
// moves if its numbers have columns.
std::vector<Anchor> fold(const Skeleton& skeleton, std::span<const double> pose,
                         std::span<const int> nodes, std::span<const int> column_of_number,
                         Linkage& linkage) {
  std::vector<bool> needed(skeleton.nodes.size());
  for (int node : nodes) {
    for (; node >= 0 && !needed[node]; node = skeleton.nodes[node].parent) needed[node] = true;
  }
  std::vector<Anchor> anchors(skeleton.nodes.size());
  linkage.clear();
  for (int index = 0; index < std::ssize(anchors); ++index) {
    if (!needed[index]) continue;
    const SkeletonNode& node = skeleton.nodes[index];
    const bool moves = node.joint >= 0 && skeleton.joints[node.joint].kind != JointKind::kFixed &&
                       column_of_number[skeleton.joints[node.joint].offset] >= 0;
    anchors[index] =
        linkage.add_node(skeleton, pose, index, node.parent < 0 ? Anchor() : anchors[node.parent],
                         moves ? Linkage::Moves::kNumbers : Linkage::Moves::kNothing);
  }
  return anchors;
}

void add_steps(std::span<const MovingLink> links, std::span<const int> column_of_number,
               Program& program) {
  std::vector<int> last_child(links.size());
  for (int index = 1; index < std::ssize(links); ++index) last_child[links[index].parent] = index;
  program.steps.resize(links.size());
  for (int index = 1; index < std::ssize(links); ++index) {
    const MovingLink& link = links[index];
    const auto [kind, width] = step_for(link.kind);
    const int parent_slot = program.steps[link.parent].slot;
    program.steps[index] = {.kind = kind,
                            .parent_slot = parent_slot,
                            .slot = parent_slot + (last_child[link.parent] == index ? 0 : 1),
                            .parent_from_base = to_transform(link.parent_from_base),
                            .input = static_cast<int>(program.input_columns.size()),
                            .multiplier = link.multiplier,
                            .shift = link.shift};
    const auto columns = column_of_number.subspan(link.pose_offset, width);
    program.input_columns.insert(program.input_columns.end(), columns.begin(), columns.end());
  }
}

}  // namespace

std::array<double, 4> nearest_quaternion(const std::array<Triple, 3>& columns) {
  Eigen::Matrix3d linear;
  for (int k = 0; k < 3; ++k) linear.col(k) = Eigen::Vector3d(columns[k].data());
  const Eigen::Quaterniond rotation(nearest_rotation(linear));
  return {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
}

}  // namespace batch_fk

BatchFk::BatchFk(const Skeleton& skeleton, std::span<const double> pose,
                 std::span<const int> joints, std::span<const int> nodes) {
  std::vector<int> column_of_number(pose.size(), -1);
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    for (int i = 0; i < joint.width; ++i) {
      column_of_number[joint.offset + i] = static_cast<int>(program_.row_width++);
    }
  }
  Linkage linkage;
  const std::vector<Anchor> anchors =
      batch_fk::fold(skeleton, pose, nodes, column_of_number, linkage);
  batch_fk::add_steps(linkage.links(), column_of_number, program_);

  program_.outputs.reserve(nodes.size());
  for (int place = 0; place < std::ssize(nodes); ++place) {
    const Anchor& anchor = anchors[nodes[place]];
    program_.outputs.push_back({batch_fk::to_transform(anchor.link_from_node), place});
    program_.rigid = program_.rigid && anchor.is_rigid;
    ++program_.steps[anchor.link].outputs;
  }
  std::ranges::stable_sort(program_.outputs, {}, [&](const batch_fk::Output& output) {
    return anchors[nodes[output.place]].link;
  });
  scratch_.inputs.resize(program_.input_columns.size());
  scratch_.slots.resize(std::ranges::max(program_.steps, {}, &batch_fk::Step::slot).slot + 1);
}

void BatchFk::run(std::span<const double> values, std::span<double> frames) {
  if (frames.empty()) return;
  assert(frames.size() / frames_width() * values_width() == values.size());
  batch_fk::run_program(program_, values, frames, scratch_);
}

}  // namespace rigcast
