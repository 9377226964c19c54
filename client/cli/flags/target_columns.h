#pragma once

#include <vector>

#include "client/cli/flags/csv_table.h"
#include "rigcast/v1/ik_service.pb.h"

namespace rigcast::cli {

// The packed targets of a batch or path. The columns are x, y, z and qx, qy, qz, qw or roll, pitch,
// yaw; with several goals each heading starts with "NODE.". A goal that has no target yet becomes
// a pose goal with those that the table has for it, and one that has no columns keeps its own.
std::vector<double> read_targets(const CsvTable& table, v1::SolveIkRequest& problem);

}  // namespace rigcast::cli
