#include <algorithm>

#include "common/base/error.h"
#include "common/ik/packing.h"
#include "common/ik/solve.h"
#include "common/ik/workspace.h"

namespace rigcast::ik {
namespace {

// One batch on its way through a workspace.
class BatchRun {
 public:
  BatchRun(const Skeleton& skeleton, std::span<const double> seed, const Batch& batch,
           Workspace::Parts& parts, const Rows& rows)
      : skeleton_(skeleton),
        seed_(seed),
        batch_(batch),
        parts_(parts),
        rows_(rows),
        joints_(parts.solvers.selection.joints()),
        width_(packed_width(skeleton, joints_)),
        target_width_(target_width(parts.solvers.problem)),
        count_(count_rows(parts.solvers.problem, batch.targets, static_cast<int>(width_), rows)) {
    if (!batch.seeds.empty() && batch.seeds.size() != count_ * width_) {
      refuse("{} numbers are not {} seeds of {} each", batch.seeds.size(), count_, width_);
    }
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  void solve_alone(std::size_t row) {
    load(row);
    for (const int index : batch_.seeds.empty() ? joints_ : std::span<const int>()) {
      const SkeletonJoint& joint = skeleton_.joints[index];
      std::copy_n(&seed_[joint.offset], joint.width, &parts_.solvers.row_answer.pose[joint.offset]);
    }
    parts_.solve(parts_.solvers.problem.options.search, parts_.solvers.row_answer);
    write_row(skeleton_, joints_, parts_.solvers.row_answer, row, rows_);
  }

  // Answers the rows that the lanes reach, and marks the others as unmet. False if they take none.
  bool solve_in_lanes() {
    Solvers& solvers = parts_.solvers;
    const auto load_row = [this](std::size_t row) -> std::span<const double> {
      load(row);
      return batch_.seeds.empty() ? seed_ : parts_.solvers.row_answer.pose;
    };
    return solvers.propose_rows(
        count_, load_row, [this, &solvers](std::size_t row, const lanes::Job& job) {
          load(row);
          if (solvers.accept(solvers.problem.options.search, job, solvers.row_answer)) {
            write_row(skeleton_, joints_, solvers.row_answer, row, rows_);
          } else {
            rows_.outcomes[row] = Outcome::kStalled;
          }
        });
  }

 private:
  [[nodiscard]] std::span<const double> targets(std::size_t row) const {
    return batch_.targets.subspan(row * target_width_, target_width_);
  }

  void load(std::size_t row) {
    Pose& pose = parts_.solvers.row_answer.pose;
    try {
      read_targets(targets(row), parts_.solvers.problem);
      if (!batch_.seeds.empty()) {
        read_seed(skeleton_, joints_, batch_.seeds.subspan(row * width_, width_), pose);
      }
    } catch (const Error& error) {
      fail(error.code(), "row {}: {}", batch_.first_row + row, error.what());
    }
  }

  const Skeleton& skeleton_;
  std::span<const double> seed_;
  const Batch& batch_;
  Workspace::Parts& parts_;
  const Rows& rows_;
  std::span<const int> joints_;
  std::size_t width_;
  std::size_t target_width_;
  std::size_t count_;
};

}  // namespace

void solve_batch(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed,
                 const Batch& batch, Workspace& workspace, const Rows& rows,
                 const Cancelled& cancelled) {
  Workspace::Parts& parts = workspace.parts();
  parts.solvers.open_rows(skeleton, problem, seed, cancelled);
  BatchRun run(skeleton, seed, batch, parts, rows);
  throw_if_cancelled(cancelled);
  const bool was_in_lanes = run.solve_in_lanes();
  for (std::size_t row = 0; row < run.count(); ++row) {
    if (was_in_lanes && rows.outcomes[row] == Outcome::kReached) continue;
    throw_if_cancelled(cancelled);
    run.solve_alone(row);
  }
}

}  // namespace rigcast::ik
