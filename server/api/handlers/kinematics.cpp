#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "common/kinematics/fk.h"
#include "common/kinematics/jacobian.h"
#include "common/kinematics/mass.h"
#include "common/kinematics/skinning.h"
#include "common/model/rotation.h"
#include "common/wire/geometry.h"
#include "common/wire/mesh/deformation.h"
#include "common/wire/mesh/shape_keys.h"
#include "server/api/handlers/handlers.h"
#include "server/api/handlers/requested_pose.h"
#include "server/api/paging.h"

namespace rigcast::api {
namespace {

void write_jacobian(const Skeleton& skeleton, const Jacobian& jacobian, v1::Jacobian& out) {
  for (const int index : jacobian.joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    for (int dof = 0; dof < joint.dofs; ++dof) out.add_joints(joint.name);
  }
  const double* values = jacobian.columns.data();
  out.mutable_values()->Add(values, values + jacobian.columns.size());
}

v1::Frame frame_of(const Eigen::Affine3d& reference_from_node, const Eigen::Vector3d& point_in_node,
                   bool with_matrix) {
  v1::Frame frame;
  wire::write(Eigen::Vector3d(reference_from_node * point_in_node), *frame.mutable_position());
  wire::write(Eigen::Quaterniond(nearest_rotation(reference_from_node.linear())),
              *frame.mutable_rotation());
  if (with_matrix) {
    frame.mutable_matrix()->Add(reference_from_node.data(), reference_from_node.data() + 16);
  }
  return frame;
}

void write_center_of_mass(const Skeleton& skeleton,
                          std::span<const Eigen::Affine3d> world_from_node,
                          const Eigen::Affine3d& reference_from_world,
                          v1::ComputeFkResponse& response) {
  const std::optional<CenterOfMass> center = center_of_mass(skeleton, world_from_node);
  if (!center) {
    fail(ErrorCode::kFailedPrecondition,
         "no node has a mass, so there is no centre of mass; give the nodes masses first");
  }
  wire::write(Eigen::Vector3d(reference_from_world * center->position),
              *response.mutable_center_of_mass());
  response.set_mass(center->mass_kg);
}

bool is_mesh(const Shape& shape) { return std::holds_alternative<MeshShape>(shape.geometry); }

int mesh_node(const Skeleton& skeleton, const std::string& name) {
  if (!name.empty()) return skeleton.node_index.at(name);
  int first = -1;
  for (int i = 0; i < std::ssize(skeleton.nodes); ++i) {
    if (std::ranges::none_of(skeleton.nodes[i].source->shapes, is_mesh)) continue;
    if (skeleton.nodes[i].skin >= 0) return i;
    if (first < 0) first = i;
  }
  if (first < 0) fail(ErrorCode::kNotFound, "no node has a mesh");
  return first;
}

const Shape& mesh_shape(const SkeletonNode& node, const v1::ComputeVerticesRequest& request) {
  const std::vector<Shape>& shapes = node.source->shapes;
  if (!request.has_shape()) {
    const auto first = std::ranges::find_if(shapes, is_mesh);
    if (first == shapes.end()) fail(ErrorCode::kNotFound, "node '{}' has no mesh", node.name);
    return *first;
  }
  if (request.shape() >= shapes.size() || !is_mesh(shapes[request.shape()])) {
    fail(ErrorCode::kNotFound, "node '{}' has {} shapes, counted from 0, and {} is not a mesh",
         node.name, shapes.size(), request.shape());
  }
  return shapes[request.shape()];
}

v1::DeformationList requested_shapes(const state::Snapshot& now,
                                     const v1::ComputeVerticesRequest& request) {
  v1::DeformationList shapes = *now.deformations;
  if (request.has_clip()) {
    wire::show_shapes(now.stored.structure->played->named(request.clip().name()),
                      wire::read(request.clip().time(), "the clip's time"), shapes);
  }
  return shapes;
}

// Just the positions of a deformable mesh's primitive.
Primitive deformed_primitive(const state::Snapshot& now, const v1::DeformationList& shapes,
                             deform::SolverCache& solvers, int node, const Primitive& primitive,
                             const mesh_ik::Cancelled& cancelled) {
  const auto mesh = deform::find_deformable(now.skeleton(), now.skeleton().nodes[node].name);
  const mesh_ik::Vertices vertices =
      wire::read_vertices(mesh, wire::deformation_in(shapes, mesh), solvers, cancelled);
  Primitive deformed;
  for (const std::uint32_t vertex : primitive.file_vertices) {
    for (const double x : vertices.col(vertex)) deformed.positions.push_back(static_cast<float>(x));
  }
  return deformed;
}

}  // namespace

void compute_fk(const Call& call, const state::Snapshot& now, const v1::ComputeFkRequest& request,
                v1::ComputeFkResponse& response) {
  const Skeleton& skeleton = now.skeleton();
  std::vector<int> nodes;
  for (const std::string& name : request.nodes()) nodes.push_back(skeleton.node_index.at(name));
  const Eigen::Vector3d point_in_node = wire::read(request.point(), "the point");
  const int reference =
      request.relative_to().empty() ? -1 : skeleton.node_index.at(request.relative_to());

  const Pose pose = requested_pose(now, request);
  std::vector<Eigen::Affine3d> world_from_node;
  forward_kinematics(skeleton, pose, world_from_node);
  const Eigen::Affine3d reference_from_world =
      reference < 0 ? Eigen::Affine3d::Identity()
                    : node_from_world(skeleton, reference, world_from_node[reference]);

  state::stamp(now, response);
  if (request.with_center_of_mass()) {
    write_center_of_mass(skeleton, world_from_node, reference_from_world, response);
  }
  const std::size_t count = nodes.empty() ? skeleton.nodes.size() : nodes.size();
  fill_page(request, response, now.stored.structure->hash, count, [&](std::size_t i, Page& page) {
    const int node = nodes.empty() ? static_cast<int>(i) : nodes[i];
    v1::Frame frame = frame_of(reference_from_world * world_from_node[node], point_in_node,
                               request.with_matrix());
    if (request.with_jacobian()) {
      if (i % 64 == 63 && call.cancelled()()) fail(ErrorCode::kCancelled, "the call was cancelled");
      write_jacobian(skeleton, jacobian(skeleton, pose, node, point_in_node, reference),
                     *frame.mutable_jacobian());
    }
    const std::string& name = skeleton.nodes[node].name;
    if (!page.admit(name.size() + frame.ByteSizeLong())) return false;
    (*response.mutable_frames())[name] = std::move(frame);
    return true;
  });
}

void compute_vertices(const Call& call, const state::Snapshot& now,
                      const v1::ComputeVerticesRequest& request,
                      v1::ComputeVerticesResponse& response) {
  const Skeleton& skeleton = now.skeleton();
  const int node = mesh_node(skeleton, request.node());
  const Shape& shape = mesh_shape(skeleton.nodes[node], request);
  const Asset<Mesh>& mesh = std::get<MeshShape>(shape.geometry).asset;
  if (!mesh.data) fail(ErrorCode::kNotFound, "mesh '{}' was missing when it was loaded", mesh.file);
  const std::vector<Primitive>& primitives = mesh.data->primitives;
  if (request.primitive() >= primitives.size()) {
    fail(ErrorCode::kNotFound, "no primitive {}; the mesh has {}, counted from 0",
         request.primitive(), primitives.size());
  }
  const Primitive& stored = primitives[request.primitive()];
  std::optional<Primitive> deformed;
  if (mesh.data->deformable()) {
    deformed = deformed_primitive(now, requested_shapes(now, request), call.registry().solvers(),
                                  node, stored, call.cancelled());
  }
  const Primitive& primitive = deformed ? *deformed : stored;

  const std::string& scope = now.stored.structure->hash;
  const std::size_t total = primitive.vertex_count();
  const std::size_t first =
      std::min<std::size_t>(read_page_token(scope, request.page_token()), total);
  std::size_t count = std::min(total - first, state::kMaxReplyBytes / sizeof(Eigen::Vector3d));
  if (request.page_size() > 0) count = std::min<std::size_t>(count, request.page_size());

  const Pose pose = requested_pose(now, request);
  std::vector<Eigen::Affine3d> world_from_node;
  forward_kinematics(skeleton, pose, world_from_node);
  const Slice run{static_cast<int>(first), static_cast<int>(count)};
  for (const Eigen::Vector3d& vertex :
       world_vertices(skeleton, pose, world_from_node, node, shape, primitive, run)) {
    response.mutable_positions()->Add(vertex.data(), vertex.data() + 3);
  }
  state::stamp(now, response);
  response.set_node(skeleton.nodes[node].name);
  response.set_vertex_count(total);
  response.set_primitive_count(primitives.size());
  if (first + count < total) response.set_next_page_token(make_page_token(scope, first + count));
}

}  // namespace rigcast::api
