#include "common/mesh/examples/gather.h"

#include "common/animation/sampling.h"
#include "common/base/error.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/skinning.h"

namespace rigcast::mesh_ik {
namespace {

// The primitives' triangles and room for their vertices, once they are known to be in limits.
Examples joined(const std::vector<PlacedPrimitive>& placed, std::size_t examples) {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (const PlacedPrimitive& one : placed) {
    vertices += one.primitive->vertex_count();
    triangles += one.primitive->indices.size() / 3;
  }
  check_size(vertices, triangles, examples);

  Examples result{.rest = Vertices(3, vertices), .triangles = Triangles(3, triangles)};
  int* corner = result.triangles.data();
  int first = 0;
  for (const PlacedPrimitive& one : placed) {
    for (const std::uint32_t index : one.primitive->indices) {
      *corner++ = first + static_cast<int>(index);
    }
    first += static_cast<int>(one.primitive->vertex_count());
  }
  return result;
}

void write_posed(const Skeleton& skeleton, const Pose& pose,
                 const std::vector<PlacedPrimitive>& placed, Vertices& vertices) {
  std::vector<Eigen::Affine3d> world_from_node;
  forward_kinematics(skeleton, pose, world_from_node);
  int column = 0;
  for (const PlacedPrimitive& one : placed) {
    for (const Eigen::Vector3d& vertex :
         world_vertices(skeleton, pose, world_from_node, one.node, *one.shape, *one.primitive)) {
      vertices.col(column++) = vertex;
    }
  }
}

}  // namespace

std::vector<PlacedPrimitive> visible_primitives(const Skeleton& skeleton) {
  std::vector<PlacedPrimitive> placed;
  for (int node = 0; node < std::ssize(skeleton.nodes); ++node) {
    for (const Shape& shape : skeleton.nodes[node].source->shapes) {
      const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
      if (shape.collision || mesh == nullptr || !mesh->asset.data) continue;
      const std::vector<Primitive>& primitives = mesh->asset.data->primitives;
      // Instances could multiply these past any memory before their vertices are counted.
      if (placed.size() + primitives.size() > kMaxTriangles) {
        refuse("the rig's meshes have more than the {} triangles that can deform", kMaxTriangles);
      }
      for (int i = 0; i < std::ssize(primitives); ++i) {
        placed.push_back({.node = node, .shape = &shape, .index = i, .primitive = &primitives[i]});
      }
    }
  }
  return placed;
}

Examples examples_from_poses(const Skeleton& skeleton, std::span<const Pose> poses) {
  const std::vector<PlacedPrimitive> placed = visible_primitives(skeleton);
  if (placed.empty()) refuse("the rig has no visible mesh to take examples from");
  Examples result = joined(placed, poses.size());
  write_posed(skeleton, skeleton.rest_pose, placed, result.rest);
  for (const Pose& pose : poses) {
    write_posed(skeleton, pose, placed, result.shapes.emplace_back(3, result.rest.cols()));
  }
  return result;
}

Pose pose_at(const Skeleton& skeleton, const SkeletonClip& clip, double time_s) {
  Pose pose = skeleton.rest_pose;
  sample_clip(clip, time_s, pose);
  return pose;
}

std::vector<Pose> poses_through(const Skeleton& skeleton, const SkeletonClip& clip, int count) {
  if (count < 1 || count > static_cast<int>(kMaxExamples)) {
    refuse("a clip gives 1 to {} examples, not {}", kMaxExamples, count);
  }
  if (!clip.source->motion.data) refuse("clip '{}' has no keys to take examples from", clip.name);
  const Range span_s = time_span_s(*clip.source->motion.data);
  std::vector<Pose> poses;
  poses.reserve(count);
  for (int i = 0; i < count; ++i) {
    poses.push_back(
        pose_at(skeleton, clip, span_s.lower + (span_s.upper - span_s.lower) * i / count));
  }
  return poses;
}

}  // namespace rigcast::mesh_ik
