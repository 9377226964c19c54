#pragma once

#include <span>
#include <vector>

#include "common/collision/checker.h"
#include "common/ik/constraints/clearance_row.h"

namespace rigcast::ik {

// Clearance rows made from pairs of solids, each a plane between the two as a checker has them
// placed. More rows for one pair, from other poses, fence it in more truly.
class ContactRows {
 public:
  static constexpr std::size_t kMaxRows = 36;

  void clear();

  // Keeps a pair at least `distance` apart, to within `tolerance`. `found` is their separation now.
  // False if that adds nothing.
  bool add(const collision::Checker& checker, collision::Pair pair,
           const collision::Separation& found, double distance, double tolerance);

  // Whether any row is broken in the pose that is placed.
  [[nodiscard]] bool is_any_broken(const collision::Checker& checker) const;
  // The pairs with a row that has less than `room` to spare there.
  [[nodiscard]] std::vector<collision::Pair> tight_pairs(const collision::Checker& checker,
                                                         double room) const;

  [[nodiscard]] std::span<const ClearanceRow> rows() const { return rows_; }

 private:
  bool add_point(const collision::Checker& checker, collision::Pair pair, Eigen::Vector3d point,
                 const collision::Separation& plane, double distance, double tolerance);
  [[nodiscard]] double value(const collision::Checker& checker, std::size_t row) const;

  std::vector<ClearanceRow> rows_;
  std::vector<collision::Pair> pairs_;  // For each row.
};

}  // namespace rigcast::ik
