#include "common/formats/bvh/read.h"

#include <algorithm>
#include <cctype>
#include <numbers>

#include "common/base/error.h"
#include "common/formats/bvh/parser.h"
#include "common/formats/reading/character.h"
#include "common/formats/reading/text.h"
#include "common/formats/reading/unique_names.h"

namespace rigcast::formats {
namespace {

// Rotations multiply in the order listed, and a position channel replaces the offset on its axis.
Trs bvh_transform(const BvhFile& file, const BvhJoint& joint, std::size_t row) {
  Trs trs{.translation = joint.offset};
  if (row >= file.rows) return trs;
  std::size_t at = row * file.columns + joint.first_column;
  for (const auto& [kind, axis] : joint.channels) {
    const double value = file.values[at++];
    if (kind == Channel::kRotation) {
      const double angle_rad = value * std::numbers::pi / 180;
      trs.rotation *= Eigen::Quaterniond(Eigen::AngleAxisd(angle_rad, Eigen::Vector3d::Unit(axis)));
    } else {
      (kind == Channel::kTranslation ? trs.translation : trs.scale)[axis] = value;
    }
  }
  return trs;
}

Track bvh_track(const BvhFile& file, const BvhJoint& joint, const std::string& name, Channel kind) {
  Track track{.joint = name, .channel = kind};
  Eigen::Vector4d previous(0, 0, 0, 1);
  for (std::size_t row = 0; row < file.rows; ++row) {
    track.times_s.push_back(row == 0 ? 0 : static_cast<double>(row) * file.frame_time_s);
    const Trs trs = bvh_transform(file, joint, row);
    if (kind == Channel::kRotation) {
      // Of q and -q, the one nearer the last key, so that the numbers run on smoothly.
      previous = trs.rotation.coeffs() * (previous.dot(trs.rotation.coeffs()) < 0 ? -1 : 1);
      track.values.insert(track.values.end(), previous.begin(), previous.end());
    } else {
      const Eigen::Vector3d& value = kind == Channel::kTranslation ? trs.translation : trs.scale;
      track.values.insert(track.values.end(), value.begin(), value.end());
    }
  }
  return track;
}

bool is_foot_name(std::string name) {
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::ranges::any_of(
      std::array{"foot", "ankle", "toe", "paw", "hoof"},
      [&](const char* word) { return name.find(word) != std::string::npos; });
}

// The format does not say. Feet are below their knees, on two legs or four; a skeleton whose feet
// cannot be told by name is taken to stand along z only if it is much longer that way.
UpAxis guess_up_axis(const BvhFile& file) {
  constexpr std::size_t kSamples = 16;
  Eigen::Vector3d feet_to_knees = Eigen::Vector3d::Zero();
  Eigen::Vector3d extent = Eigen::Vector3d::Zero();
  std::vector<Eigen::Affine3d> world_from_joint(file.joints.size());
  for (std::size_t row = 0; row == 0 || row < file.rows; row += file.rows / kSamples + 1) {
    Eigen::AlignedBox3d box;
    for (std::size_t i = 0; i < file.joints.size(); ++i) {
      const BvhJoint& joint = file.joints[i];
      const Eigen::Affine3d local = compose(bvh_transform(file, joint, row));
      world_from_joint[i] = joint.parent < 0 ? local : world_from_joint[joint.parent] * local;
      const Eigen::Vector3d position = world_from_joint[i].translation();
      box.extend(position);
      if (joint.parent >= 0 && is_foot_name(joint.name) &&
          !is_foot_name(file.joints[joint.parent].name)) {
        feet_to_knees += world_from_joint[joint.parent].translation() - position;
        if (row == 0) feet_to_knees -= joint.offset;  // At rest too: a lone pose may be kneeling.
      }
    }
    extent += box.sizes();
  }
  if (!feet_to_knees.isZero(0))
    return feet_to_knees.z() > std::abs(feet_to_knees.y()) ? UpAxis::kZ : UpAxis::kY;
  return extent.z() > 2 * extent.y() ? UpAxis::kZ : UpAxis::kY;
}

// Whether the joint moves by more than `distance` over the motion.
bool travels(const BvhFile& file, const BvhJoint& joint, double distance) {
  Eigen::AlignedBox3d visited;
  for (std::size_t row = 0; row < file.rows; ++row) {
    visited.extend(bvh_transform(file, joint, row).translation);
  }
  return !visited.isEmpty() && visited.diagonal().norm() > distance;
}

// The joint that carries the body below `root`. Some files have a root that stays at the world's
// origin, and the hips travel below it.
std::size_t bvh_motion_root(const BvhFile& file, std::size_t root) {
  // The joints of one tree are listed together, depth first.
  std::vector<int> children(1);
  double longest_bone = 0;
  for (std::size_t i = root + 1; i < file.joints.size() && file.joints[i].parent >= 0; ++i) {
    children.push_back(0);
    ++children[file.joints[i].parent - root];
    longest_bone = std::max(longest_bone, file.joints[i].offset.norm());
  }
  for (std::size_t i = 0; children[i] > 0; ++i) {
    if (travels(file, file.joints[root + i], 0.1 * longest_bone)) return root + i;
    if (children[i] > 1) break;
  }
  return root;
}

std::vector<std::string> bvh_node_names(const BvhFile& file) {
  std::vector<std::string> names;
  names.reserve(file.joints.size());
  for (const BvhJoint& joint : file.joints) names.push_back(joint.name);
  names = names_by_index(std::move(names), "");
  // End sites are named last, so that none takes the name of a real joint.
  UniqueNames unique;
  for (const std::string& name : names) unique.reserve(name);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (file.joints[i].name.empty()) names[i] = unique.take(names[file.joints[i].parent] + "_end");
  }
  return names;
}

}  // namespace

Rig read_bvh(const std::string& name, std::string_view bytes, Sources& sources) {
  const BvhFile file = parse_bvh(text_of(bytes));
  for (const std::string& warning : file.warnings) {
    sources.warn(fmt::format("file '{}': {}", name, warning));
  }
  const std::vector<std::string> names = bvh_node_names(file);
  Rig rig{.up_axis = guess_up_axis(file)};
  Motion motion;
  std::size_t motion_root = 0;
  for (std::size_t i = 0; i < file.joints.size(); ++i) {
    const BvhJoint& joint = file.joints[i];
    Node& node = rig.graph.nodes.emplace_back(Node{.name = names[i]});
    if (joint.parent >= 0) node.parent = names[joint.parent];
    if (joint.name.empty()) {
      node.parent_from_joint.translation() = joint.offset;
      continue;
    }
    node.joint = character_joint({.translation = joint.offset});
    if (joint.parent < 0) motion_root = bvh_motion_root(file, i);
    node.joint->motion_root = i == motion_root;
    for (const Channel kind : {Channel::kTranslation, Channel::kRotation, Channel::kScale}) {
      if (file.rows > 0 && std::ranges::count(joint.channels, kind, &BvhChannel::kind) > 0) {
        motion.tracks.push_back(bvh_track(file, joint, node.name, kind));
      }
    }
  }
  if (!motion.tracks.empty()) {
    validate(motion);
    rig.graph.clips.push_back({"0", {.data = std::make_shared<const Motion>(std::move(motion))}});
  }
  return rig;
}

}  // namespace rigcast::formats
