#include "common/humanoid/transfer.h"

#include <algorithm>
#include <cmath>

#include "common/humanoid/joint_turns.h"
#include "common/model/rotation.h"

namespace rigcast::humanoid {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

// In leg lengths.
constexpr double kSameLength = 1e-3;

std::vector<int> column_of(const Body& body, Part column, Part base, Part top) {
  std::vector<int> bones = body.segments(column);
  bones.insert(bones.begin(), body.find(base));
  if (const int last = body.find(top); last > 0) bones.push_back(last);
  return bones;
}

// From a bone's parent to the bone, in the parent's frame and in leg lengths.
Vector3d offset_of(const Body& body, const Bone& bone) {
  const Bone& parent = body.bones[bone.parent];
  return parent.stage_from_bone.conjugate() * (bone.place - parent.place) / body.leg_length;
}

int trunk_dofs(const Body& body) {
  int dofs = 0;
  for (const int bone : column_of(body, Part::kSpine, Part::kHips, Part::kChest)) {
    for (const int joint : body.bones[bone].joints) dofs += body.skeleton->joints[joint].dofs;
  }
  return dofs;
}

}  // namespace

Transfer::Transfer(const Body& source, const Body& target) : source_(&source), target_(&target) {
  for (const Bone& bone : target.bones) {
    const int from = counterpart(bone);
    origins_.push_back({from, from});
  }
  spread_column(Part::kSpine, Part::kHips, Part::kChest);
  spread_column(Part::kNeck, Part::kChest, Part::kHead);
  is_same_build_ = has_same_lengths();
  if (is_same_build_) match_offsets();
  leans_from_hips_ = !is_same_build_ && trunk_dofs(target) < 2;
}

// A finger that the source lacks curls as its neighbour toward the thumb does.
int Transfer::counterpart(const Bone& bone) const {
  int found = source_->find(bone.part, bone.side, bone.segment);
  if (!is_finger(bone.part)) return found;
  for (Part part = bone.part; part > Part::kIndex && source_->find(part, bone.side) < 0;) {
    part = static_cast<Part>(static_cast<int>(part) - 1);
    found = source_->find(part, bone.side, bone.segment);
  }
  return found;
}

void Transfer::spread_column(Part column, Part base, Part top) {
  const std::vector<int> theirs = column_of(*source_, column, base, top);
  const std::vector<int> ours = column_of(*target_, column, base, top);
  const std::size_t last = theirs.size() - 1;
  for (std::size_t index = 1; index < ours.size(); ++index) {
    const double place = static_cast<double>(index * last) / static_cast<double>(ours.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    origins_[ours[index]] = {theirs[below], theirs[std::min(below + 1, last)],
                             place - std::floor(place)};
  }
}

bool Transfer::has_same_lengths() const {
  return std::ranges::all_of(std::span(target_->bones).subspan(1), [&](const Bone& bone) {
    if (is_finger(bone.part)) return true;
    const int twin = source_->find(bone.part, bone.side, bone.segment);
    return twin > 0 && std::abs(offset_of(*source_, source_->bones[twin]).norm() -
                                offset_of(*target_, bone).norm()) < kSameLength;
  });
}

// Trunks and feet are taken to stand straight at rest, which need not hold for both copies. So each
// frame is turned as little as lays its children where the source has them.
void Transfer::match_offsets() {
  std::vector<Eigen::Matrix3d> sums(origins_.size(), 1e-9 * Eigen::Matrix3d::Identity());
  for (const Bone& bone : std::span(target_->bones).subspan(1)) {
    const int twin = source_->find(bone.part, bone.side, bone.segment);
    if (twin > 0 && source_->bones[twin].parent == origins_[bone.parent].from) {
      sums[bone.parent] +=
          offset_of(*source_, source_->bones[twin]) * offset_of(*target_, bone).transpose();
    }
  }
  for (std::size_t index = 0; index < sums.size(); ++index) {
    if (sums[index].determinant() > 0)
      origins_[index].source_from_target = nearest_rotation(sums[index]);
  }
}

BodyPose Transfer::carry(const BodyPose& pose, double source_floor) const {
  BodyPose carried;
  std::vector<Quaterniond>& frames = carried.stage_from_bone;
  frames.reserve(origins_.size());
  for (std::size_t index = 0; index < origins_.size(); ++index) {
    const Origin& origin = origins_[index];
    const Bone& bone = target_->bones[index];
    frames.push_back(origin.from < 0 ? frames[bone.parent] * reference_turn(*target_, bone)
                                     : pose.stage_from_bone[origin.from].slerp(
                                           origin.share, pose.stage_from_bone[origin.to]) *
                                           origin.source_from_target);
  }
  if (leans_from_hips_) {
    const Vector3d hips_up = frames.front() * Vector3d::UnitZ();
    const Vector3d chest_up = pose.stage_from_bone[source_->find(Part::kChest)] * Vector3d::UnitZ();
    frames.front() = Quaterniond::FromTwoVectors(hips_up, hips_up + 2 * chest_up) * frames.front();
  }
  // It is the height above the ankles that goes by the length of the legs.
  Vector3d pelvis = scale() * (pelvis_of(pose.stance) -
                               (source_floor + source_->feet.left.sole_depth) * Vector3d::UnitZ());
  pelvis.z() += target_->feet.left.sole_depth;
  hang_legs(*target_, pelvis, carried);
  return carried;
}

}  // namespace rigcast::humanoid
