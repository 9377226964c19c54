#pragma once

#include <vector>

#include "client/cli/flags/csv_table.h"
#include "client/cli/joints.h"

namespace rigcast::cli {

// The joints that have a column or, if the table has no header, all of them.
std::vector<v1::JointLayout> joints_in(const CsvTable& table, const RigLayout& rig);

// The packed numbers of some joints, row after row, in the API's units. Columns are found by
// column_names(); a table without a header must have just those columns, in order.
std::vector<double> read_joint_columns(const CsvTable& table,
                                       const std::vector<v1::JointLayout>& joints);

}  // namespace rigcast::cli
