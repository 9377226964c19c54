#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "client/cli/command.h"
#include "common/table/units.h"
#include "rigcast/v1/pose.pb.h"
#include "rigcast/v1/rig_service.pb.h"

namespace rigcast::cli {

using JointMap = google::protobuf::Map<std::string, v1::JointValue>;

// A rig's nodes and joints, for reading and showing values by the kind of their joint.
class RigLayout {
 public:
  // Asks the server about RIG.
  explicit RigLayout(Invocation& invocation);
  RigLayout(const RigLayout&) = delete;
  RigLayout& operator=(const RigLayout&) = delete;

  [[nodiscard]] const v1::DescribeRigResponse& description() const { return description_; }

  // Null if there is no such joint.
  [[nodiscard]] const v1::JointLayout* find_joint(const std::string& name) const;

  // What one typed or shown unit of a joint's packed number is in the API's units.
  [[nodiscard]] double unit(const v1::JointLayout& joint, int index) const;

  // Reads JOINT=NUMBERS and JOINT.FIELD=NUMBERS.
  void parse_values(const std::vector<std::string>& assignments, JointMap& out) const;

  [[nodiscard]] std::string show_value(const std::string& joint, const v1::JointValue& value) const;
  [[nodiscard]] std::string show_packed(const v1::JointLayout& joint,
                                        std::span<const double> numbers) const;

  // The joints that `values` has, in the order of the tree.
  [[nodiscard]] std::vector<std::string> in_order(const JointMap& values) const;
  void print_values(const JointMap& values) const;

 private:
  void parse_whole(const v1::JointLayout& joint, const std::string& text,
                   v1::JointValue& out) const;

  v1::DescribeRigResponse description_;
  std::map<std::string, const v1::JointLayout*> joints_;
  double angle_unit_rad_;
};

// A CSV heading for each of a joint's packed numbers: "elbow", or "hip.qx" to "hip.qw".
std::vector<std::string> column_names(const v1::JointLayout& joint);

// What one of those numbers measures.
table::Quantity quantity_of(const v1::JointLayout& joint, int index);

// The help for a parameter that RigLayout::parse_values() reads.
inline constexpr const char* kJointValueHelp =
    "JOINT=NUMBERS, or JOINT.FIELD=NUMBERS with translation, rotation, rpy, scale or weights";

}  // namespace rigcast::cli
