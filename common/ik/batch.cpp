#include <algorithm>

#include "common/base/error.h"
#include "common/ik/packing.h"
#include "common/ik/solve.h"
#include "common/ik/workspace.h"

namespace rigcast::ik {
namespace {

// Enough to keep the arm solver's lanes full, and few enough to stay in the cache.
constexpr std::size_t kRowsAtOnce = 512;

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
    parts_.solve(parts_.solvers.problem.options.search, parts_.solvers.row_answer);
    write_row(skeleton_, joints_, parts_.solvers.row_answer, row, rows_);
  }

  void solve_by_arm(std::size_t first, std::size_t end) {
    Answer& answer = parts_.solvers.row_answer;
    for (std::size_t row = first; row < end; ++row) {
      load(row);
      pack(skeleton_, joints_, answer.pose, values(row));
      parts_.solvers.arm_path.add_row();
    }
    parts_.solvers.arm_path.solve_rows(
        rows_.values.subspan(first * width_, (end - first) * width_));
    for (std::size_t row = first; row < end; ++row) {
      read_targets(targets(row), parts_.solvers.problem);
      unpack(skeleton_, joints_, values(row), answer.pose);
      parts_.solvers.conclude(answer);
      write_row(skeleton_, joints_, answer, row, rows_);
    }
  }

 private:
  [[nodiscard]] std::span<const double> targets(std::size_t row) const {
    return batch_.targets.subspan(row * target_width_, target_width_);
  }
  [[nodiscard]] std::span<double> values(std::size_t row) const {
    return rows_.values.subspan(row * width_, width_);
  }

  void load(std::size_t row) {
    Pose& pose = parts_.solvers.row_answer.pose;
    try {
      read_targets(targets(row), parts_.solvers.problem);
      if (!batch_.seeds.empty()) {
        read_seed(skeleton_, joints_, batch_.seeds.subspan(row * width_, width_), pose);
        return;
      }
    } catch (const Error& error) {
      fail(error.code(), "row {}: {}", batch_.first_row + row, error.what());
    }
    pack(skeleton_, joints_, seed_, values(row));
    unpack(skeleton_, joints_, values(row), pose);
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
  for (std::size_t first = 0; first < run.count(); first += kRowsAtOnce) {
    throw_if_cancelled(cancelled);
    const std::size_t end = std::min(first + kRowsAtOnce, run.count());
    if (parts.solvers.fits_arm && !problem.options.collisions) {
      run.solve_by_arm(first, end);
    } else {
      for (std::size_t row = first; row < end; ++row) {
        throw_if_cancelled(cancelled);
        run.solve_alone(row);
      }
    }
  }
}

}  // namespace rigcast::ik
