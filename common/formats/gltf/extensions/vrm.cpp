#include "common/formats/gltf/extensions/vrm.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "common/formats/reading/text.h"
#include "common/humanoid/body/recognise.h"

namespace rigcast::formats {
namespace {

using VrmBones = std::map<std::string, std::string>;  // The node of each of VRM's bones.

// Each role, and VRM's names for it after the side. The first that the file has is taken.
struct VrmRole {
  humanoid::Part part;
  std::array<std::string_view, 2> bones;
};

constexpr auto kVrmRoles = std::to_array<VrmRole>({
    {humanoid::Part::kHips, {"hips"}},
    {humanoid::Part::kChest, {"upperChest", "chest"}},
    {humanoid::Part::kHead, {"head"}},
    {humanoid::Part::kClavicle, {"Shoulder"}},
    {humanoid::Part::kUpperArm, {"UpperArm"}},
    {humanoid::Part::kForearm, {"LowerArm"}},
    {humanoid::Part::kHand, {"Hand"}},
    {humanoid::Part::kThumb, {"ThumbMetacarpal", "ThumbProximal"}},
    {humanoid::Part::kIndex, {"IndexProximal"}},
    {humanoid::Part::kMiddle, {"MiddleProximal"}},
    {humanoid::Part::kRing, {"RingProximal"}},
    {humanoid::Part::kLittle, {"LittleProximal"}},
    {humanoid::Part::kThigh, {"UpperLeg"}},
    {humanoid::Part::kShin, {"LowerLeg"}},
    {humanoid::Part::kFoot, {"Foot"}},
    {humanoid::Part::kToe, {"Toes"}},
});

// Value::Get() asserts that it is given an object.
const tinygltf::Value& vrm_member(const tinygltf::Value& object, const std::string& key) {
  static const tinygltf::Value kAbsent;
  return object.Has(key) ? object.Get(key) : kAbsent;
}

std::string vrm_text(const tinygltf::Value& value) {
  return value.IsString() ? printable(value.Get<std::string>()) : "";
}

// 0.x has a list of {bone, node}, and 1.0 an object with a {node} for each bone.
VrmBones read_vrm_bones(const tinygltf::Value& listed, const std::vector<const Node*>& nodes) {
  VrmBones bones;
  const auto add = [&](const std::string& bone, const tinygltf::Value& entry) {
    const tinygltf::Value& node = vrm_member(entry, "node");
    const int index = node.IsInt() ? node.GetNumberAsInt() : -1;
    if (index >= 0 && index < std::ssize(nodes) && nodes[index] != nullptr) {
      bones[bone] = nodes[index]->name;
    }
  };
  for (const std::string& bone : listed.Keys()) add(bone, listed.Get(bone));
  for (int i = 0; i < static_cast<int>(listed.ArrayLen()); ++i) {
    add(vrm_text(vrm_member(listed.Get(i), "bone")), listed.Get(i));
  }
  return bones;
}

std::vector<BoneCorrection> vrm_corrections(const VrmBones& bones, bool limbs_only) {
  std::vector<BoneCorrection> corrections;
  for (const humanoid::Role role : humanoid::all_roles()) {
    const bool is_paired = humanoid::is_paired(role.part);
    if (limbs_only && !(is_paired && role.is_required())) continue;
    const std::string side = !is_paired                           ? ""
                             : role.side == humanoid::Side::kLeft ? "left"
                                                                  : "right";
    for (const std::string_view bone :
         std::ranges::find(kVrmRoles, role.part, &VrmRole::part)->bones) {
      const auto found = bones.find(side + std::string(bone));
      if (bone.empty() || found == bones.end()) continue;
      corrections.push_back({role.name(), found->second});
      break;
    }
  }
  return corrections;
}

// Why the rig's bone map makes no body. Empty if it makes one.
std::string fault_of_bone_map(const Rig& rig) {
  if (rig.bones.empty()) return "it names no limbs in the scene";
  const Skeleton skeleton = compile(rig);
  const humanoid::Recognition found = humanoid::recognise(skeleton);
  return found.body ? "" : found.reason;
}

// A server refuses a rig whose stated bone map makes no body, so each is tried here first.
void adopt_bone_map(const VrmBones& bones, Rig& rig, const std::string& name, Sources& sources) {
  rig.bones = vrm_corrections(bones, /*limbs_only=*/false);
  const std::string fault = fault_of_bone_map(rig);
  if (fault.empty()) return;
  rig.bones = vrm_corrections(bones, /*limbs_only=*/true);
  if (!fault_of_bone_map(rig).empty()) rig.bones.clear();
  sources.warn(fmt::format("file '{}': its VRM bone map is left out{}: {}", name,
                           rig.bones.empty() ? "" : ", apart from the limbs", fault));
}

std::string vrm_credit(const tinygltf::Value& meta) {
  const tinygltf::Value& authors = vrm_member(meta, "authors");
  std::string credit = vrm_text(vrm_member(meta, "copyrightInformation"));
  if (credit.empty()) {
    credit = vrm_text(authors.ArrayLen() > 0 ? authors.Get(0) : vrm_member(meta, "author"));
  }
  return credit;
}

}  // namespace

void read_vrm(const tinygltf::Model& model, const std::vector<const Node*>& nodes, Rig& rig,
              const std::string& name, Sources& sources) {
  auto found = model.extensions.find("VRMC_vrm");
  if (found == model.extensions.end()) found = model.extensions.find("VRM");
  if (found == model.extensions.end()) return;
  const tinygltf::Value& vrm = found->second;
  const tinygltf::Value& listed = vrm_member(vrm_member(vrm, "humanoid"), "humanBones");
  adopt_bone_map(read_vrm_bones(listed, nodes), rig, name, sources);
  if (rig.copyright.empty()) rig.copyright = vrm_credit(vrm_member(vrm, "meta"));

  std::vector<std::string> unread;
  for (const std::string& key : vrm.Keys()) {
    if (key != "humanoid" && key != "meta" && !key.ends_with("Version")) {
      unread.push_back(excerpt(key));
    }
  }
  if (unread.empty()) return;
  sources.warn(fmt::format("file '{}': VRM settings are left out: {}", name, brief_list(unread)));
}

}  // namespace rigcast::formats
