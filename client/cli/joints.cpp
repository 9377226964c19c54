#include "client/cli/joints.h"

#include <array>

#include "client/cli/flags/input.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"
#include "common/table/headings.h"

namespace rigcast::cli {
namespace {

// False if there is no such field.
bool parse_joint_field(std::string_view field, const Assignment& given, double angle_unit_rad,
                       v1::JointValue& out) {
  if (field == "translation") {
    *out.mutable_translation() = parse_vector(given.value, given.name);
  } else if (field == "rotation") {
    *out.mutable_rotation() = parse_quaternion(given.value, given.name);
  } else if (field == "rpy") {
    *out.mutable_rotation() = parse_rpy(given.value, given.name, angle_unit_rad);
  } else if (field == "scale") {
    *out.mutable_scale() = parse_vector(given.value, given.name);
  } else if (field == "weights") {
    const std::vector<double> weights = parse_numbers(given.value, given.name);
    out.mutable_weights()->Assign(weights.begin(), weights.end());
  } else {
    return false;
  }
  return true;
}

v1::JointValue unpack_joint(v1::JointKind kind, std::span<const double> numbers) {
  v1::JointValue value;
  if (kind == v1::JOINT_KIND_BALL) {
    *value.mutable_rotation() = to_quaternion(numbers);
  } else if (kind == v1::JOINT_KIND_FREE || kind == v1::JOINT_KIND_CHARACTER) {
    *value.mutable_translation() = to_vector(numbers);
    *value.mutable_rotation() = to_quaternion(numbers.subspan(3));
    if (kind == v1::JOINT_KIND_CHARACTER) {
      *value.mutable_scale() = to_vector(numbers.subspan(7));
      value.mutable_weights()->Assign(numbers.begin() + 10, numbers.end());
    }
  } else if (numbers.size() == 1) {
    value.set_value(numbers[0]);
  } else {
    value.mutable_values()->Assign(numbers.begin(), numbers.end());
  }
  return value;
}

}  // namespace

RigLayout::RigLayout(Invocation& invocation)
    : description_(invocation.client().call_paged<v1::DescribeRigResponse>(
          invocation.request<v1::DescribeRigRequest>())),
      angle_unit_rad_(invocation.angle_unit_rad()) {
  for (const v1::NodeInfo& node : description_.nodes()) {
    if (node.has_layout()) joints_[node.layout().joint()] = &node.layout();
  }
}

const v1::JointLayout* RigLayout::find_joint(const std::string& name) const {
  const auto found = joints_.find(name);
  return found != joints_.end() ? found->second : nullptr;
}

double RigLayout::unit(const v1::JointLayout& joint, int index) const {
  return quantity_of(joint, index) == table::Quantity::kAngle ? angle_unit_rad_ : 1;
}

void RigLayout::parse_whole(const v1::JointLayout& joint, const std::string& text,
                            v1::JointValue& out) const {
  std::vector<double> numbers = parse_numbers(text, joint.joint());
  if (numbers.size() != joint.width()) {
    refuse("the {} joint '{}' takes {}, not '{}'{}",
           show_enum(v1::JointKind_Name(joint.kind()), "JOINT_KIND_"), joint.joint(),
           plural(joint.width(), "number"), text,
           joint.width() > 3 ? fmt::format("; or turn it by {}.rpy=ROLL,PITCH,YAW", joint.joint())
                             : "");
  }
  for (int i = 0; i < std::ssize(numbers); ++i) numbers[i] *= unit(joint, i);
  out = unpack_joint(joint.kind(), numbers);
}

void RigLayout::parse_values(const std::vector<std::string>& assignments, JointMap& out) const {
  for (const std::string& text : assignments) {
    const Assignment given = parse_assignment(text, "a joint value");
    const v1::JointLayout* joint = find_joint(given.name);
    const auto dot = given.name.rfind('.');
    v1::JointValue field;
    if (joint != nullptr && joint->width() > 0) {
      parse_whole(*joint, given.value, out[given.name]);
    } else if (joint == nullptr && dot != std::string::npos &&
               parse_joint_field(given.name.substr(dot + 1), given, angle_unit_rad_, field)) {
      out[given.name.substr(0, dot)].MergeFrom(field);
    } else if (joint != nullptr && joint->kind() != v1::JOINT_KIND_FIXED) {
      // A mimic follower, which the server checks against its leader.
      out[given.name].set_value(parse_number(given.value, given.name) * unit(*joint, 0));
    } else {
      // The server says best what is wrong: a near miss of a name, or a fixed joint.
      out[given.name].set_value(0);
    }
  }
}

std::string RigLayout::show_value(const std::string& joint, const v1::JointValue& value) const {
  std::vector<double> numbers(value.values().begin(), value.values().end());
  if (value.has_value()) numbers.push_back(value.value());
  if (const v1::JointLayout* layout = find_joint(joint)) {
    for (int i = 0; i < std::ssize(numbers); ++i) numbers[i] /= unit(*layout, i);
  }
  std::string text = show(numbers);
  if (value.has_translation()) text += " translation=" + show(value.translation());
  if (value.has_rotation()) text += " rpy=" + show_rpy(value.rotation(), angle_unit_rad_);
  if (value.has_scale() && show(value.scale()) != "1,1,1") text += " scale=" + show(value.scale());
  if (!value.weights().empty()) {
    text += " weights=" + show(std::span(value.weights().data(), value.weights_size()));
  }
  return std::string(trim(text));
}

std::string RigLayout::show_packed(const v1::JointLayout& joint,
                                   std::span<const double> numbers) const {
  return show_value(joint.joint(), unpack_joint(joint.kind(), numbers));
}

std::vector<std::string> RigLayout::in_order(const JointMap& values) const {
  std::vector<std::string> names;
  for (const v1::NodeInfo& node : description_.nodes()) {
    if (values.contains(node.layout().joint())) names.push_back(node.layout().joint());
  }
  return names;
}

void RigLayout::print_values(const JointMap& values) const {
  Table table({"JOINT", "VALUE"});
  for (const std::string& name : in_order(values)) {
    table.add({name, show_value(name, values.at(name))});
  }
  table.print();
}

std::vector<std::string> column_names(const v1::JointLayout& joint) {
  return table::column_names(joint.joint(), joint.width());
}

table::Quantity quantity_of(const v1::JointLayout& joint, int index) {
  switch (joint.kind()) {
    case v1::JOINT_KIND_REVOLUTE:
    case v1::JOINT_KIND_CONTINUOUS:
    case v1::JOINT_KIND_UNIVERSAL:
      return table::Quantity::kAngle;
    case v1::JOINT_KIND_PLANAR:
      return index == 2 ? table::Quantity::kAngle : table::Quantity::kLength;
    case v1::JOINT_KIND_PRISMATIC:
    case v1::JOINT_KIND_FREE:
    case v1::JOINT_KIND_CHARACTER:
      return index < 3 ? table::Quantity::kLength : table::Quantity::kPlain;
    default:
      return table::Quantity::kPlain;
  }
}

}  // namespace rigcast::cli
