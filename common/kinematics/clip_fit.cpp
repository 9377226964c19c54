#include "common/kinematics/clip_fit.h"

#include <algorithm>
#include <set>
#include <variant>

namespace rigcast {
namespace {

bool mesh_takes(const Mesh& mesh, const ShapeTrack& shapes) {
  if (!mesh.deformable() ||
      shapes.keys.values.size() !=
          (mesh.examples.size() + shapes.handle_width()) * shapes.keys.times_s.size()) {
    return false;
  }
  std::set<std::uint32_t> held;
  const auto is_free = [&](std::uint32_t vertex) {
    return vertex < mesh.examples.front().positions.size() / 3 && held.insert(vertex).second;
  };
  return std::ranges::all_of(shapes.handles, [&](const ShapeTrack::Handle& handle) {
    return !handle.vertices.empty() && std::ranges::all_of(handle.vertices, is_free);
  });
}

}  // namespace

bool can_take_shapes(const Node& node, const ShapeTrack& shapes) {
  return std::ranges::any_of(node.shapes, [&](const Shape& shape) {
    const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
    return mesh != nullptr &&
           (mesh->asset.data ? mesh_takes(*mesh->asset.data, shapes) : !mesh->asset.hash.empty());
  });
}

bool fits(const Skeleton& skeleton, const std::string& prefix, const Track& track) {
  const int index = skeleton.joint_index.find(prefix + track.joint);
  if (index < 0 || skeleton.joints[index].mimic) return false;
  const int width = channel_slice(skeleton.joints[index], track.channel).width;
  return width * track.times_s.size() == track.values.size();
}

bool fits(const Skeleton& skeleton, const std::string& prefix, const ClipPin& pin) {
  return skeleton.node_index.find(prefix + pin.node) >= 0 &&
         (pin.reference.empty() || skeleton.node_index.find(prefix + pin.reference) >= 0);
}

bool fits(const Skeleton& skeleton, const std::string& prefix, const ShapeTrack& shapes) {
  const int node = skeleton.node_index.find(prefix + shapes.keys.joint);
  return node >= 0 && can_take_shapes(*skeleton.nodes[node].source, shapes);
}

}  // namespace rigcast
