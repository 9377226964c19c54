#include "client/cli/flags/timing.h"

#include <fmt/format.h>

#include "client/cli/output/output.h"

namespace rigcast::cli {

Parameters retiming_parameters() {
  return {
      {"--retime ACCELERATION",
       "Slow down to fit the speed limits and this angle a second squared"},
      {"--slide-acceleration A",
       "With --retime: a length a second squared. Default: that, in radians"},
      {"--speed-share SHARE", "With --retime: how much of each speed limit to use. Default: 1"}};
}

std::optional<v1::Retiming> read_retiming(const Invocation& in) {
  in.need("--slide-acceleration", "--retime");
  in.need("--speed-share", "--retime");
  if (!in.has("--retime")) return std::nullopt;
  v1::Retiming retiming;
  retiming.set_max_acceleration(in.number("--retime") * in.angle_unit_rad());
  if (in.has("--slide-acceleration")) {
    retiming.set_max_slide_acceleration(in.number("--slide-acceleration"));
  }
  if (in.has("--speed-share")) retiming.set_speed_share(in.number("--speed-share"));
  return retiming;
}

void print_peak_speed(const v1::PeakSpeed& peak) {
  if (peak.joint().empty()) return;
  print_note(fmt::format("peak speed: {:.0f}% of the limit of '{}', at {:.4g} s",
                         100 * peak.speed() / peak.limit(), peak.joint(), peak.time()));
}

}  // namespace rigcast::cli
