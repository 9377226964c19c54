#include "ik/packing.h"

#include <algorithm>

#include "ik/solve.h"
#include "model/error.h"
#include "model/rotation.h"
#include "model/validate.h"

namespace rigcast::ik {
namespace {

// The vector that a row replaces, if the goal has one.
Eigen::Vector3d* vector_target(PoseGoal& goal) { return goal.position ? &*goal.position : nullptr; }
Eigen::Vector3d* vector_target(AimGoal& goal) { return &goal.target; }
Eigen::Vector3d* vector_target(AlignGoal& goal) { return &goal.direction; }
Eigen::Vector3d* vector_target(PoleGoal& goal) { return &goal.target; }
Eigen::Vector3d* vector_target(CenterOfMassGoal& goal) { return &goal.position; }

}  // namespace

int target_width(const Goal& goal) {
  const auto* pose = std::get_if<PoseGoal>(&goal.kind);
  return pose == nullptr ? 3 : (pose->position ? 3 : 0) + (pose->rotation ? 4 : 0);
}

int target_width(const Problem& problem) {
  int width = 0;
  for (const Goal& goal : problem.goals) width += target_width(goal);
  return width;
}

int packed_width(const Skeleton& skeleton, std::span<const int> joints) {
  int width = 0;
  for (const int joint : joints) width += skeleton.joints[joint].width;
  return width;
}

void pack(const Skeleton& skeleton, std::span<const int> joints, std::span<const double> pose,
          std::span<double> row) {
  std::size_t at = 0;
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    for (int i = 0; i < joint.width; ++i) row[at++] = pose[joint.offset + i];
  }
}

void unpack(const Skeleton& skeleton, std::span<const int> joints, std::span<const double> row,
            std::span<double> pose) {
  std::size_t at = 0;
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    for (int i = 0; i < joint.width; ++i) pose[joint.offset + i] = row[at++];
  }
}

std::vector<double> pack_targets(Problem problem) {
  std::vector<double> row;
  for (Goal& goal : problem.goals) {
    if (auto* target = std::visit([](auto& kind) { return vector_target(kind); }, goal.kind)) {
      row.insert(row.end(), target->begin(), target->end());
    }
    if (auto* pose = std::get_if<PoseGoal>(&goal.kind); pose != nullptr && pose->rotation) {
      row.insert(row.end(), pose->rotation->coeffs().begin(), pose->rotation->coeffs().end());
    }
  }
  return row;
}

void read_targets(std::span<const double> row, Problem& problem) {
  require_finite(row, "a target");
  for (Goal& goal : problem.goals) {
    if (auto* target = std::visit([](auto& kind) { return vector_target(kind); }, goal.kind)) {
      *target = Eigen::Vector3d(row.data());
      row = row.subspan(3);
      if (std::holds_alternative<AlignGoal>(goal.kind) && target->squaredNorm() < 1e-200) {
        refuse("a direction is zero, and so points nowhere");
      }
    }
    if (auto* pose = std::get_if<PoseGoal>(&goal.kind); pose != nullptr && pose->rotation) {
      pose->rotation = unit_quaternion(Eigen::Quaterniond(row.data()));
      row = row.subspan(4);
    }
  }
}

void read_seed(const Skeleton& skeleton, std::span<const int> joints, std::span<const double> row,
               std::span<double> pose) {
  require_finite(row, "a seed");
  unpack(skeleton, joints, row, pose);
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    const Slice slice = channel_slice(joint, Channel::kRotation);
    if (slice.width == 0) continue;
    Eigen::Map<Eigen::Quaterniond> rotation(&pose[joint.offset + slice.offset]);
    rotation = unit_quaternion(rotation);
  }
}

std::size_t count_rows(const Problem& problem, std::span<const double> targets, int values_per_row,
                       const Rows& rows) {
  const std::size_t width = target_width(problem);
  if (width == 0) refuse("rows of targets need at least one goal");
  if (targets.size() % width != 0) {
    refuse("{} numbers are not whole rows; these goals take {} in each", targets.size(), width);
  }
  const std::size_t count = targets.size() / width;
  if (rows.outcomes.size() != count || rows.values.size() != count * values_per_row ||
      rows.errors.size() != count * 2 * problem.goals.size()) {
    fail(ErrorCode::kInternal, "the buffers do not fit {} rows of answers", count);
  }
  return count;
}

void write_row(const Skeleton& skeleton, std::span<const int> joints, const Answer& answer,
               std::size_t row, const Rows& rows) {
  const std::size_t width = rows.values.size() / rows.outcomes.size();
  pack(skeleton, joints, answer.pose, rows.values.subspan(row * width, width));
  rows.outcomes[row] = answer.outcome;
  std::size_t at = row * 2 * answer.goals.size();
  for (const GoalResult& result : answer.goals) {
    rows.errors[at++] = result.position_error;
    rows.errors[at++] = result.rotation_error_rad;
  }
}

}  // namespace rigcast::ik
