#include "viewer/scene/bones.h"

#include <algorithm>
#include <variant>

#include "common/surfaces/tessellate.h"
#include "viewer/scene/aids.h"
#include "viewer/scene/palette.h"

namespace rigcast::viewer {
namespace {

// As fractions of the rig's size.
constexpr double kShortestBone = 1e-4;
constexpr double kLongestSlide = 0.2;
constexpr double kWidestBone = 0.02;
constexpr double kSmallestBall = 0.0025;
constexpr double kLargestBall = 0.011;

struct Coverage {
  bool drawn = false;
  bool mesh_missing = false;
};

Coverage own_coverage(const Node& node) {
  Coverage coverage;
  for (const Shape& shape : node.shapes) {
    if (shape.collision) continue;
    const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
    (mesh != nullptr && !mesh->asset.data ? coverage.mesh_missing : coverage.drawn) = true;
  }
  return coverage;
}

std::vector<Coverage> coverage_by_node(const Skeleton& skeleton) {
  std::vector<Coverage> coverage;
  coverage.reserve(skeleton.nodes.size());
  for (const SkeletonNode& node : skeleton.nodes) coverage.push_back(own_coverage(*node.source));
  std::vector<bool> skin_drawn(skeleton.skins.size());
  for (std::size_t node = 0; node < coverage.size(); ++node) {
    const int skin = skeleton.nodes[node].skin;
    if (skin >= 0 && coverage[node].drawn) skin_drawn[skin] = true;
  }
  for (std::size_t skin = 0; skin < skin_drawn.size(); ++skin) {
    if (!skin_drawn[skin]) continue;
    for (const int node : skeleton.skins[skin].nodes) coverage[node].drawn = true;
  }
  return coverage;
}

bool has_moving_joint(const Skeleton& skeleton, int node) {
  const int joint = skeleton.nodes[node].joint;
  return joint >= 0 && skeleton.joints[joint].kind != JointKind::kFixed;
}

bool is_motion_root(const Skeleton& skeleton, int node) {
  const int joint = skeleton.nodes[node].joint;
  return joint >= 0 && skeleton.joints[joint].motion_root;
}

// A bone to a body that roams would stretch across the scene. That is a motion root, or a joint
// just below a root that has travelled, as hips do in a clip whose root stays at the origin.
bool roams(const Skeleton& skeleton, std::span<const Eigen::Affine3d> world_from_node, int node) {
  if (is_motion_root(skeleton, node)) return true;
  const SkeletonNode& entry = skeleton.nodes[node];
  const bool below_root =
      skeleton.nodes[entry.parent].parent < 0 || is_motion_root(skeleton, entry.parent);
  if (!below_root || entry.joint < 0) return false;
  const SkeletonJoint& joint = skeleton.joints[entry.joint];
  const Slice translation = channel_slice(joint, Channel::kTranslation);
  if (translation.width == 0) return false;
  const Eigen::Vector3d at_rest = world_from_node[entry.parent] * skeleton.parent_from_joint[node] *
                                  Eigen::Vector3d(&joint.rest[translation.offset]);
  return (world_from_node[node].translation() - at_rest).norm() > kLongestSlide * skeleton.size;
}

std::vector<bool> nodes_to_draw(const Scene& scene, bool all_moving) {
  const Skeleton& skeleton = *scene.skeleton;
  std::vector<bool> drawn(skeleton.nodes.size());
  for (int node = 0; node < std::ssize(drawn); ++node) {
    const int parent = skeleton.nodes[node].parent;
    const bool moves = has_moving_joint(skeleton, node) || (parent >= 0 && drawn[parent]);
    drawn[node] = scene.nodes[node].bare || (all_moving && moves);
  }
  return drawn;
}

}  // namespace

std::vector<bool> find_bare_nodes(const Skeleton& skeleton) {
  const std::vector<Coverage> coverage = coverage_by_node(skeleton);
  const int count = static_cast<int>(coverage.size());
  std::vector<int> drawn_before(count + 1);
  for (int node = 0; node < count; ++node) {
    drawn_before[node + 1] = drawn_before[node] + (coverage[node].drawn ? 1 : 0);
  }
  std::vector<bool> bare(count, true);
  if (drawn_before.back() == 0) return bare;
  for (int node = 0; node < count; ++node) {
    const SkeletonNode& entry = skeleton.nodes[node];
    const bool empty_subtree = drawn_before[entry.subtree_end] == drawn_before[node];
    // A lone empty node, such as a camera or a tool frame, is no skeleton.
    const bool heads_limb =
        empty_subtree && has_moving_joint(skeleton, node) && entry.subtree_end > node + 1;
    const bool continues_limb = entry.parent >= 0 && bare[entry.parent] && !coverage[node].drawn;
    bare[node] = coverage[node].mesh_missing || heads_limb || continues_limb;
  }
  return bare;
}

void add_bones(const Scene& scene, std::span<const Eigen::Affine3d> world_from_node,
               const Display& display, DrawList& list) {
  static const SurfacePtr bone = make_surface(unit_bone());
  const Skeleton& skeleton = *scene.skeleton;
  const Layer layer = display.bones ? Layer::kOnTop : Layer::kRig;
  const std::vector<bool> drawn = nodes_to_draw(scene, display.bones);

  std::vector<double> widest(drawn.size());  // Of the bones that meet at each node.
  for (int node = 0; node < std::ssize(drawn); ++node) {
    const int parent = skeleton.nodes[node].parent;
    if (parent < 0 || !drawn[parent] || roams(skeleton, world_from_node, node)) continue;
    const Eigen::Vector3d head = world_from_node[parent].translation();
    const Eigen::Vector3d span = world_from_node[node].translation() - head;
    if (span.norm() < kShortestBone * skeleton.size) continue;
    const double radius = std::min(0.14 * span.norm(), kWidestBone * skeleton.size);
    widest[node] = radius;
    widest[parent] = std::max(widest[parent], radius);
    list.add(bone, palette().bone, layer,
             {world_from_segment(head, span, radius, world_from_node[parent].linear()), parent,
              highlight(display, parent)});
  }

  for (int node = 0; node < std::ssize(drawn); ++node) {
    if (!drawn[node]) continue;
    const double radius =
        std::clamp(0.7 * widest[node], kSmallestBall * skeleton.size, kLargestBall * skeleton.size);
    const Eigen::Affine3d world_from_ball =
        Eigen::Translation3d(world_from_node[node].translation()) * Eigen::Scaling(radius);
    list.add(unit_ball(), palette().joint, layer,
             {world_from_ball, node, highlight(display, node)});
  }
}

}  // namespace rigcast::viewer
