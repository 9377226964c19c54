#include "common/formats/urdf/write/robot.h"

#include <fmt/ranges.h>
#include <tinyxml2.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

namespace rigcast::formats::urdf_export {
namespace {

// Rounding leaves such traces where a quarter turn should give 0.
std::string number_text(double number) {
  return std::abs(number) < 1e-15 ? "0" : fmt::format("{}", number);
}

std::string numbers_text(const Eigen::VectorXd& numbers) {
  std::string text;
  for (const double number : numbers)
    text.append(text.empty() ? "" : " ").append(number_text(number));
  return text;
}

// Taking the yaw out first keeps the other two exact at a pitch of a quarter turn, where the yaw is
// arbitrary.
Eigen::Vector3d roll_pitch_yaw(const Eigen::Matrix3d& rotation) {
  const bool is_upright = rotation.col(0).head<2>().norm() < 1e-14;
  const double yaw = is_upright ? 0 : std::atan2(rotation(1, 0), rotation(0, 0));
  const Eigen::Matrix3d rest = Eigen::AngleAxisd(-yaw, Eigen::Vector3d::UnitZ()) * rotation;
  return {std::atan2(-rest(1, 2), rest(1, 1)), std::atan2(-rest(2, 0), rest(0, 0)), yaw};
}

bool is_continuous(const LinkJoint& joint) {
  return joint.kind == JointKind::kRevolute && joint.limits.lower == -kUnbounded &&
         joint.limits.upper == kUnbounded;
}

std::string joint_type(const LinkJoint& joint) {
  if (is_continuous(joint)) return "continuous";
  return joint.kind == JointKind::kFree ? "floating" : std::string(to_string(joint.kind));
}

class RobotPrinter {
 public:
  std::string print(const Robot& robot, const std::string& name, const std::string& comment) {
    xml_.PushHeader(/*writeBOM=*/false, /*writeDeclaration=*/true);
    if (!comment.empty()) xml_.PushComment(comment.c_str());
    open("robot", {{"name", name}});
    for (const auto& [material_name, material] : robot.materials) {
      open("material", {{"name", material_name}});
      leaf("color", {{"rgba", numbers_text(material.color_srgb)}});
      if (!material.texture_file.empty()) leaf("texture", {{"filename", material.texture_file}});
      xml_.CloseElement();
    }
    for (const Link& link : robot.links) {
      if (link.parent >= 0) print_joint(link.joint, robot.links[link.parent].name, link.name);
      print_link(link);
    }
    xml_.CloseElement();
    return xml_.CStr();
  }

 private:
  using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

  void open(const char* tag, Attributes attributes = {}) {
    xml_.OpenElement(tag);
    for (const auto& [name, value] : attributes) xml_.PushAttribute(name, value.c_str());
  }

  void leaf(const char* tag, Attributes attributes) {
    open(tag, attributes);
    xml_.CloseElement();
  }

  void print_origin(const Eigen::Isometry3d& transform) {
    leaf("origin", {{"xyz", numbers_text(transform.translation())},
                    {"rpy", numbers_text(roll_pitch_yaw(transform.linear()))}});
  }

  // URDF requires an effort and a velocity, and 0 is the custom for one that is not known.
  void print_limit(const LinkJoint& joint) {
    constexpr double kNoBound = 1e16;
    const bool has_range = is_scalar(joint.kind) && !is_continuous(joint);
    if (!has_range && joint.speed == kUnbounded) return;
    open("limit");
    if (has_range) {
      xml_.PushAttribute("lower", number_text(std::max(joint.limits.lower, -kNoBound)).c_str());
      xml_.PushAttribute("upper", number_text(std::min(joint.limits.upper, kNoBound)).c_str());
    }
    xml_.PushAttribute("effort", "0");
    xml_.PushAttribute("velocity",
                       number_text(joint.speed == kUnbounded ? 0 : joint.speed).c_str());
    xml_.CloseElement();
  }

  void print_joint(const LinkJoint& joint, const std::string& parent, const std::string& child) {
    open("joint", {{"name", joint.name}, {"type", joint_type(joint)}});
    leaf("parent", {{"link", parent}});
    leaf("child", {{"link", child}});
    print_origin(joint.parent_from_joint);
    if (limit_count(joint.kind) > 0) leaf("axis", {{"xyz", numbers_text(joint.axis)}});
    print_limit(joint);
    if (joint.mimic) {
      leaf("mimic", {{"joint", joint.mimic->leader},
                     {"multiplier", number_text(joint.mimic->multiplier)},
                     {"offset", number_text(joint.mimic->offset)}});
    }
    xml_.CloseElement();
  }

  void print_geometry(const Box& box) { leaf("box", {{"size", numbers_text(box.size)}}); }
  void print_geometry(const Sphere& ball) {
    leaf("sphere", {{"radius", number_text(ball.radius)}});
  }
  void print_geometry(const Cylinder& rod) {
    leaf("cylinder", {{"radius", number_text(rod.radius)}, {"length", number_text(rod.length)}});
  }
  void print_geometry(const MeshReference& mesh) {
    open("mesh", {{"filename", mesh.file}});
    if (!mesh.scale.isOnes(1e-12)) xml_.PushAttribute("scale", numbers_text(mesh.scale).c_str());
    xml_.CloseElement();
  }

  void print_link(const Link& link) {
    open("link", {{"name", link.name}});
    if (link.mass_kg > 0) {
      open("inertial");
      leaf("origin", {{"xyz", numbers_text(link.center_of_mass)}});
      leaf("mass", {{"value", number_text(link.mass_kg)}});
      leaf("inertia",
           {{"ixx", "0"}, {"ixy", "0"}, {"ixz", "0"}, {"iyy", "0"}, {"iyz", "0"}, {"izz", "0"}});
      xml_.CloseElement();
    }
    for (const LinkShape& shape : link.shapes) {
      open(shape.collision ? "collision" : "visual");
      print_origin(shape.link_from_shape);
      open("geometry");
      std::visit([&](const auto& geometry) { print_geometry(geometry); }, shape.geometry);
      xml_.CloseElement();
      if (!shape.material.empty()) leaf("material", {{"name", shape.material}});
      xml_.CloseElement();
    }
    xml_.CloseElement();
  }

  tinyxml2::XMLPrinter xml_;
};

}  // namespace

std::string print_robot(const Robot& robot, const std::string& name, const std::string& comment) {
  return RobotPrinter().print(robot, name, comment);
}

}  // namespace rigcast::formats::urdf_export
