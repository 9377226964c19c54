#include "common/ik/packing.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/ik/goals/checks.h"
#include "common/ik/solve.h"
#include "common/model/rotation.h"
#include "common/model/validate.h"

namespace rigcast::ik {

int target_width(Goal goal) {
  const GoalTargets targets = targets_of(goal);
  return (targets.vector != nullptr ? 3 : 0) + (targets.rotation != nullptr ? 4 : 0);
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
    const auto [vector, rotation, is_direction] = targets_of(goal);
    if (vector != nullptr) row.insert(row.end(), vector->begin(), vector->end());
    if (rotation != nullptr) {
      row.insert(row.end(), rotation->coeffs().begin(), rotation->coeffs().end());
    }
  }
  return row;
}

void read_targets(std::span<const double> row, Problem& problem) {
  require_finite(row, "a target");
  for (Goal& goal : problem.goals) {
    const auto [vector, rotation, is_direction] = targets_of(goal);
    if (vector != nullptr) {
      *vector = Eigen::Vector3d(row.data());
      row = row.subspan(3);
      if (is_direction) require_direction(*vector, "a direction");
    }
    if (rotation != nullptr) {
      *rotation = unit_quaternion(Eigen::Quaterniond(row.data()));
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

std::size_t count_rows(const Problem& problem, std::span<const double> targets) {
  const std::size_t width = target_width(problem);
  if (width == 0) refuse("rows of targets need at least one goal");
  if (targets.size() % width != 0) {
    refuse("{} numbers are not whole rows; these goals take {} in each", targets.size(), width);
  }
  return targets.size() / width;
}

std::size_t count_rows(const Problem& problem, std::span<const double> targets, int values_per_row,
                       const Rows& rows) {
  const std::size_t count = count_rows(problem, targets);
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
  if (!rows.contacts.empty() && !answer.contacts.empty())
    rows.contacts[row] = answer.contacts.front();
  std::size_t at = row * 2 * answer.goals.size();
  for (const GoalResult& result : answer.goals) {
    rows.errors[at++] = result.position_error;
    rows.errors[at++] = result.rotation_error_rad;
  }
}

}  // namespace rigcast::ik
