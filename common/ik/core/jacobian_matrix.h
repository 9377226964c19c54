#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <span>
#include <vector>

namespace rigcast::ik {

// A Jacobian in blocks of three rows. A joint moves few of the goals, so each column knows the run
// of blocks outside which it is zero, and all work on it keeps to that run.
class JacobianMatrix {
 public:
  struct Run {
    int first = 0;
    int end = 0;
  };

  void clear(int blocks, int columns) {
    blocks_ = blocks;
    // Kernels read whole packs, and so up to this far past the last column.
    constexpr int kPadding = 3;
    entries_.resize(static_cast<std::size_t>(blocks) * columns + kPadding);
    std::fill_n(entries_.front().data(), 3 * entries_.size(), 0.0);
    runs_.assign(columns, {blocks, 0});
  }

  void add(int block, int column, const Eigen::Vector3d& entry) {
    entries_[column * blocks_ + block] += entry;
    Run& run = runs_[column];
    run = {std::min(run.first, block), std::max(run.end, block + 1)};
  }

  // Makes the first rows inequalities: a step may lower each by up to its room, and raise it
  // freely.
  void set_room(std::span<const double> room) { room_.assign(room.begin(), room.end()); }
  [[nodiscard]] std::span<const double> room() const { return room_; }

  [[nodiscard]] int columns() const { return static_cast<int>(runs_.size()); }
  [[nodiscard]] const Eigen::Vector3d* column(int index) const {
    return entries_.data() + index * blocks_;
  }
  // Among the first `blocks` blocks. Empty if first >= end.
  [[nodiscard]] Run run(int column, int blocks) const {
    return {runs_[column].first, std::min(runs_[column].end, blocks)};
  }

  // Whether a column changes a block by more than rounding does.
  [[nodiscard]] bool moves(int block, int index) const {
    return column(index)[block].squaredNorm() > 1e-18;
  }

 private:
  int blocks_ = 0;
  std::vector<Eigen::Vector3d> entries_;
  std::vector<Run> runs_;
  std::vector<double> room_;
};

}  // namespace rigcast::ik
