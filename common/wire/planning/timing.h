#pragma once

#include <span>
#include <string>

#include "common/planning/retiming.h"
#include "common/planning/speeds.h"
#include "rigcast/v1/ik_service.pb.h"

namespace rigcast::wire {

// Refuses bad numbers.
planning::Retiming read_retiming(const v1::Retiming& given);

void write(const Skeleton& skeleton, const planning::PeakSpeed& peak, v1::PeakSpeed& out);

std::string speed_warning(const Skeleton& skeleton, const planning::PeakSpeed& peak);

// Fills in the `peak_speed` of a path's or a bake's reply, and warns if that is over its limit.
template <class Response>
void write_peak_speed(const Skeleton& skeleton, const planning::Waypoints& waypoints,
                      std::span<const double> times_s, Response& out) {
  const auto peak = planning::peak_speed(skeleton, waypoints, times_s);
  if (!peak) return;
  write(skeleton, *peak, *out.mutable_peak_speed());
  if (peak->is_over()) out.add_warnings(speed_warning(skeleton, *peak));
}

}  // namespace rigcast::wire
