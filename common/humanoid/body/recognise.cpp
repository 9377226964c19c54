#include "common/humanoid/body/recognise.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "common/animation/sampling.h"
#include "common/base/error.h"
#include "common/humanoid/body/completion.h"
#include "common/humanoid/body/limb_search.h"
#include "common/humanoid/body/measure.h"
#include "common/humanoid/body/sense.h"

namespace rigcast::humanoid {
namespace {

struct Corrections {
  BoneMap nodes;
  std::bitset<kRoleCount> given;
};

Corrections read_corrections(const Skeleton& skeleton) {
  Corrections corrections;
  for (const BoneCorrection& bone : skeleton.rig->bones) {
    const Role role = role_named(bone.role);
    if (corrections.given[role.index()]) refuse("the bone map gives '{}' twice", bone.role);
    corrections.given[role.index()] = true;
    if (bone.node.empty()) continue;
    const int node =
        in_context("bone", bone.role, [&] { return skeleton.node_index.at(bone.node); });
    corrections.nodes[role] = pivot_of(skeleton, node);
  }
  return corrections;
}

bool is_limb(Role role) { return role.is_required() && is_paired(role.part); }

bool has_all_limbs(const BoneMap& map) {
  return std::ranges::all_of(all_roles(),
                             [&](Role role) { return !is_limb(role) || map[role] >= 0; });
}

Recognition complete(const Figure& figure, BoneMap map, const Corrections& corrections,
                     Evidence evidence) {
  for (const Role role : all_roles()) {
    if (corrections.given[role.index()]) map[role] = corrections.nodes[role];
  }
  std::optional<std::string> fault = fault_of_limbs(figure, map);
  if (fault) return {.reason = std::move(*fault)};
  for (const Role role : all_roles()) {
    if (!corrections.given[role.index()]) map[role] = find_other_bone(figure, map, role);
  }
  fault = fault_of_other_bones(figure, map);
  if (fault) return {.reason = std::move(*fault)};
  return {.body = std::make_shared<const Body>(measure_body(figure, map)), .evidence = evidence};
}

Recognition recognise_in(const Figure& figure, const Corrections& corrections) {
  if (has_all_limbs(corrections.nodes)) {
    return complete(figure, {}, corrections, Evidence::kCorrections);
  }
  const BoneMap named = limbs_by_names(figure);
  Recognition by_names = complete(figure, named, corrections, Evidence::kNames);
  if (by_names.body) return by_names;
  if (const std::optional<BoneMap> shaped = limbs_by_shape(figure)) {
    return complete(figure, *shaped, corrections, Evidence::kShape);
  }
  Recognition by_links =
      complete(figure, limbs_by_link_names(figure), corrections, Evidence::kNames);
  if (by_links.body) return by_links;
  if (has_all_limbs(named) || corrections.given.any()) return by_names;
  return {.reason = "neither its names nor its shape show two arms, and two legs below a trunk"};
}

}  // namespace

Recognition recognise(const Skeleton& skeleton) {
  const Corrections corrections = read_corrections(skeleton);
  Recognition at_rest = recognise_in(Figure(skeleton, skeleton.rest_pose), corrections);
  if (at_rest.body || skeleton.clips.empty() || !skeleton.clips.front().source->motion.data) {
    return at_rest;
  }
  // Some captures lay every bone along one axis at rest, and first look like a body in their clip.
  Pose first_frame = skeleton.rest_pose;
  sample_clip(skeleton.clips.front(), -kUnbounded, first_frame);
  const Figure figure(skeleton, std::move(first_frame));
  Recognition in_clip = complete(figure, limbs_by_names(figure), corrections, Evidence::kNames);
  return in_clip.body ? in_clip : at_rest;
}

std::vector<ListedBone> list_bones(const Skeleton& skeleton, const Recognition& recognition) {
  const Corrections corrections = read_corrections(skeleton);
  const BoneMap& map = recognition.body ? recognition.body->map : corrections.nodes;
  std::vector<ListedBone> listed;
  for (const Role role : all_roles()) {
    listed.push_back({role, map[role] < 0 ? "" : skeleton.nodes[map[role]].name,
                      corrections.given[role.index()]});
  }
  return listed;
}

const Body& require_body(const Recognition& recognition, std::string_view subject) {
  if (!recognition.body) {
    fail(ErrorCode::kFailedPrecondition,
         "{} is not a humanoid: {}; if it is one, name its bones with 'rigcast bones'", subject,
         recognition.reason);
  }
  return *recognition.body;
}

}  // namespace rigcast::humanoid
