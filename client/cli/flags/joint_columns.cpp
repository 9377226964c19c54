#include "cli/joint_columns.h"

#include "model/error.h"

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

}  // namespace rigcast::cli
