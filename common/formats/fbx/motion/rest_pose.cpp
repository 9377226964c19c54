#include "common/formats/fbx/motion/rest_pose.h"

#include <algorithm>
#include <map>
#include <optional>

#include "common/base/error.h"

namespace rigcast::formats::fbx {
namespace {

constexpr double kBindTolerance = 1e-3;

struct Binding {
  Eigen::Affine3d world_from_node;
  bool moves_skin = false;
};

// A skin records where its bones were. A bind pose also has the nodes between and above them.
std::map<const Object*, Binding> read_bindings(Job& job) {
  std::map<const Object*, Binding> bindings;
  for (const Object* cluster : job.scene().all("Deformer")) {
    if (cluster->type != "Cluster" || !cluster->record["TransformLink"].exists()) continue;
    const Binding binding{job.matrix(cluster->record, "TransformLink"), true};
    for (const Object* bone : cluster->members_of("Model")) bindings.try_emplace(bone, binding);
  }
  if (bindings.empty()) return bindings;
  for (const Object* pose : job.scene().all("Pose")) {
    for (const Record& entry : pose->record.children) {
      if (pose->type != "BindPose" || !entry["Node"].exists()) continue;
      if (const Object* model = job.scene().find(entry["Node"].integer())) {
        bindings.try_emplace(model, Binding{job.matrix(entry, "Matrix")});
      }
    }
  }
  return bindings;
}

// The skins do not need these records, so a fault in them must not cost the file.
std::map<const Object*, Binding> sound_bindings(Job& job) {
  try {
    return read_bindings(job);
  } catch (const Error& error) {
    job.note("its bind pose is left out, so it rests as it was saved", error.what());
    return {};
  }
}

// Nothing if no move and turn of the saved transform gives the bound one. Whichever of the two is
// the same as saved keeps its exact numbers.
std::optional<Trs> moved_to_binding(Trs trs, const Eigen::Affine3d& world_from_parent,
                                    const Eigen::Affine3d& world_from_bound, double size) {
  const Eigen::Affine3d parent_from_bound = world_from_parent.inverse() * world_from_bound;
  const Eigen::Matrix3d turn = parent_from_bound.linear() * trs.scale.cwiseInverse().asDiagonal();
  if (!parent_from_bound.matrix().allFinite() || !turn.isUnitary(kBindTolerance) ||
      !(turn.determinant() > 0)) {
    return std::nullopt;
  }
  const Eigen::Quaterniond rotation = Eigen::Quaterniond(turn).normalized();
  if (rotation.angularDistance(trs.rotation) > kBindTolerance) trs.rotation = rotation;
  if ((world_from_parent * trs.translation - world_from_bound.translation()).norm() >
      kBindTolerance * size) {
    trs.translation = parent_from_bound.translation();
  }
  return trs;
}

}  // namespace

std::vector<Trs> choose_rest_pose(const std::vector<Frame>& frames, const std::vector<Trs>& saved,
                                  const std::vector<Take>& takes, Job& job) {
  if (takes.empty()) return saved;
  const std::map<const Object*, Binding> bindings = sound_bindings(job);
  Eigen::AlignedBox3d box;
  for (const auto& [model, binding] : bindings) box.extend(binding.world_from_node.translation());

  std::vector<Trs> rest = saved;
  std::vector<Eigen::Affine3d> world_from_node(frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Eigen::Affine3d world_from_parent =
        frames[i].parent < 0 ? Eigen::Affine3d::Identity() : world_from_node[frames[i].parent];
    if (const auto found = bindings.find(frames[i].model); found != bindings.end()) {
      const std::optional<Trs> bound = moved_to_binding(
          saved[i], world_from_parent, found->second.world_from_node, box.diagonal().norm());
      const bool is_as_saved = bound && bound->translation == saved[i].translation &&
                               bound->rotation.coeffs() == saved[i].rotation.coeffs();
      if (bound && (is_as_saved || is_keyed(*frames[i].model, takes))) {
        rest[i] = *bound;
      } else if (found->second.moves_skin) {
        return saved;
      }
    }
    world_from_node[i] = world_from_parent * compose(rest[i]);
  }
  return rest;
}

}  // namespace rigcast::formats::fbx
