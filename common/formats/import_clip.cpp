#include "common/formats/import_clip.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/animation/keys.h"
#include "common/animation/sampling.h"
#include "common/base/error.h"
#include "common/base/text.h"
#include "common/formats/table/format.h"
#include "common/kinematics/fk.h"

namespace rigcast::formats {
namespace {

// A bone at rest may differ from its namesake by this angle, or by these shares of its length and
// of the rig's size, before the clip would visibly bend it out of shape.
constexpr double kLikeRestRad = 0.17;
constexpr double kLikeLengthShare = 0.3;
constexpr double kLikeSizeShare = 0.02;

bool moves(const Track& track, const Skeleton& source, const Slice& place) {
  for (std::size_t at = 0; at < track.values.size(); ++at) {
    if (std::abs(track.values[at] - source.rest_pose[place.offset + at % place.width]) > 1e-6)
      return true;
  }
  return false;
}

// Where a pose holds the rotation of a track's joint.
Slice rotation_place(const Skeleton& skeleton, const Track& track) {
  const SkeletonJoint& joint = skeleton.joints[skeleton.joint_index.at(track.joint)];
  const Slice own = channel_slice(joint, Channel::kRotation);
  return {joint.offset + own.offset, own.width};
}

Eigen::Quaterniond rotation_in(const Pose& pose, const Slice& place) {
  return Eigen::Quaterniond(&pose[place.offset]);
}

// Whether the rest pose is just one of the clip's frames, going by these rotation tracks.
bool rests_in_a_frame(const Skeleton& source, const std::vector<const Track*>& turns) {
  if (turns.empty()) return false;
  const Track* densest =
      std::ranges::max(turns, {}, [](const Track* track) { return track->times_s.size(); });
  return std::ranges::any_of(densest->times_s, [&](double time_s) {
    return std::ranges::all_of(turns, [&](const Track* track) {
      Eigen::Quaterniond rotation;
      sample_track(*track, time_s, {rotation.coeffs().data(), 4});
      const Slice place = rotation_place(source, *track);
      return rotation.angularDistance(rotation_in(source.rest_pose, place)) < kLikeRestRad;
    });
  });
}

class ClipFitter {
 public:
  ClipFitter(const Skeleton& source, const SkeletonClip& clip, const Skeleton& target)
      : source_(source),
        clip_(clip),
        target_(target),
        fitted_{motion_of(clip)},
        is_bone_(source.nodes.size()) {
    for (const SkeletonSkin& skin : source.skins) {
      for (const int node : skin.nodes) is_bone_[node] = true;
    }
    // Without a skin to say which nodes are bones, all that the clip drives are.
    for (const Track& track : fitted_.motion.tracks) {
      if (source.skins.empty()) is_bone_[node_of(track)] = true;
    }
  }

  FittedClip fit() {
    drop_absent_joints();
    compare_bones();
    return std::move(fitted_);
  }

 private:
  [[nodiscard]] int node_of(const Track& track) const {
    return source_.joints[source_.joint_index.at(track.joint)].node;
  }
  [[nodiscard]] bool is_absent(const Track& track) const {
    return target_.joint_index.find(track.joint) < 0;
  }

  void drop_absent_joints() {
    std::vector<Track>& tracks = fitted_.motion.tracks;
    const bool lacks_all = !tracks.empty() && std::ranges::all_of(tracks, [&](const Track& track) {
      return is_absent(track);
    });
    std::set<std::string> bones;
    std::set<std::string> others;
    for (std::size_t index = 0; index < tracks.size(); ++index) {
      const Track& track = tracks[index];
      if (!is_absent(track)) continue;
      const bool is_skinned = !source_.skins.empty();
      if (lacks_all || (is_bone_[node_of(track)] && !is_skinned)) {
        bones.insert(track.joint);
      } else if (moves(track, source_, clip_.targets[index])) {
        (is_bone_[node_of(track)] ? bones : others).insert(track.joint);
      }
    }
    if (!bones.empty()) refuse_absent({bones.begin(), bones.end()});
    std::erase_if(tracks, [&](const Track& track) { return is_absent(track); });
    if (others.empty()) return;
    fitted_.warnings.push_back(
        fmt::format("the clip also moves nodes that the rig lacks, which are left out: {}",
                    brief_list(std::vector(others.begin(), others.end()))));
  }

  [[noreturn]] void refuse_absent(std::vector<std::string> absent) const {
    const std::size_t count = absent.size();
    absent.resize(std::min<std::size_t>(count, 5));
    refuse(
        "the clip is for another skeleton: the rig lacks {} of its {} joints ('{}'{}); if both are "
        "humanoids, add it with --retarget",
        count, source_.joints.size(), fmt::join(absent, "', '"),
        count > absent.size() ? ", ..." : "");
  }

  // A file without a skin may rest in whichever frame it was saved in. How its bones are turned
  // there says nothing of its skeleton, so they are compared as if turned like the rig's.
  void undo_saved_pose() {
    std::vector<const Track*> turns;
    for (const Track& track : fitted_.motion.tracks) {
      if (track.channel == Channel::kRotation) turns.push_back(&track);
    }
    if (!source_.skins.empty() || !rests_in_a_frame(source_, turns)) return;
    for (const Track* track : turns) {
      const Slice theirs = rotation_place(source_, *track);
      const Slice ours = rotation_place(target_, *track);
      // No rotation at all is a true rest, as in BVH.
      if (ours.width != theirs.width || rotation_in(source_rest_, theirs).vec().isZero()) continue;
      std::copy_n(&target_.rest_pose[ours.offset], ours.width, &source_rest_[theirs.offset]);
    }
  }

  void compare_bones() {
    undo_saved_pose();
    forward_kinematics(source_, source_rest_, source_frames_);
    forward_kinematics(target_, target_.rest_pose, target_frames_);
    std::vector<std::string> unlike;
    for (int node = 0; node < std::ssize(source_.nodes); ++node) {
      const SkeletonNode& bone = source_.nodes[node];
      const int namesake = target_.node_index.find(bone.name);
      if (!is_bone_[node] || namesake < 0) continue;
      const bool has_parent_bone = bone.parent >= 0 && is_bone_[bone.parent];
      const int parent = target_.nodes[namesake].parent;
      if (has_parent_bone &&
          (parent < 0 || target_.nodes[parent].name != source_.nodes[bone.parent].name)) {
        refuse(
            "the clip is for another skeleton: it has '{}' below '{}', and the rig does not; if "
            "both are "
            "humanoids, add it with --retarget",
            bone.name, source_.nodes[bone.parent].name);
      }
      if (!rests_alike(node, namesake, has_parent_bone)) unlike.push_back(bone.name);
    }
    if (unlike.empty()) return;
    fitted_.warnings.push_back(
        fmt::format("the names match, but the rest pose does not ({}), so the clip may bend the "
                    "rig out of shape; if "
                    "both are humanoids, add it with --retarget",
                    brief_list(unlike)));
  }

  // The first bone may stand anywhere, but all that it hangs from must turn and scale it alike.
  [[nodiscard]] bool rests_alike(int node, int namesake, bool has_parent_bone) const {
    const Eigen::Affine3d theirs =
        has_parent_bone ? parent_from_node(source_, source_rest_, node) : source_frames_[node];
    const Eigen::Affine3d ours = has_parent_bone
                                     ? parent_from_node(target_, target_.rest_pose, namesake)
                                     : target_frames_[namesake];
    if ((theirs.linear() - ours.linear()).norm() >
        kLikeRestRad * std::sqrt(2.0 / 3) * ours.linear().norm())
      return false;
    if (!has_parent_bone) return true;
    const Eigen::Matrix3d world_from_parent =
        target_frames_[target_.nodes[namesake].parent].linear();
    return (world_from_parent * (theirs.translation() - ours.translation())).norm() <=
           kLikeLengthShare * (world_from_parent * ours.translation()).norm() +
               kLikeSizeShare * target_.size;
  }

  const Skeleton& source_;
  const SkeletonClip& clip_;
  const Skeleton& target_;
  FittedClip fitted_;
  std::vector<bool> is_bone_;
  Pose source_rest_ = source_.rest_pose;
  std::vector<Eigen::Affine3d> source_frames_;
  std::vector<Eigen::Affine3d> target_frames_;
};

}  // namespace

Imported import_clip(const files::Upload& upload, const std::string& name, const Skeleton& target) {
  const ClipReader read_clip = format_of_file(name).read_clip;
  if (read_clip == nullptr) return import_rig(upload, name);
  const auto file = upload.contents.find(name);
  if (file == upload.contents.end()) refuse("the request lacks the content of '{}'", name);
  Sources sources(upload);
  auto motion = std::make_shared<const Motion>(read_clip(name, file->second, target, sources));
  Imported imported{.warnings = sources.warnings()};
  imported.rig.graph.clips.push_back({"0", {.data = std::move(motion)}});
  return imported;
}

const SkeletonClip& chosen_clip(const Skeleton& source, const std::string& name) {
  if (!name.empty()) return source.clips[source.clip_index.at(name)];
  if (source.clips.empty()) refuse("the source has 0 clips, so there is nothing to add");
  if (source.clips.size() == 1) return source.clips.front();
  std::vector<std::string> names;
  names.reserve(source.clips.size());
  for (const SkeletonClip& clip : source.clips) names.push_back(clip.name);
  refuse("the source has {} clips ({}); choose one with --clip", names.size(), brief_list(names));
}

FittedClip fit_clip(const Rig& source, const std::string& clip, const Skeleton& target) {
  // Bare motion was read for the target's own joints.
  if (source.graph.nodes.empty() && source.graph.clips.size() == 1) {
    if (!clip.empty()) refuse("the file holds bare motion, and no clip '{}' to choose", clip);
    return {*source.graph.clips.front().motion.data};
  }
  const Skeleton skeleton = compile(source);
  return ClipFitter(skeleton, chosen_clip(skeleton, clip), target).fit();
}

}  // namespace rigcast::formats
