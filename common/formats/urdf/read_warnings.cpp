#include "common/formats/urdf/read_warnings.h"

#include <fmt/ranges.h>

#include <map>
#include <set>
#include <vector>

namespace rigcast::formats {
namespace {

using UrdfTags = std::set<std::string_view>;

struct UrdfContent {
  UrdfTags once;
  UrdfTags any;  // With those of dynamics, control and simulation, which a rig has no use for.
};

// Null for an element whose children are not looked at.
const UrdfContent* urdf_content_of(std::string_view tag) {
  static const UrdfContent kJoint{
      {"origin", "parent", "child", "axis", "limit", "mimic", "safety_controller"},
      {"dynamics", "calibration"}};
  static const std::map<std::string_view, UrdfContent> kContents{
      {"robot",
       {{},
        {"link", "joint", "drake:joint", "material", "transmission", "gazebo", "ros2_control",
         "mujoco", "sensor"}}},
      {"link", {{"inertial"}, {"visual", "collision", "contact", "sensor"}}},
      {"joint", kJoint},
      {"drake:joint", kJoint},
      {"inertial", {{"origin", "mass"}, {"inertia"}}},
      {"visual", {{"origin", "geometry", "material"}, {}}},
      {"collision", {{"origin", "geometry"}, {"material", "contact", "surface"}}}};
  const auto found = kContents.find(tag);
  return found != kContents.end() ? &found->second : nullptr;
}

}  // namespace

void warn_of_unread_elements(const UrdfElement& robot, const UrdfWarnings& warnings) {
  constexpr std::size_t kMostNamed = 12;
  std::set<std::string> kinds;
  std::vector<std::string> named;
  std::vector<UrdfElement> parents{robot};
  for (std::size_t next = 0; next < parents.size(); ++next) {
    const UrdfElement parent = parents[next];
    const UrdfContent& content = *urdf_content_of(parent.tag());
    UrdfTags seen;
    for (const UrdfElement& child : parent.children()) {
      const std::string_view tag = child.tag();
      if (tag == "origin" && child.has("rpy") && child.has("quat_xyzw")) {
        warnings.add(child, "it has both 'rpy' and 'quat_xyzw', so 'quat_xyzw' is left out");
      }
      const bool comes_once = content.once.contains(tag);
      if (comes_once ? seen.insert(tag).second : content.any.contains(tag)) {
        if (urdf_content_of(tag) != nullptr) parents.push_back(child);
        continue;
      }
      // Within links and joints, tools keep their own settings under a prefix.
      if (next > 0 && tag.find(':') != std::string_view::npos) continue;
      const std::string kind =
          fmt::format("{}<{:.60}> in <{}>", comes_once ? "a second " : "", tag, parent.tag());
      if (kinds.insert(kind).second && named.size() < kMostNamed) {
        named.push_back(fmt::format("{} (first on line {})", kind, child.line()));
      }
    }
  }
  if (named.empty()) return;
  warnings.add(fmt::format("these elements are left out: {}{}", fmt::join(named, ", "),
                           kinds.size() > named.size() ? " and more" : ""));
}

}  // namespace rigcast::formats
