#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ik/answer.h"
#include "ik/problem.h"
#include "kinematics/skeleton.h"

// The solver's entry points. `seed` is always a whole pose. The same arguments give the same
// answer, whatever the workspace did before. Bad input throws Error; an unmet goal does not.
namespace rigcast::ik {

// Asked every few iterations, on the solving thread. True makes the solve throw kCancelled.
using Cancelled = std::function<bool()>;

// Scratch memory for one thread, good for any skeleton and problem. Once it has served a problem,
// solving one of the same shape allocates nothing, unless it has a style.
class Workspace {
 public:
  Workspace();
  ~Workspace();
  Workspace(Workspace&&) noexcept;
  Workspace& operator=(Workspace&&) noexcept;

  struct Parts;
  Parts& parts() { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

void solve(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed,
           Workspace& workspace, Answer& answer, const Cancelled& cancelled = {});

// For callers that solve seldom.
Answer solve(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed);

// What Answer::joints will be. It depends on neither the targets nor the seed.
std::vector<int> moving_joints(const Skeleton& skeleton, const Problem& problem,
                               Workspace& workspace);

// How many numbers these joints have in a row.
int packed_width(const Skeleton& skeleton, std::span<const int> joints);
void pack(const Skeleton& skeleton, std::span<const int> joints, std::span<const double> pose,
          std::span<double> row);
void unpack(const Skeleton& skeleton, std::span<const int> joints, std::span<const double> row,
            std::span<double> pose);

struct Batch {
  std::span<const double> targets;  // Rows of target_width(); they replace the problem's own.
  std::span<const double> seeds;    // Rows like Rows::values, laid over `seed`. May be empty.
  std::size_t first_row = 0;        // Of this slice in a larger batch, for messages alone.
};

// Solves each row by itself, on the calling thread: its answer depends on no other row, so callers
// may share slices out among threads as they please. Refuses bad numbers, naming the row, and
// normalises quaternions.
void solve_batch(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed,
                 const Batch& batch, Workspace& workspace, const Rows& rows,
                 const Cancelled& cancelled = {});

struct Path {
  std::span<const double> targets;  // One row for each step, as in a batch.
  double max_step_rad = 0.5;        // A joint that turns further in one step breaks the path.
};

struct PathReport {
  std::vector<int> breaks;  // Steps that do not follow on from the step before.
  int iterations = 0;
  std::vector<std::vector<double>> latents;  // Where each style ended, at the last step.
};

// Solves the first step from the seed, and each later one by descent from the one before. Where
// that fails to reach, it jumps to the nearest answer that does, unless the search is kLocal.
// Caps on motion count from the step before, and styles start from its latent points.
PathReport solve_path(const Skeleton& skeleton, const Problem& problem,
                      std::span<const double> seed, const Path& path, Workspace& workspace,
                      const Rows& rows, const Cancelled& cancelled = {});

}  // namespace rigcast::ik
