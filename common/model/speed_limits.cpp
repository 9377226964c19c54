#include "common/model/speed_limits.h"

#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast {
namespace {

bool turns_and_slides(JointKind kind) {
  return kind == JointKind::kPlanar || kind == JointKind::kFree || kind == JointKind::kCharacter;
}

double speed_or_zero(double limit) { return limit == kUnbounded ? 0 : limit; }

double limit_of_speed(double speed, std::string_view field) {
  if (!(speed >= 0 && speed <= kMaxMagnitude)) {
    refuse("{} is {}; it must be above 0 and at most {:g}, or 0 for no limit", field, speed,
           kMaxMagnitude);
  }
  return speed == 0 ? kUnbounded : speed;
}

}  // namespace

double max_speed(const Joint& joint) {
  const SpeedLimits& limits = joint.speed_limits;
  return speed_or_zero(joint.kind == JointKind::kPrismatic ? limits.slide_per_s
                                                           : limits.turn_rad_per_s);
}

double max_slide_speed(const Joint& joint) {
  return turns_and_slides(joint.kind) ? speed_or_zero(joint.speed_limits.slide_per_s) : 0;
}

void set_max_speed(Joint& joint, double speed) {
  const double limit = limit_of_speed(speed, "max_speed");
  if (speed != 0 && joint.kind == JointKind::kFixed) refuse("a fixed joint takes no max_speed");
  SpeedLimits& limits = joint.speed_limits;
  (joint.kind == JointKind::kPrismatic ? limits.slide_per_s : limits.turn_rad_per_s) = limit;
}

void set_max_slide_speed(Joint& joint, double speed) {
  const double limit = limit_of_speed(speed, "max_slide_speed");
  if (turns_and_slides(joint.kind)) {
    joint.speed_limits.slide_per_s = limit;
  } else if (speed != 0) {
    refuse("max_slide_speed is for planar, free and character joints; a {} joint takes {}",
           to_string(joint.kind), joint.kind == JointKind::kFixed ? "no speed" : "max_speed");
  }
}

}  // namespace rigcast
