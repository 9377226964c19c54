#include "common/collision/model.h"

#include <algorithm>
#include <map>
#include <utility>
#include <variant>

#include "common/collision/shape_choice.h"
#include "common/model/cross_matrix.h"

namespace rigcast::collision {
namespace {

Link make_link(const Skeleton& skeleton, int node, int parent,
               const Eigen::Affine3d& parent_from_joint) {
  return {.parent = parent,
          .node = node,
          .joint = &skeleton.joints[skeleton.nodes[node].joint],
          .parent_from_joint = parent_from_joint,
          .stretch = stretch_of(parent_from_joint.linear())};
}

// By Rodrigues' formula.
void split_turn(const Link& link, KernelLink& turning) {
  const Eigen::Vector3d& axis = link.joint->axis;
  const Eigen::Matrix<double, 4, 3> axes = link.parent_from_joint.matrix().leftCols<3>();
  auto along = Eigen::Matrix4d::Map(turning.along.data());
  along << axes * axis * axis.transpose(), link.parent_from_joint.matrix().col(3);
  Eigen::Matrix<double, 4, 3>::Map(turning.across.data()) = axes - along.leftCols<3>();
  Eigen::Matrix<double, 4, 3>::Map(turning.around.data()) = axes * cross_matrix(axis);
  turning.turns = true;
}

void enclose_in_sphere(std::span<const Fixture> fixtures, Link& link) {
  link.centre = fixtures.size() == 1 ? fixtures.front().solid.centre : link.tree.box(0).center();
  for (const Fixture& fixture : fixtures) {
    link.radius =
        std::max(link.radius, (fixture.solid.centre - link.centre).norm() + fixture.solid.radius);
  }
}

}  // namespace

Model::Model(const Skeleton& skeleton) : skeleton_(skeleton) {
  std::vector<int> hosts = instance_hosts(skeleton);
  ShapeChoice choice = choose_shapes(skeleton, hosts);
  warnings_ = std::move(choice.warnings);
  is_incomplete_ = choice.is_incomplete;
  missing_nodes_ = std::move(choice.missing_nodes);
  std::vector<bool> is_solid(skeleton.nodes.size());
  for (const ShapeChoice::Chosen& chosen : choice.shapes) is_solid[chosen.node] = true;
  rule_.emplace(skeleton, std::move(hosts), is_solid);
  const std::vector<Anchor> anchors = add_links(is_solid);

  std::map<const Mesh*, const SolidMesh*> shared_meshes;
  std::vector<int> degenerate;
  for (const auto& [node, shape] : choice.shapes) {
    const SolidMesh* mesh = nullptr;
    if (const auto* source = std::get_if<MeshShape>(&shape->geometry)) {
      const SolidMesh*& shared = shared_meshes[source->asset.data.get()];
      mesh = shared = shared != nullptr ? shared : &meshes_.emplace_back(source->asset.data);
    }
    const Eigen::Affine3d link_from_shape = anchors[node].link_from_node * shape->node_from_shape;
    if (const std::optional<Solid> solid = make_solid(shape->geometry, mesh, link_from_shape)) {
      fixtures_.push_back(
          {transformed(*solid, Eigen::Affine3d::Identity(), 1), anchors[node].link, node});
    } else if (degenerate.empty() || degenerate.back() != node) {
      degenerate.push_back(node);
    }
  }
  if (!degenerate.empty()) {
    warnings_.push_back(
        name_nodes(skeleton, degenerate) +
        ": a shape is empty, or no more than a point or a line, and is not checked for collisions");
  }
  bound_links();
  if (first_moving() == std::ssize(fixtures_)) {
    warnings_.emplace_back(
        "no shape of the rig is both solid and able to move, so nothing can collide");
  }
  lay_out_for_kernels();
  list_pairs();
}

// Joints that move nothing solid get no link.
std::vector<Model::Anchor> Model::add_links(const std::vector<bool>& is_solid) {
  const int count = static_cast<int>(skeleton_.nodes.size());
  std::vector<bool> carries_solid = is_solid;
  for (int node = count - 1; node >= 0; --node) {
    const int parent = skeleton_.nodes[node].parent;
    if (parent >= 0 && carries_solid[node]) carries_solid[parent] = true;
  }
  links_.emplace_back();
  std::vector<Anchor> anchors(count);
  for (int node = 0; node < count; ++node) {
    if (!carries_solid[node]) continue;
    const int parent = skeleton_.nodes[node].parent;
    Anchor anchor = parent >= 0 ? anchors[parent] : Anchor{};
    anchor.link_from_node = anchor.link_from_node * skeleton_.parent_from_joint[node];
    if (rule_->mover_of(node) == node) {
      links_.push_back(make_link(skeleton_, node, anchor.link, anchor.link_from_node));
      anchor = {.link = static_cast<int>(links_.size()) - 1};
    }
    anchors[node] = anchor;
  }
  return anchors;
}

void Model::bound_links() {
  std::ranges::stable_sort(fixtures_, {}, &Fixture::link);
  std::vector<Eigen::AlignedBox3d> boxes;
  std::vector<double> scale_at_rest(links_.size(), 1);
  int next = 0;
  for (int index = 0; index < std::ssize(links_); ++index) {
    Link& link = links_[index];
    if (index > 0)
      scale_at_rest[index] = scale_at_rest[link.parent] * link.stretch.upper *
                             joint_stretch(*link.joint, skeleton_.rest_pose).upper;
    link.first_solid = next;
    boxes.clear();
    for (; next < std::ssize(fixtures_) && fixtures_[next].link == index; ++next) {
      Fixture& fixture = fixtures_[next];
      boxes.push_back(aligned_box_around(fixture.solid));
      if (index == 0) {
        fixture.box = oriented_box_around(fixture.solid);
      } else if (fixture.solid.radius < kBoundless) {
        length_scale_ = std::max(length_scale_, scale_at_rest[index] * fixture.solid.radius);
      }
    }
    link.end_solid = next;
    link.tree.build(boxes);
    if (!boxes.empty())
      enclose_in_sphere(std::span(fixtures_).subspan(link.first_solid, boxes.size()), link);
  }
  if (length_scale_ == 0) length_scale_ = skeleton_.size;
}

void Model::lay_out_for_kernels() {
  kernel_links_.emplace_back();
  for (const Link& link : links().subspan(1)) {
    KernelLink& laid =
        kernel_links_.emplace_back(KernelLink{.parent = link.parent,
                                              .first_sphere = link.first_solid - first_moving(),
                                              .end_sphere = link.end_solid - first_moving()});
    if (link.joint->kind == JointKind::kRevolute || link.joint->kind == JointKind::kContinuous)
      split_turn(link, laid);
  }
  for (const Fixture& fixture : fixtures().subspan(first_moving())) {
    spheres_in_links_.emplace_back() << fixture.solid.centre, fixture.solid.radius;
    if (first_moving() > kMaxPackedBoxes) continue;
    std::uint64_t& mask = fixed_masks_.emplace_back();
    for (int other = 0; other < first_moving(); ++other) {
      if (rule_->checks(fixture.node, fixtures_[other].node)) mask |= std::uint64_t{1} << other;
    }
  }
}

// The ends of limbs come first, since they are the likeliest to collide.
void Model::list_pairs() {
  const std::size_t moving = fixtures_.size() - first_moving();
  lists_pairs_ = moving * moving / 2 <= kMaxListedPairs;
  if (!lists_pairs_) return;
  for (int solid = static_cast<int>(fixtures_.size()) - 1; solid >= first_moving(); --solid) {
    for (int other = first_moving(); other < solid; ++other) {
      if (rule_->checks(fixtures_[solid].node, fixtures_[other].node))
        moving_pairs_.push_back({solid, other});
    }
  }
}

Range joint_stretch(const SkeletonJoint& joint, std::span<const double> pose) {
  if (joint.kind != JointKind::kCharacter) return {1, 1};
  const Eigen::Vector3d scale =
      Eigen::Vector3d(&pose[joint.offset + channel_slice(joint, Channel::kScale).offset])
          .cwiseAbs();
  return {scale.minCoeff(), scale.maxCoeff()};
}

}  // namespace rigcast::collision
