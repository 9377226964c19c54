#include "common/formats/urdf/read_joints.h"

#include <algorithm>
#include <map>

#include "common/formats/reading/text.h"
#include "common/formats/urdf/read_mimics.h"
#include "common/model/limits.h"
#include "common/model/speed_limits.h"

namespace rigcast::formats {
namespace {

JointKind urdf_joint_kind(const UrdfElement& joint, const UrdfWarnings& warnings) {
  static const std::map<std::string, JointKind> kKinds{
      {"fixed", JointKind::kFixed},           {"revolute", JointKind::kRevolute},
      {"continuous", JointKind::kContinuous}, {"prismatic", JointKind::kPrismatic},
      {"planar", JointKind::kPlanar},         {"floating", JointKind::kFree},
      {"spherical", JointKind::kBall},        {"ball", JointKind::kBall},
      {"universal", JointKind::kUniversal}};
  const std::string type = joint.text("type");
  if (const auto found = kKinds.find(type); found != kKinds.end()) return found->second;
  if (type != "screw") {
    joint.reject(
        "type {} is none of fixed, revolute, continuous, prismatic, planar, floating, spherical",
        excerpt(type));
  }
  warnings.add(joint, "a rig has no screw joints, so it is made fixed");
  return JointKind::kFixed;
}

void read_urdf_axis(const UrdfElement& element, const UrdfWarnings& warnings, Joint& joint) {
  if (joint.kind == JointKind::kUniversal) {
    // Drake's, which turns about x and then y.
    joint.axis = Eigen::Vector3d::UnitX();
    joint.second_axis = Eigen::Vector3d::UnitY();
  }
  if (!is_scalar(joint.kind) && joint.kind != JointKind::kPlanar) return;
  const auto axis = element.child("axis");
  if (!axis || !axis->has("xyz")) {
    joint.axis = Eigen::Vector3d::UnitX();
    if (joint.kind != JointKind::kPlanar) return;
    return warnings.add(element,
                        "it has no <axis>, so it moves in the plane of y and z, as URDF says; for "
                        "a floor, add <axis xyz=\"0 0 1\"/>");
  }
  joint.axis = axis->vector("xyz");
  if (joint.axis.isZero(0)) {
    warnings.add(*axis, "it is zero, so the joint is made fixed");
    joint = {.name = joint.name};
  }
}

Range urdf_limits(const UrdfElement& joint, const UrdfWarnings& warnings) {
  const auto limit = joint.child("limit");
  if (!limit) {
    warnings.add(joint, "it has no <limit>, so it moves without one");
    return {};
  }
  Range range{limit->bound("lower", 0), limit->bound("upper", 0)};
  if (range.lower > range.upper) {
    // This is how PyBullet's models say so.
    warnings.add(*limit,
                 fmt::format("'lower' ({}) is above 'upper' ({}), so the joint has no limit",
                             range.lower, range.upper));
    return {};
  }
  // Converters write "no limit" as a huge number.
  if (range.lower < -kMaxMagnitude) range.lower = -kUnbounded;
  if (range.upper > kMaxMagnitude) range.upper = kUnbounded;
  return range;
}

// Whether the element gives a range, however badly, and not just the zeros of a template.
bool gives_urdf_range(const UrdfElement& element, const char* lower, const char* upper) {
  try {
    const Range range{element.bound(lower, 0), element.bound(upper, 0)};
    return range.lower < range.upper &&
           (range.lower >= -kMaxMagnitude || range.upper <= kMaxMagnitude);
  } catch (const Error&) {
    return true;
  }
}

bool has_urdf_range(const UrdfElement& joint) {
  const auto limit = joint.child("limit");
  const auto safety = joint.child("safety_controller");
  return (limit && gives_urdf_range(*limit, "lower", "upper")) ||
         (safety && gives_urdf_range(*safety, "soft_lower_limit", "soft_upper_limit"));
}

// The part of `hard` that the joint's safety controller allows.
Range urdf_soft_limits(const UrdfElement& joint, const Range& hard, const UrdfWarnings& warnings) {
  const auto safety = joint.child("safety_controller");
  Range range = hard;
  if (!safety) return range;
  warnings.attempt(*safety, [&] {
    Range soft{safety->bound("soft_lower_limit", -kUnbounded),
               safety->bound("soft_upper_limit", kUnbounded)};
    soft.lower = soft.lower < -kMaxMagnitude ? hard.lower : std::max(soft.lower, hard.lower);
    soft.upper = soft.upper > kMaxMagnitude ? hard.upper : std::min(soft.upper, hard.upper);
    if (soft.lower > soft.upper) safety->reject("its limits leave the joint no value");
    range = soft;
  });
  return range;
}

// A robot is of use without its speed limits, so a bad one does not stop it from loading.
void read_urdf_speed(const UrdfElement& element, const UrdfWarnings& warnings, Joint& joint) {
  const auto limit = element.child("limit");
  if (!limit || joint.kind == JointKind::kFixed) return;
  try {
    const double speed = limit->bound("velocity", 0);
    // Converters write "no limit" as a huge number.
    if (speed > kMaxMagnitude) return;
    set_max_speed(joint, speed);
    if (joint.kind == JointKind::kPlanar || joint.kind == JointKind::kFree) {
      set_max_slide_speed(joint, speed);
    }
  } catch (const Error&) {
    warnings.add(*limit,
                 "'velocity' is not a number of 0 or more, so the joint has no speed limit");
  }
}

// Most of a robot's joints may have these, so each kind gets one warning that names its joints.
struct UnusedUrdfLimits {
  std::vector<std::string> soft;
  std::map<JointKind, std::vector<std::string>> of_unbounded_kinds;

  void report(const UrdfWarnings& warnings) const {
    if (!soft.empty()) {
      warnings.add(
          fmt::format("the narrower <safety_controller> limits of {} are left out; apply them with "
                      "--safety-limits, or safety_limits=True in Python",
                      brief_list(soft)));
    }
    for (const auto& [kind, names] : of_unbounded_kinds) {
      warnings.add(fmt::format("the limits of {} are left out, for URDF gives a {} joint none",
                               brief_list(names), to_string(kind)));
    }
  }
};

bool has_urdf_limits(JointKind kind) {
  return kind == JointKind::kRevolute || kind == JointKind::kPrismatic;
}

void warn_if_held_at_zero(const UrdfElement& element, const Joint& joint,
                          const UrdfWarnings& warnings) {
  const auto limit = element.child("limit");
  if (!limit || !has_urdf_limits(joint.kind) || joint.mimic) return;
  if (limit->has("lower") || limit->has("upper")) return;
  warnings.add(*limit, "without 'lower' and 'upper' the joint is held at 0");
}

}  // namespace

std::vector<Joint> read_urdf_joints(std::span<const UrdfElement> elements,
                                    const ImportOptions& options, const UrdfWarnings& warnings) {
  std::vector<Joint> joints;
  joints.reserve(elements.size());
  UnusedUrdfLimits unused;
  for (const UrdfElement& element : elements) {
    Joint joint{.name = element.text("name"), .kind = urdf_joint_kind(element, warnings)};
    read_urdf_axis(element, warnings, joint);
    if (has_urdf_limits(joint.kind)) {
      const Range hard = urdf_limits(element, warnings);
      const Range soft = urdf_soft_limits(element, hard, warnings);
      joint.limits[0] = options.safety_limits ? soft : hard;
      if (!options.safety_limits && (soft.lower != hard.lower || soft.upper != hard.upper)) {
        unused.soft.push_back(joint.name);
      }
    } else if (joint.kind != JointKind::kFixed && has_urdf_range(element)) {
      unused.of_unbounded_kinds[joint.kind].push_back(joint.name);
    }
    read_urdf_speed(element, warnings, joint);
    joints.push_back(std::move(joint));
  }
  read_urdf_mimics(elements, joints, warnings);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    warn_if_held_at_zero(elements[i], joints[i], warnings);
  }
  unused.report(warnings);
  return joints;
}

}  // namespace rigcast::formats
