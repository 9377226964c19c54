#include "tests/unit/common/formats/export/round_trip.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/animation/sampling.h"
#include "common/formats/load_file.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/joint_motion.h"
#include "common/kinematics/pose.h"
#include "common/kinematics/skinning.h"
#include "common/wire/rig_text.h"
#include "common/wire/start_pose.h"
#include "tests/support/paths.h"

namespace rigcast::formats {
namespace {

PosedRig pose_at_start(Rig rig, const wire::StartPose& start_pose) {
  PosedRig posed{compile(std::move(rig))};
  posed.pose = wire::read_start_pose(posed.skeleton, start_pose);
  return posed;
}

double frames_error(const Skeleton& original, const Pose& pose, const Skeleton& copy,
                    const Pose& copy_pose, const Likeness& likeness) {
  std::vector<Eigen::Affine3d> wanted;
  std::vector<Eigen::Affine3d> found;
  forward_kinematics(original, pose, wanted);
  forward_kinematics(copy, copy_pose, found);
  const Eigen::Affine3d original_from_copy = likeness.copy_from_original.inverse();
  double worst = 0;
  for (std::size_t node = 0; node < wanted.size(); ++node) {
    const Eigen::Matrix4d difference =
        (original_from_copy * found[copy.node_index.at(original.nodes[node].name)]).matrix() -
        wanted[node].matrix();
    if (!difference.allFinite()) return kUnbounded;
    worst = std::max(worst, difference.col(3).norm() / original.size);
    if (!likeness.orientations) continue;
    const double scale = std::max(1.0, wanted[node].linear().colwise().norm().maxCoeff());
    worst = std::max(worst, 0.1 * difference.leftCols<3>().colwise().norm().maxCoeff() / scale);
  }
  return worst;
}

}  // namespace

PosedRig load_posed(const std::filesystem::path& path) {
  Imported imported = load_file(path);
  return pose_at_start(std::move(imported.rig), imported.start_pose);
}

PosedRig posed_from_text(std::string_view rig_text) {
  wire::StartPose start_pose;
  Rig rig = wire::parse_rig_text(rig_text, start_pose);
  return pose_at_start(std::move(rig), start_pose);
}

PosedRig load_back(const Exported& exported) {
  const test::TempDir folder;
  for (const ExportedFile& file : exported.files) folder.write(file.name, file.bytes);
  Imported imported = load_file(folder.path() / exported.files.back().name);
  if (exported.warnings.empty()) {
    EXPECT_THAT(imported.warnings, testing::IsEmpty());
  }
  return pose_at_start(std::move(imported.rig), imported.start_pose);
}

PosedRig disturbed(PosedRig rig, unsigned seed) {
  test::Random random(seed);
  std::vector<double> step(rig.skeleton.dofs);
  for (double& entry : step) entry = test::uniform(random, -0.4, 0.4);
  for (const SkeletonJoint& joint : rig.skeleton.joints) apply_step(joint, step, rig.pose);
  clamp_to_limits(rig.skeleton, rig.pose);
  return rig;
}

Rig with_random_clip(Rig rig, test::Random& random, Interpolation interpolation) {
  const Skeleton skeleton = compile(rig);
  const std::vector<double> times_s{0, 0.37, 1.1, 1.5};
  std::vector<Pose> poses(times_s.size());
  for (Pose& pose : poses) pose = test::random_pose(random, skeleton);
  Motion motion;
  for (const SkeletonJoint& joint : skeleton.joints) {
    for (const Channel channel :
         {Channel::kValues, Channel::kTranslation, Channel::kRotation, Channel::kScale}) {
      const Slice slice = channel_slice(joint, channel);
      if (joint.width == 0 || slice.width == 0 || test::uniform(random, 0, 1) < 0.2) continue;
      Track track{joint.name, channel, interpolation, times_s};
      for (const Pose& pose : poses) {
        const double* first = &pose[joint.offset + slice.offset];
        track.values.insert(track.values.end(), first, first + slice.width);
      }
      for (std::size_t i = 0; interpolation == Interpolation::kCubic && i < track.values.size();
           ++i) {
        track.in_tangents.push_back(test::uniform(random, -0.5, 0.5));
        track.out_tangents.push_back(test::uniform(random, -0.5, 0.5));
      }
      motion.tracks.push_back(std::move(track));
    }
  }
  rig.graph.clips.push_back(
      {"random", {.data = std::make_shared<const Motion>(std::move(motion))}});
  return rig;
}

Likeness y_up_metres(const Skeleton& original) {
  Likeness likeness;
  Eigen::Affine3d& turn = likeness.copy_from_original;
  turn.rotate(Eigen::Quaterniond::FromTwoVectors(up_vector(original.rig->up_axis),
                                                 Eigen::Vector3d::UnitY()));
  if (original.rig->metres_per_unit > 0) turn.scale(original.rig->metres_per_unit);
  return likeness;
}

double pose_error(const PosedRig& original, const PosedRig& copy, const Likeness& likeness) {
  return frames_error(original.skeleton, original.pose, copy.skeleton, copy.pose, likeness);
}

double clip_error(const Skeleton& original, const Skeleton& copy, const std::string& clip,
                  const std::string& clip_in_copy, Moments moments, const Likeness& likeness) {
  const SkeletonClip& wanted = original.clips[original.clip_index.at(clip)];
  const SkeletonClip& found = copy.clips[copy.clip_index.at(clip_in_copy)];
  std::set<double> keys_s;
  for (const Track& track : wanted.source->motion.data->tracks) {
    keys_s.insert(track.times_s.begin(), track.times_s.end());
  }
  const std::vector<double> times_s(keys_s.begin(), keys_s.end());
  Pose pose = original.rest_pose;
  Pose copy_pose = copy.rest_pose;
  double worst = 0;
  const auto compare_at = [&](double time_s) {
    sample_clip(wanted, time_s, pose);
    sample_clip(found, time_s, copy_pose);
    worst = std::max(worst, frames_error(original, pose, copy, copy_pose, likeness));
  };
  for (std::size_t key = 0; key < times_s.size(); key += 1 + times_s.size() / 400) {
    if (moments == Moments::kKeys) {
      compare_at(times_s[key]);
    } else if (key + 1 < times_s.size()) {
      for (const double part : {0.13, 0.47, 0.81}) {
        compare_at(std::lerp(times_s[key], times_s[key + 1], part));
      }
    }
  }
  return worst;
}

std::vector<Eigen::Vector3d> mesh_vertices(const PosedRig& rig) {
  std::vector<Eigen::Affine3d> frames;
  forward_kinematics(rig.skeleton, rig.pose, frames);
  std::vector<Eigen::Vector3d> all;
  for (int node = 0; node < std::ssize(frames); ++node) {
    for (const Shape& shape : rig.skeleton.nodes[node].source->shapes) {
      const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
      if (shape.collision || mesh == nullptr || !mesh->asset.data) continue;
      for (const Primitive& primitive : mesh->asset.data->primitives) {
        const auto vertices =
            world_vertices(rig.skeleton, rig.pose, frames, node, shape, primitive);
        all.insert(all.end(), vertices.begin(), vertices.end());
      }
    }
  }
  return all;
}

}  // namespace rigcast::formats
