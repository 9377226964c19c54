#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rigcast::cli {

struct JointStateLine {
  std::vector<std::string> names;  // A table's may end in a unit.
  std::vector<double> positions;
  std::optional<double> time_s;  // From a table's column "time".
};

// Reads the lines of `rigcast stream`: JSON objects shaped like a ROS JointState, or a CSV table
// whose header names the joints.
class JointStateLines {
 public:
  // Nothing for a table's header or title. Refuses a malformed line.
  std::optional<JointStateLine> read(const std::string& line);

 private:
  [[nodiscard]] JointStateLine read_row(const std::string& line) const;

  std::string header_;  // With any row of units.
  bool has_states_ = false;
};

}  // namespace rigcast::cli
