#include "client/cli/flags/joint_columns.h"

#include <algorithm>

#include "common/base/error.h"

namespace rigcast::cli {

std::vector<double> read_joint_columns(const CsvTable& table, const RigLayout& rig,
                                       const std::vector<v1::JointLayout>& joints) {
  std::vector<std::size_t> columns;
  std::vector<double> units;
  for (const v1::JointLayout& joint : joints) {
    int index = 0;
    for (const std::string& name : column_names(joint)) {
      const auto column = table.header().empty() ? columns.size() : table.find_column(name);
      if (!column) refuse("{} has no column '{}'", table.name(), name);
      columns.push_back(*column);
      units.push_back(rig.unit(joint, index++));
    }
  }
  if (table.header().empty() && table.column_count() != columns.size()) {
    refuse("{} has {} numbers a row where {} are needed; add a header that names the joints",
           table.name(), table.column_count(), columns.size());
  }
  std::vector<double> numbers = table.take_numbers(columns);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] *= units[i % units.size()];
  return numbers;
}

std::vector<v1::JointLayout> joints_in(const CsvTable& table, const RigLayout& rig) {
  std::vector<v1::JointLayout> joints;
  const auto is_a_column = [&table](const std::string& name) {
    return table.find_column(name).has_value();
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
