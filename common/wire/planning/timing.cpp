#include "common/wire/planning/timing.h"

#include <fmt/format.h>

namespace rigcast::wire {

planning::Retiming read_retiming(const v1::Retiming& given) {
  planning::Retiming retiming{given.max_acceleration(), given.max_acceleration()};
  if (given.has_max_slide_acceleration()) {
    retiming.max_slide_per_s2 = given.max_slide_acceleration();
  }
  if (given.has_speed_share()) retiming.speed_share = given.speed_share();
  planning::validate(retiming);
  return retiming;
}

void write(const Skeleton& skeleton, const planning::PeakSpeed& peak, v1::PeakSpeed& out) {
  out.set_joint(skeleton.joints[peak.joint].name);
  out.set_speed(peak.speed);
  out.set_limit(peak.limit);
  out.set_time(peak.time_s);
}

std::string speed_warning(const Skeleton& skeleton, const planning::PeakSpeed& peak) {
  return fmt::format(
      "joint '{}' moves at {:.4g}{} at {:.4g} s, over its speed limit of {:.4g}; retime the motion "
      "to fit, giving an acceleration",
      skeleton.joints[peak.joint].name, peak.speed, peak.slides ? " a second" : " rad/s",
      peak.time_s, peak.limit);
}

}  // namespace rigcast::wire
