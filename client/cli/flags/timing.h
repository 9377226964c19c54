#pragma once

#include <optional>

#include "client/cli/command.h"
#include "rigcast/v1/ik_service.pb.h"

// What paths and bakes share about speed limits.
namespace rigcast::cli {

// --retime and the flags that go with it.
Parameters retiming_parameters();
std::optional<v1::Retiming> read_retiming(const Invocation& in);

// A note on standard error. It says nothing of an unset peak.
void print_peak_speed(const v1::PeakSpeed& peak);

}  // namespace rigcast::cli
