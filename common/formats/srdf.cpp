#include "common/formats/srdf.h"

#include <fmt/ranges.h>
#include <tinyxml2.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/base/error.h"
#include "common/formats/reading/text.h"
#include "common/formats/urdf/element.h"
#include "common/kinematics/pose.h"
#include "common/model/limits.h"
#include "common/model/rotation.h"
#include "common/model/validate.h"

namespace rigcast::formats {
namespace {

using LinkPair = std::pair<std::string, std::string>;

// An SRDF file as it is written, with the robot's own names.
struct Srdf {
  std::set<LinkPair> disabled;
  std::set<LinkPair> enabled;
  std::set<std::string> links_disabled_by_default;
  std::vector<NamedState> states;
  std::set<std::string> unused_tags;
};

LinkPair link_pair(const UrdfElement& element) {
  return std::minmax({element.text("link1"), element.text("link2")});
}

// Groups often have states of one name, such as "home", which are then told apart by the group's.
std::vector<NamedState> read_states(const UrdfElement& robot) {
  const std::vector<UrdfElement> elements = robot.children("group_state");
  std::map<std::string, int> uses;
  for (const UrdfElement& element : elements) ++uses[element.text("name")];
  std::vector<NamedState> states;
  std::set<std::string> names;
  for (const UrdfElement& element : elements) {
    NamedState& state = states.emplace_back(NamedState{element.text("name")});
    if (uses[state.name] > 1) state.name = element.text("group") + '/' + state.name;
    if (!names.insert(state.name).second)
      element.reject("its group has an earlier state of this name");
    for (const UrdfElement& joint : element.children("joint")) {
      const std::string value = joint.text("value");
      std::size_t count = 0;
      for (std::string_view rest = value; !take_word(rest).empty();) ++count;
      state.joints.emplace_back(joint.text("name"), joint.numbers("value", count));
    }
  }
  return states;
}

Srdf parse_srdf(std::string_view bytes) {
  if (bytes.size() > kMaxSrdfBytes)
    refuse("it has more than {} MiB, which is the limit", kMaxSrdfBytes >> 20);
  tinyxml2::XMLDocument document;
  const UrdfElement robot = parse_robot(text_of(bytes), document);
  if (robot.child("link")) refuse("it is a URDF file, and not an SRDF");
  Srdf srdf{.states = read_states(robot)};
  for (const UrdfElement& element : robot.children()) {
    if (element.tag() == "disable_collisions") {
      srdf.disabled.insert(link_pair(element));
    } else if (element.tag() == "enable_collisions") {
      srdf.enabled.insert(link_pair(element));
    } else if (element.tag() == "disable_default_collisions") {
      srdf.links_disabled_by_default.insert(element.text("link"));
    } else if (element.tag() != "group_state" && element.tag() != "group") {
      srdf.unused_tags.insert(excerpt(element.tag()));
    }
  }
  return srdf;
}

// The rig's own graph or a part's, with the prefix of the names in each of its instances.
struct Robot {
  Graph* graph = nullptr;
  std::vector<std::string> prefixes;
};

class SrdfBinding {
 public:
  SrdfBinding(const Srdf& srdf, const Skeleton& skeleton, Rig& rig)
      : srdf_(srdf), skeleton_(skeleton) {
    for (const auto& [link, other] : srdf.disabled) links_.insert({link, other});
    links_.insert(srdf.links_disabled_by_default.begin(), srdf.links_disabled_by_default.end());
    for (const NamedState& state : srdf.states) {
      for (const auto& joint : state.joints) joints_.insert(joint.first);
    }
    choose_robot(rig);
  }

  void add_exclusions() {
    std::set<LinkPair> pairs = srdf_.disabled;
    for (const std::string& link : srdf_.links_disabled_by_default) {
      for (const Node& other : robot_.graph->nodes) {
        if (!other.shapes.empty()) pairs.insert(std::minmax({link, other.name}));
        if (pairs.size() > kMaxExclusions)
          refuse("it excludes too many pairs; the most is {}", kMaxExclusions);
      }
    }
    for (const auto& [link, other] : pairs) {
      if (link == other ||
          (srdf_.enabled.contains({link, other}) && !srdf_.disabled.contains({link, other})))
        continue;
      bool known = true;
      for (const std::string& end : {link, other}) {
        if (has_link(robot_, end)) continue;
        unknown_.insert(excerpt(end));
        known = false;
      }
      if (known) robot_.graph->exclusions.push_back({link, other});
    }
  }

  std::vector<NamedState> bind_states() {
    std::vector<NamedState> bound;
    for (const std::string& prefix : robot_.prefixes) {
      for (const NamedState& state : srdf_.states) {
        NamedState own{robot_.prefixes.size() > 1 ? prefix + state.name : state.name};
        require_name(own.name, "pose");
        for (const auto& [joint, values] : state.joints) {
          in_context("state", state.name, [&] { bind_joint(prefix, joint, values, own); });
        }
        if (!own.joints.empty()) bound.push_back(std::move(own));
      }
    }
    return bound;
  }

  [[nodiscard]] const std::set<std::string>& unknown() const { return unknown_; }
  [[nodiscard]] const std::set<std::string>& clamped() const { return clamped_; }

 private:
  [[nodiscard]] bool has_link(const Robot& robot, const std::string& link) const {
    return skeleton_.node_index.find(robot.prefixes.front() + link) >= 0;
  }

  void choose_robot(Rig& rig) {
    std::map<std::string, Robot> robots{{"", {&rig.graph, {""}}}};
    for (Part& part : rig.parts) robots[part.name].graph = &part.graph;
    for (const SkeletonNode& node : skeleton_.nodes) {
      if (!node.source->part.empty()) robots[node.source->part].prefixes.push_back(node.name + '/');
    }
    std::ptrdiff_t most = -1;
    for (const auto& entry : robots) {
      const Robot& robot = entry.second;
      if (robot.prefixes.empty()) continue;
      const auto has_joint = [&](const std::string& joint) {
        return skeleton_.joint_index.find(robot.prefixes.front() + joint) >= 0;
      };
      const std::ptrdiff_t known = std::ranges::count_if(joints_, has_joint) +
                                   std::ranges::count_if(links_, [&](const std::string& link) {
                                     return has_link(robot, link);
                                   });
      if (known > most) robot_ = robot;
      most = std::max(most, known);
    }
    if (2 * most < std::ssize(links_) + std::ssize(joints_)) {
      refuse("it seems to be for another robot: the rig has {} of its {} links and joints", most,
             links_.size() + joints_.size());
    }
  }

  // A state may place the whole robot, by a joint that only the SRDF has.
  void bind_joint(const std::string& prefix, const std::string& name,
                  const std::vector<double>& values, NamedState& state) {
    int index = skeleton_.joint_index.find(prefix + name);
    if (index < 0 && values.size() == 7)
      index = skeleton_.joint_index.find(prefix + std::string(kFloatingBase));
    if (index < 0) {
      unknown_.insert(excerpt(name));
      return;
    }
    const SkeletonJoint& joint = skeleton_.joints[index];
    if (joint.width == 0) return;
    if (std::ssize(values) != joint.width)
      refuse("joint '{}' takes {} numbers, not {}", name, joint.width, values.size());
    require_finite(values, "a value");
    if (pose_.empty()) pose_ = skeleton_.rest_pose;
    const auto numbers = std::span(pose_).subspan(joint.offset, joint.width);
    std::ranges::copy(values, numbers.begin());
    if (const Slice rotation = channel_slice(joint, Channel::kRotation); rotation.width > 0) {
      Eigen::Map<Eigen::Quaterniond> given(&numbers[rotation.offset]);
      given = unit_quaternion(given);
    }
    if (!within_limits(joint, pose_)) clamped_.insert(excerpt(name));
    clamp_to_limits(joint, pose_);
    state.joints.emplace_back(joint.name, std::vector(numbers.begin(), numbers.end()));
  }

  const Srdf& srdf_;
  const Skeleton& skeleton_;
  std::set<std::string> links_;
  std::set<std::string> joints_;
  Robot robot_;
  Pose pose_;
  std::set<std::string> unknown_;
  std::set<std::string> clamped_;
};

}  // namespace

std::vector<NamedState> apply_srdf(const std::string& name, std::string_view bytes,
                                   const Skeleton& skeleton, Rig& rig,
                                   std::vector<std::string>& warnings) {
  const auto warn = [&](std::string_view what, const std::set<std::string>& names) {
    constexpr std::ptrdiff_t kShown = 4;
    if (names.empty()) return;
    const std::ptrdiff_t more = std::ssize(names) - kShown;
    warnings.push_back(fmt::format(
        "SRDF '{}': {}: {}{}", name, what,
        fmt::join(names.begin(), more > 0 ? std::next(names.begin(), kShown) : names.end(), ", "),
        more > 0 ? fmt::format(" and {} more", more) : ""));
  };
  return in_context("SRDF", name, [&] {
    const Srdf srdf = parse_srdf(bytes);
    SrdfBinding binding(srdf, skeleton, rig);
    binding.add_exclusions();
    std::vector<NamedState> states = binding.bind_states();
    warn("these are left out, since the rig lacks them", binding.unknown());
    warn("a state has these joints beyond their limits, and they were moved within",
         binding.clamped());
    warn("only excluded pairs and group states are read, and not", srdf.unused_tags);
    return states;
  });
}

}  // namespace rigcast::formats
