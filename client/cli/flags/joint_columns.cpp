#include "client/cli/flags/joint_columns.h"

#include <algorithm>

#include "common/base/error.h"

namespace rigcast::cli {

std::vector<double> read_joint_columns(const CsvTable& table,
                                       const std::vector<v1::JointLayout>& joints) {
  std::vector<CsvColumn> columns;
  for (const v1::JointLayout& joint : joints) {
    int index = 0;
    for (const std::string& name : column_names(joint)) {
      const Quantity quantity = quantity_of(joint, index++);
      const std::optional<CsvColumn> column =
          table.header().empty() ? table.at(columns.size(), quantity) : table.find(name, quantity);
      if (!column) refuse("{} has no column '{}'", table.name(), name);
      columns.push_back(*column);
    }
  }
  if (table.header().empty() && table.column_count() != columns.size()) {
    refuse("{} has {} numbers a row where {} are needed; add a header that names the joints",
           table.name(), table.column_count(), columns.size());
  }
  return table.take_numbers(columns);
}

std::vector<v1::JointLayout> joints_in(const CsvTable& table, const RigLayout& rig) {
  std::vector<v1::JointLayout> joints;
  const auto is_a_column = [&](const std::string& name) {
    const auto column = table.find_column(name);
    // The column "finger (left)" is not that of "finger" if a joint has its whole name.
    return column && (table.unit_of(*column, name).empty() ||
                      rig.find_joint(table.header()[*column]) == nullptr);
  };
  for (const v1::NodeInfo& node : rig.description().nodes()) {
    if (node.layout().width() > 0 &&
        (table.header().empty() || std::ranges::any_of(column_names(node.layout()), is_a_column))) {
      joints.push_back(node.layout());
    }
  }
  if (joints.empty()) {
    refuse("no column of {} is named after a joint of '{}'; 'rigcast show' lists them",
           table.name(), rig.description().rig().name());
  }
  return joints;
}

}  // namespace rigcast::cli
