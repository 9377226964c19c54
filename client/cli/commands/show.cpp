#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <unordered_map>

#include "client/cli/command.h"
#include "client/cli/joints.h"
#include "client/cli/output/output.h"
#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::cli {
namespace {

// Deeper nodes are numbered and not indented further, or a long chain's table would be square.
constexpr std::size_t kMaxIndent = 24;

std::string show_range(const v1::Range& range, double unit) {
  if (!range.has_lower() && !range.has_upper()) return "any";
  return fmt::format("{} to {}", range.has_lower() ? show(range.lower() / unit) : "-inf",
                     range.has_upper() ? show(range.upper() / unit) : "inf");
}

std::string show_rotation_limits(const v1::RotationLimits& limits, double angle_unit) {
  std::vector<std::string> parts;
  if (limits.has_swing() && limits.swing() < std::numbers::pi) {
    parts.push_back("swing " + show(limits.swing() / angle_unit));
  }
  if (limits.twist().has_lower() || limits.twist().has_upper()) {
    parts.push_back("twist " + show_range(limits.twist(), angle_unit));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string show_limits(const v1::Joint& joint, double angle_unit) {
  if (joint.has_mimic()) {
    const v1::Mimic& mimic = joint.mimic();
    const double offset = mimic.offset() / (joint.has_prismatic() ? 1 : angle_unit);
    return fmt::format("follows {} * {}{}", mimic.leader(),
                       show(mimic.has_multiplier() ? mimic.multiplier() : 1),
                       offset != 0 ? " + " + show(offset) : "");
  }
  switch (joint.kind_case()) {
    case v1::Joint::kRevolute:
      return show_range(joint.revolute().limits(), angle_unit);
    case v1::Joint::kPrismatic:
      return show_range(joint.prismatic().limits(), 1);
    case v1::Joint::kUniversal:
      return fmt::format("{}; {}", show_range(joint.universal().limits(), angle_unit),
                         show_range(joint.universal().second_limits(), angle_unit));
    case v1::Joint::kPlanar:
      return fmt::format("{}; {}; {}", show_range(joint.planar().x_limits(), 1),
                         show_range(joint.planar().y_limits(), 1),
                         show_range(joint.planar().turn_limits(), angle_unit));
    case v1::Joint::kBall:
      return show_rotation_limits(joint.ball().limits(), angle_unit);
    case v1::Joint::kFree:
      return show_rotation_limits(joint.free().limits(), angle_unit);
    case v1::Joint::kCharacter:
      return show_rotation_limits(joint.character().limits(), angle_unit);
    default:
      return "";
  }
}

std::string show_drive(const v1::Joint& joint, double angle_unit) {
  std::vector<std::string> parts;
  if (joint.passive()) parts.emplace_back("passive");
  if (joint.max_speed() > 0) {
    parts.push_back(show(joint.max_speed() / (joint.has_prismatic() ? 1 : angle_unit)) + "/s");
  }
  if (joint.max_slide_speed() > 0) parts.push_back("slide " + show(joint.max_slide_speed()) + "/s");
  return fmt::to_string(fmt::join(parts, "; "));
}

void print_loops(const v1::DescribeRigResponse& rig) {
  if (rig.loops().empty()) return;
  Table table({"LOOP", "HOLDS", "NODE", "TO"});
  for (const v1::Loop& loop : rig.loops()) {
    table.add({loop.name(), loop.has_frames() ? "frames" : "points", loop.node(),
               loop.other_node().empty() ? "the world" : loop.other_node()});
  }
  print_line("");
  table.print();
}

// Each node's name behind the branches that lead to it.
std::vector<std::string> tree_labels(const v1::DescribeRigResponse& rig) {
  std::unordered_map<std::string_view, const v1::NodeInfo*> last_child;
  for (const v1::NodeInfo& node : rig.nodes()) last_child[node.parent()] = &node;

  std::vector<std::string> labels;
  std::vector<const v1::NodeInfo*> path;
  for (const v1::NodeInfo& node : rig.nodes()) {
    while (!path.empty() && path.back()->name() != node.parent()) path.pop_back();
    const auto is_last = [&](const v1::NodeInfo* child) {
      return last_child[child->parent()] == child;
    };
    std::string label;
    for (std::size_t level = 1; level < std::min(path.size(), kMaxIndent); ++level) {
      label += is_last(path[level]) ? "  " : "│ ";
    }
    if (!path.empty()) label += is_last(&node) ? "└ " : "├ ";
    if (path.size() > kMaxIndent) label += fmt::format("[{}] ", path.size());
    labels.push_back(label + node.name());
    path.push_back(&node);
  }
  return labels;
}

int run_show(Invocation& in) {
  const RigLayout layout(in);
  const v1::DescribeRigResponse& description = layout.description();
  if (in.json()) {
    print_json(description);
    return 0;
  }
  const auto pose = in.client().call_paged<v1::GetPoseResponse>(in.request<v1::GetPoseRequest>());
  const v1::RigInfo& rig = description.rig();
  const v1::UpAxis up = rig.up_axis() == v1::UP_AXIS_UNSPECIFIED ? v1::UP_AXIS_Z : rig.up_axis();
  print_line(fmt::format("{}: {}, {}, {} DOF, size {:.3g}, {} up, revision {}", rig.name(),
                         plural(rig.node_count(), "node"), plural(rig.joint_count(), "joint"),
                         rig.dof_count(), rig.size(), show_enum(v1::UpAxis_Name(up), "UP_AXIS_"),
                         rig.revision()));
  const bool has_drives = std::ranges::any_of(description.nodes(), [](const v1::NodeInfo& node) {
    return !show_drive(node.joint(), 1).empty();
  });
  Table table({"NODE", "JOINT", "KIND", "LIMITS", "VALUE", has_drives ? "SPEED" : ""});
  const std::vector<std::string> labels = tree_labels(description);
  for (int i = 0; i < description.nodes_size(); ++i) {
    const v1::NodeInfo& node = description.nodes(i);
    if (!node.has_joint()) {
      table.add({labels[i]});
      continue;
    }
    const std::string& joint = node.layout().joint();
    const auto value = pose.joints().find(joint);
    table.add({labels[i], joint, show_enum(v1::JointKind_Name(node.layout().kind()), "JOINT_KIND_"),
               show_limits(node.joint(), in.angle_unit_rad()),
               value != pose.joints().end() ? layout.show_value(joint, value->second) : "",
               show_drive(node.joint(), in.angle_unit_rad())});
  }
  table.print();
  print_loops(description);
  return 0;
}

}  // namespace

Commands show_commands() {
  return {{"show",
           "Show a rig's tree, with its joints, limits, values and loops",
           rig_parameter(),
           {"show arm --degrees"},
           run_show}};
}

}  // namespace rigcast::cli
