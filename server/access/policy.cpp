#include "access/policy.h"

#include <algorithm>
#include <array>

namespace rigcast::access {
namespace {

// A new RPC takes a line here. kView is for methods that store nothing and change nothing that
// anyone else can see, whatever their request says.
constexpr auto kRules = std::to_array<Rule>({
    {"AddClip", Role::kEdit},
    {"ApplyIk", Role::kEdit},
    {"ApplyMesh", Role::kEdit},
    {"ApplyNamedPose", Role::kEdit},
    // It changes nothing, but costs as much disk as the whole store.
    {"Backup", Role::kEdit},
    {"BakeClip", Role::kEdit},
    {"BatchComputeFk", Role::kView},
    {"BatchSolveIk", Role::kView},
    {"ComputeFk", Role::kView},
    {"ComputeVertices", Role::kView},
    {"CreateClip", Role::kEdit},
    {"DeleteClip", Role::kEdit},
    {"DeleteNamedPose", Role::kEdit},
    {"DeleteRig", Role::kEdit},
    {"DeleteStyle", Role::kEdit},
    {"DescribeRig", Role::kView},
    {"DownloadAsset", Role::kView},
    {"Drag", Role::kEdit},
    {"EditClip", Role::kEdit},
    {"EditRig", Role::kEdit},
    {"ExportRig", Role::kView},
    {"GetMesh", Role::kView},
    {"GetPlayback", Role::kView},
    {"GetPose", Role::kView},
    {"GetStyleMap", Role::kView},
    {"ListClips", Role::kView},
    {"ListHistory", Role::kView},
    {"ListKeys", Role::kView},
    {"ListMeshes", Role::kView},
    {"ListNamedPoses", Role::kView},
    {"ListPins", Role::kView},
    {"ListRigs", Role::kView},
    {"ListStyles", Role::kView},
    {"LoadRig", Role::kEdit},
    {"Play", Role::kEdit},
    {"Redo", Role::kEdit},
    {"ResetMesh", Role::kEdit},
    {"RestoreRevision", Role::kEdit},
    {"SaveNamedPose", Role::kEdit},
    {"SolveIk", Role::kView},
    {"SolveIkPath", Role::kView},
    {"SolveMesh", Role::kView},
    {"StartRecording", Role::kEdit},
    {"StopPlayback", Role::kEdit},
    {"StopRecording", Role::kEdit},
    {"TrainStyle", Role::kEdit},
    {"Undo", Role::kEdit},
    {"UpdatePins", Role::kEdit},
    {"UpdatePlayback", Role::kEdit},
    {"UpdatePose", Role::kEdit},
    {"UploadAsset", Role::kEdit},
    {"WatchRig", Role::kView},
    {"WhoAmI", Role::kView},
});

}  // namespace

std::string_view role_name(Role role) { return role == Role::kEdit ? "edit" : "view"; }

std::optional<Role> parse_role(std::string_view name) {
  for (const Role role : {Role::kView, Role::kEdit}) {
    if (name == role_name(role)) {
      return role;
    }
  }
  return std::nullopt;
}

std::span<const Rule> rules() { return kRules; }

std::optional<Role> least_role(std::string_view method) {
  const auto rule = std::ranges::find(kRules, method, &Rule::method);
  return rule == kRules.end() ? std::nullopt : std::optional(rule->least_role);
}

}  // namespace rigcast::access
