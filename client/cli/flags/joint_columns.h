#pragma once

#include <vector>

#include "cli/csv_table.h"
#include "cli/joints.h"

namespace rigcast::cli {

// The packed numbers of some joints, row after row, in the API's units. Columns are found by
// column_names(); a table without a header must have just those columns, in order.
std::vector<double> read_joint_columns(const CsvTable& table, const RigLayout& rig,
                                       const std::vector<v1::JointLayout>& joints);

}  // namespace rigcast::cli
