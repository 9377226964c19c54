#include "common/formats/mjcf/joints.h"

#include <numbers>

namespace rigcast::formats::mjcf {
namespace {

// Its value is the body's place in the world.
Joint free_joint(const Element& element, const Compiler& compiler, const Body& body,
                 Reading& reading) {
  if (body.parent != kWorld) element.reject("only a body directly in the world can be free");
  const Choice align = read_choice(element, "align", Choice::kAuto);
  if (align == Choice::kAuto ? compiler.align_free_bodies : align == Choice::kTrue) {
    reading.warn(*body.element,
                 "free bodies keep their frames, and are not aligned with their inertia");
  }
  const Eigen::Vector3d at = body.parent_from_body.translation();
  const Eigen::Quaterniond turn(body.parent_from_body.linear());
  return {.kind = JointKind::kFree,
          .rest = {at.x(), at.y(), at.z(), turn.x(), turn.y(), turn.z(), turn.w()}};
}

Joint ball_joint(const Element& element, const Eigen::Vector3d& axis, double most_rad,
                 Reading& reading) {
  Joint joint{.kind = JointKind::kBall, .rest = neutral_values(JointKind::kBall)};
  if (most_rad >= std::numbers::pi) return joint;
  if (most_rad < 0) element.reject("a ball joint's 'range' is 0 and its greatest angle");
  joint.rotation_limits = {axis, most_rad, {-most_rad, most_rad}};
  reading.warn(
      element,
      "a ball joint's range limits its swing and its twist each, and not their whole angle");
  return joint;
}

}  // namespace

BodyJoint read_joint(const Element& element, JointSettings settings, const Compiler& compiler,
                     const Eigen::Isometry3d& body_from_frame, const Body& body, Reading& reading) {
  if (body.parent < 0) element.reject("the world cannot have a joint; put it in a <body>");
  settings.read(element);
  if (element.tag() == "freejoint" || settings.type == JointType::kFree) {
    return {&element, free_joint(element, compiler, body, reading)};
  }
  const bool slides = settings.type == JointType::kSlide;
  const double unit = slides ? 1 : compiler.rad_per_angle;
  const std::optional<Range> range = settings.limit.limits(element, compiler);
  const Range limits = range ? Range{unit * range->lower, unit * range->upper} : Range();
  const Eigen::Vector3d anchor = body_from_frame * settings.position;
  if (settings.type == JointType::kBall) {
    // MuJoCo makes no use of a ball's axis, so it may be zero.
    if (settings.axis.norm() < 1e-9) settings.axis = Eigen::Vector3d::UnitZ();
    const Eigen::Vector3d axis = body_from_frame.linear() * settings.axis.normalized();
    return {&element, ball_joint(element, axis, limits.upper, reading), anchor};
  }
  const JointKind turning = range ? JointKind::kRevolute : JointKind::kContinuous;
  return {&element,
          {.kind = slides ? JointKind::kPrismatic : turning,
           .axis = body_from_frame.linear() * unit_direction(element, "axis", settings.axis),
           .limits = {limits},
           .rest = {unit * settings.reference}},
          slides ? Eigen::Vector3d::Zero().eval() : anchor};
}

}  // namespace rigcast::formats::mjcf
