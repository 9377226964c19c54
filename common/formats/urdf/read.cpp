// Read from the XML itself, not through urdfdom, which gives no line numbers, loses the file's
// order, and passes over in silence several of the faults that are refused here.

#include "common/formats/urdf/read.h"

#include <tinyxml2.h>

#include <map>

#include "common/formats/reading/file_names.h"
#include "common/formats/reading/text.h"
#include "common/formats/urdf/element.h"
#include "common/formats/urdf/shapes.h"
#include "common/model/limits.h"
#include "common/model/name_index.h"
#include "common/model/speed_limits.h"

namespace rigcast::formats {
namespace {

JointKind urdf_joint_kind(const UrdfElement& joint) {
  static const std::map<std::string, JointKind> kKinds{
      {"fixed", JointKind::kFixed},           {"revolute", JointKind::kRevolute},
      {"continuous", JointKind::kContinuous}, {"prismatic", JointKind::kPrismatic},
      {"planar", JointKind::kPlanar},         {"floating", JointKind::kFree},
      {"spherical", JointKind::kBall}};
  const std::string type = joint.text("type");
  const auto found = kKinds.find(type);
  if (found == kKinds.end()) {
    joint.reject(
        "type {} is none of fixed, revolute, continuous, prismatic, planar, floating, spherical",
        excerpt(type));
  }
  return found->second;
}

Range urdf_limits(const UrdfElement& joint, const UrdfShapes::Warn& warn) {
  const auto limit = joint.child("limit");
  if (!limit) joint.reject("it needs a <limit>; a joint that turns without one is \"continuous\"");
  Range range{limit->number("lower", 0), limit->number("upper", 0)};
  if (range.lower > range.upper) {
    limit->reject("'lower' ({}) is above 'upper' ({})", range.lower, range.upper);
  }
  if (!limit->has("lower") && !limit->has("upper") && !joint.child("mimic")) {
    warn(*limit, "without 'lower' and 'upper' the joint is held at 0");
  }
  // Converters write "no limit" as a huge number.
  if (range.lower < -kMaxMagnitude) range.lower = -kUnbounded;
  if (range.upper > kMaxMagnitude) range.upper = kUnbounded;
  return range;
}

// A robot is of use without its speed limits, so a bad one does not stop it from loading.
void read_urdf_speed(const UrdfElement& element, const UrdfShapes::Warn& warn, Joint& joint) {
  const auto limit = element.child("limit");
  if (!limit || joint.kind == JointKind::kFixed) return;
  try {
    const double speed = limit->number("velocity", 0);
    // Converters write "no limit" as a huge number.
    if (speed > kMaxMagnitude) return;
    set_max_speed(joint, speed);
    if (joint.kind == JointKind::kPlanar || joint.kind == JointKind::kFree) {
      set_max_slide_speed(joint, speed);
    }
  } catch (const Error&) {
    warn(*limit, "'velocity' is not a number of 0 or more, so the joint has no speed limit");
  }
}

Joint urdf_joint(const UrdfElement& element, const UrdfShapes::Warn& warn) {
  Joint joint{.name = element.text("name"), .kind = urdf_joint_kind(element)};
  if (is_scalar(joint.kind) || joint.kind == JointKind::kPlanar) {
    const auto axis = element.child("axis");
    joint.axis = axis ? axis->vector("xyz", Eigen::Vector3d::UnitX()) : Eigen::Vector3d::UnitX();
    if (joint.axis.isZero(0)) axis->reject("the axis of a moving joint cannot be zero");
  }
  if (joint.kind == JointKind::kRevolute || joint.kind == JointKind::kPrismatic) {
    joint.limits[0] = urdf_limits(element, warn);
  }
  read_urdf_speed(element, warn, joint);
  if (const auto mimic = element.child("mimic"); mimic && joint.kind != JointKind::kFixed) {
    joint.mimic = Mimic{.leader = mimic->text("joint"),
                        .multiplier = mimic->number("multiplier", 1),
                        .offset = mimic->number("offset", 0)};
  }
  return joint;
}

Node urdf_link(const UrdfElement& link, UrdfShapes& shapes) {
  Node node{.name = link.text("name"), .shapes = shapes.read(link)};
  if (const auto inertial = link.child("inertial")) {
    if (const auto mass = inertial->child("mass")) node.mass_kg = mass->number("value");
    node.center_of_mass = inertial->origin().translation();
  }
  return node;
}

int linked_node(const UrdfElement& end, const NameIndex& links) {
  const std::string name = end.text("link");
  try {
    return links.at(name);
  } catch (const Error& error) {
    end.reject("{}", error.what());
  }
}

// A cycle, which has no root, is left for compile() to name.
void require_one_root(const std::vector<Node>& nodes) {
  const Node* root = nullptr;
  for (const Node& node : nodes) {
    if (!node.parent.empty()) continue;
    if (root != nullptr) {
      refuse("links '{}' and '{}' are both roots; a joint must lead to every link but one",
             root->name, node.name);
    }
    root = &node;
  }
}

}  // namespace

Rig read_urdf(const std::string& name, std::string_view bytes, Sources& sources) {
  tinyxml2::XMLDocument document;
  const UrdfElement robot = parse_robot(text_of(bytes), document);
  const UrdfShapes::Warn warn = [&](const UrdfElement& where, const std::string& message) {
    sources.warn(fmt::format("file '{}': {}: {}", name, where.place(), message));
  };
  UrdfShapes shapes(robot, warn);

  Rig rig{.up_axis = UpAxis::kZ, .metres_per_unit = 1};
  std::vector<Node>& nodes = rig.graph.nodes;
  NameIndex links("link");
  for (const UrdfElement& link : robot.children("link")) {
    nodes.push_back(urdf_link(link, shapes));
    if (links.find(nodes.back().name) >= 0) link.reject("an earlier link has this name");
    links.add(nodes.back().name, static_cast<int>(nodes.size()) - 1);
  }
  if (nodes.empty() && robot.has("xmlns:xacro")) robot.reject_as_xacro();
  if (nodes.empty()) robot.reject("it has no <link>");

  UniqueNames joint_names;
  for (const UrdfElement& element : robot.children("joint")) {
    Joint joint = urdf_joint(element, warn);
    if (!joint_names.reserve(joint.name)) element.reject("an earlier joint has this name");
    Node& child = nodes[linked_node(element.required_child("child"), links)];
    if (child.joint) {
      element.reject("link '{}' has two parents, for joint '{}' leads to it too", child.name,
                     child.joint->name);
    }
    child.parent = nodes[linked_node(element.required_child("parent"), links)].name;
    child.parent_from_joint = element.origin();
    child.joint = std::move(joint);
  }
  require_one_root(nodes);
  rig.materials = shapes.materials();
  return with_resolved_names(std::move(rig), name);
}

}  // namespace rigcast::formats
