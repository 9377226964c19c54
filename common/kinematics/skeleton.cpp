#include "common/kinematics/skeleton.h"

#include <algorithm>
#include <map>

#include "common/base/error.h"
#include "common/kinematics/clip_fit.h"
#include "common/kinematics/instancing.h"
#include "common/kinematics/joint_table.h"
#include "common/kinematics/loops.h"
#include "common/kinematics/skinning.h"
#include "common/model/limits.h"
#include "common/model/validate.h"

namespace rigcast {
namespace {

void add_nodes(InstancedRig& rig, Skeleton& skeleton) {
  const std::vector<Material>& materials = skeleton.rig->materials;
  for (int i = 0; i < std::ssize(materials); ++i) skeleton.material_index.add(materials[i].name, i);

  skeleton.node_index = std::move(rig.node_index);
  skeleton.nodes.reserve(rig.nodes.size());
  skeleton.parent_from_joint.reserve(rig.nodes.size());
  for (InstancedNode& node : rig.nodes) {
    skeleton.nodes.push_back({.name = std::move(node.name),
                              .parent = node.parent,
                              .subtree_end = static_cast<int>(skeleton.nodes.size()) + 1,
                              .material = skeleton.material_index.find(node.source->material),
                              .source = node.source});
    skeleton.parent_from_joint.push_back(node.source->parent_from_joint);
  }
  for (auto node = skeleton.nodes.rbegin(); node != skeleton.nodes.rend(); ++node) {
    if (node->parent < 0) continue;
    int& end = skeleton.nodes[node->parent].subtree_end;
    end = std::max(end, node->subtree_end);
  }
}

std::size_t skin_nodes_needed(const Mesh& mesh) {
  std::size_t needed = 0;
  for (const Primitive& primitive : mesh.primitives) {
    for (const std::size_t index : primitive.skin_joints) needed = std::max(needed, index + 1);
  }
  return needed;
}

void require_skins_cover_meshes(const Skeleton& skeleton) {
  std::map<const Mesh*, std::size_t> needed;
  for (const SkeletonNode& node : skeleton.nodes) {
    if (node.skin < 0) continue;
    for (const Shape& shape : node.source->shapes) {
      const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
      if (mesh == nullptr || !mesh->asset.data) continue;
      const auto [entry, is_new] = needed.try_emplace(mesh->asset.data.get());
      if (is_new) entry->second = skin_nodes_needed(*mesh->asset.data);
      const std::size_t available = skeleton.skins[node.skin].nodes.size();
      if (entry->second > available) {
        refuse("node '{}': its mesh needs {} skin nodes, but skin '{}' has {}", node.name,
               entry->second, node.source->skin, available);
      }
    }
  }
}

void add_skins(const InstancedRig& rig, Skeleton& skeleton) {
  std::map<std::pair<int, std::string_view>, int> by_instance_and_name;
  for (int i = 0; i < std::ssize(rig.instances); ++i) {
    const Instance& instance = rig.instances[i];
    for (const Skin& skin : instance.graph->skins) {
      by_instance_and_name[{i, skin.name}] = static_cast<int>(skeleton.skins.size());
      SkeletonSkin& bound = skeleton.skins.emplace_back(SkeletonSkin{.source = &skin});
      in_context("skin", instance.prefix + skin.name, [&] {
        for (const std::string& name : skin.nodes) {
          bound.nodes.push_back(skeleton.node_index.at(instance.prefix + name));
        }
      });
    }
  }
  for (std::size_t i = 0; i < rig.nodes.size(); ++i) {
    const std::string& skin = rig.nodes[i].source->skin;
    if (!skin.empty()) {
      skeleton.nodes[i].skin = by_instance_and_name.at({rig.nodes[i].instance, skin});
    }
  }
  require_skins_cover_meshes(skeleton);
}

Slice bind_track(const SkeletonJoint& joint, const Track& track) {
  if (joint.mimic) {
    refuse("joint '{}' mimics '{}'; key that one instead", joint.name, joint.mimic->leader);
  }
  const Slice slice = channel_slice(joint, track.channel);
  if (slice.width == 0) {
    refuse("the {} joint '{}' has no channel '{}'", to_string(joint.kind), joint.name,
           to_string(track.channel));
  }
  if (track.values.size() != slice.width * track.times_s.size()) {
    refuse("the track of joint '{}' has {} values for {} times, but each key takes {}", joint.name,
           track.values.size(), track.times_s.size(), slice.width);
  }
  return {joint.offset + slice.offset, slice.width};
}

void add_clips(const Instance& instance, Skeleton& skeleton) {
  for (const Clip& clip : instance.graph->clips) {
    SkeletonClip bound{.name = instance.prefix + clip.name, .source = &clip};
    require_name(bound.name, "clip");
    skeleton.clip_index.add(bound.name, static_cast<int>(skeleton.clips.size()));
    if (clip.motion.data) {
      in_context("clip", bound.name, [&] {
        for (const Track& track : clip.motion.data->tracks) {
          const int joint = skeleton.joint_index.at(instance.prefix + track.joint);
          bound.targets.push_back(bind_track(skeleton.joints[joint], track));
        }
        for (const ClipPin& pin : clip.motion.data->pins) {
          (void)skeleton.node_index.at(instance.prefix + pin.node);
          if (!pin.reference.empty()) (void)skeleton.node_index.at(instance.prefix + pin.reference);
        }
        for (const ShapeTrack& shape : clip.motion.data->shapes) {
          const SkeletonNode& node =
              skeleton.nodes[skeleton.node_index.at(instance.prefix + shape.keys.joint)];
          if (!can_take_shapes(*node.source, shape))
            refuse("node '{}' has no deformable mesh that the keyed shapes fit", node.name);
        }
      });
    }
    skeleton.clips.push_back(std::move(bound));
  }
}

void add_loops(const InstancedRig& rig, Skeleton& skeleton) {
  NameIndex names("loop");
  for (const Instance& instance : rig.instances) {
    for (const Loop& loop : instance.graph->loops) {
      if (std::ssize(skeleton.loops) == kMaxLoops) {
        refuse("the rig has too many loops; the most is {}", kMaxLoops);
      }
      SkeletonLoop bound{.name = instance.prefix + (loop.name.empty() ? loop.node : loop.name),
                         .source = &loop};
      in_context("loop", bound.name, [&] {
        bound.node = skeleton.node_index.at(instance.prefix + loop.node);
        // An instance's prefix is the name of the node that holds it, and a slash.
        const std::string other = loop.other_node.empty()
                                      ? instance.prefix.substr(0, instance.prefix.size() - 1)
                                      : instance.prefix + loop.other_node;
        if (!other.empty()) bound.other_node = skeleton.node_index.at(other);
        bound.joints = joints_between(skeleton, bound.node, bound.other_node);
        if (bound.joints.empty()) refuse("no joint moves between its two nodes");
      });
      require_name(bound.name, "loop");
      names.add(bound.name, static_cast<int>(skeleton.loops.size()));
      skeleton.loops.push_back(std::move(bound));
    }
  }
}

void add_exclusions(const InstancedRig& rig, Skeleton& skeleton) {
  std::vector<NodePair>& pairs = skeleton.exclusions;
  for (const Instance& instance : rig.instances) {
    if (pairs.size() + instance.graph->exclusions.size() > kMaxExclusions) {
      refuse("the rig excludes too many pairs; the most is {}", kMaxExclusions);
    }
    for (const Exclusion& exclusion : instance.graph->exclusions) {
      in_context("exclusion of", instance.prefix + exclusion.node, [&] {
        pairs.emplace_back(
            std::minmax({skeleton.node_index.at(instance.prefix + exclusion.node),
                         skeleton.node_index.at(instance.prefix + exclusion.other_node)}));
      });
    }
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
}

void narrow_speed_limits(Skeleton& skeleton) {
  for (SkeletonJoint& joint : skeleton.joints) joint.allowed_speed = joint.speed_limits;
  for (const SkeletonJoint& follower : skeleton.joints) {
    if (follower.leader < 0 || follower.leader_scale == 0) continue;
    SkeletonJoint& leader = skeleton.joints[follower.leader];
    const SpeedLimits& own = follower.speed_limits;
    const double limit =
        follower.kind == JointKind::kPrismatic ? own.slide_per_s : own.turn_rad_per_s;
    double& allowed = leader.kind == JointKind::kPrismatic ? leader.allowed_speed.slide_per_s
                                                           : leader.allowed_speed.turn_rad_per_s;
    allowed = std::min(allowed, limit / std::abs(follower.leader_scale));
  }
}

void measure(Skeleton& skeleton) {
  skeleton.rest_bounds = world_bounds(skeleton, skeleton.rest_pose);
  const double diagonal = skeleton.rest_bounds.diagonal().norm();
  if (!(diagonal <= kMaxMagnitude)) {
    refuse("the rig's transforms multiply up to a size beyond {:g}", kMaxMagnitude);
  }
  const double measured = diagonal > 1 / kMaxMagnitude ? diagonal : 1;
  skeleton.size = skeleton.rig->size > 0 ? skeleton.rig->size : measured;
}

Skeleton build(Rig rig) {
  validate(rig);
  Skeleton skeleton{.rig = std::make_shared<const Rig>(std::move(rig))};
  InstancedRig instanced = instance_parts(*skeleton.rig);
  add_nodes(instanced, skeleton);
  add_joints(instanced, skeleton);
  narrow_speed_limits(skeleton);
  add_loops(instanced, skeleton);
  add_exclusions(instanced, skeleton);
  add_skins(instanced, skeleton);
  for (const Instance& instance : instanced.instances) add_clips(instance, skeleton);
  measure(skeleton);
  return skeleton;
}

}  // namespace

Skeleton compile(Rig rig) {
  try {
    return build(std::move(rig));
  } catch (const Error& error) {
    // A name that leads nowhere is a fault of the description, not a missing resource.
    throw Error(ErrorCode::kInvalidArgument, error.what());
  }
}

}  // namespace rigcast
