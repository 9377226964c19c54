#include "common/formats/mjcf/nodes.h"

#include <algorithm>
#include <utility>

namespace rigcast::formats::mjcf {
namespace {

// A joint moves its body by its value less its reference value, so its node starts that far back.
Eigen::Isometry3d back_by_reference(const Joint& joint) {
  Eigen::Isometry3d motion = Eigen::Isometry3d::Identity();
  if (joint.kind == JointKind::kPrismatic) return motion.translate(-joint.rest[0] * joint.axis);
  if (is_scalar(joint.kind)) motion.rotate(Eigen::AngleAxisd(-joint.rest[0], joint.axis));
  return motion;
}

// The body's own node comes last.
void add_body_nodes(const Body& body, Model& model, std::vector<Node>& nodes) {
  // Bodies in the world are roots. Below its node, a robot would count the floor as its own base,
  // and its first link would not be checked against it.
  std::string parent = body.parent > kWorld ? model.bodies[body.parent].name : "";
  Eigen::Isometry3d parent_from_body = body.parent_from_body;
  for (const int index : body.joints) {
    const BodyJoint& each = model.joints[index];
    if (each.joint.kind == JointKind::kFree) parent_from_body.setIdentity();
    const bool is_body = index == body.joints.back() && each.anchor.isZero(0);
    nodes.push_back(
        {.name = is_body ? body.name : model.node_names.take(each.joint.name + "_frame"),
         .parent = parent,
         .parent_from_joint =
             parent_from_body * Eigen::Translation3d(each.anchor) * back_by_reference(each.joint),
         .joint = each.joint});
    if (is_body) return;
    parent = nodes.back().name;
    parent_from_body = Eigen::Translation3d(-each.anchor);
  }
  // The fixed joint tells the collision checker that this is a link, and not a loose object.
  nodes.push_back({.name = body.name,
                   .parent = parent,
                   .parent_from_joint = parent_from_body,
                   .joint = Joint{.name = model.joint_names.take(body.name + "_fixed")}});
}

PointMass mass_of(const Body& body, const Compiler& compiler) {
  if (body.parent < 0) return {};
  const bool by_geoms =
      body.geom_mass.mass_kg > 0 && (compiler.mass_from_geoms == Choice::kTrue || !body.inertial);
  PointMass mass = by_geoms ? body.geom_mass : body.inertial.value_or(PointMass());
  mass.mass_kg = std::max(mass.mass_kg, compiler.least_mass_kg);
  return mass;
}

void scale_masses_to(double total_kg, std::vector<Node>& nodes) {
  double sum_kg = 0;
  for (const Node& node : nodes) sum_kg += node.mass_kg;
  if (total_kg <= 0 || sum_kg <= 0) return;
  for (Node& node : nodes) node.mass_kg = node.mass_kg / sum_kg * total_kg;
}

}  // namespace

std::vector<Node> make_nodes(Model& model, Reading& reading) {
  std::vector<Node> nodes;
  std::vector<std::size_t> node_of_body(model.bodies.size());
  for (std::size_t i = model.world_is_empty() ? 1 : 0; i < model.bodies.size(); ++i) {
    const Body& body = model.bodies[i];
    add_body_nodes(body, model, nodes);
    node_of_body[i] = nodes.size() - 1;
    const PointMass mass = mass_of(body, model.scopes[body.scope].description->compiler);
    nodes.back().mass_kg = mass.mass_kg;
    nodes.back().center_of_mass = mass.center;
  }
  scale_masses_to(model.scopes.front().description->compiler.total_mass_kg, nodes);

  for (const Geom& geom : model.geoms) {
    std::vector<Shape>& shapes = nodes[node_of_body[geom.body]].shapes;
    if (geom.visual) shapes.push_back(*geom.visual);
    if (geom.collides()) shapes.push_back(*geom.solid);
    if (geom.solid && !geom.visual && !geom.collides()) {
      reading.warn(*geom.element, "geoms that are hidden and never collide give only their mass");
    }
  }
  nodes.reserve(nodes.size() + model.sites.size());
  for (const Site& site : model.sites) {
    if (site.visual) nodes[node_of_body[site.body]].shapes.push_back(*site.visual);
    nodes.push_back({.name = site.name,
                     .parent = model.bodies[site.body].name,
                     .parent_from_joint = site.body_from_site});
  }
  return nodes;
}

}  // namespace rigcast::formats::mjcf
