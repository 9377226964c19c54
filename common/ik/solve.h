#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/ik/answer.h"
#include "common/ik/problem.h"
#include "common/kinematics/skeleton.h"

// The solver's entry points. `seed` is always a whole pose. The same arguments give the same
// answer, whatever the workspace did before. Bad input throws Error; an unmet goal does not.
namespace rigcast::ik {

// Asked every few iterations, on the solving thread. True makes the solve throw kCancelled.
using Cancelled = std::function<bool()>;

// Scratch memory for one thread, good for any skeleton and problem. Once it has served a problem,
// solving one of the same shape allocates nothing, unless it is natural or has a style.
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

// What a drag or a path carries from one step to the next.
struct Continuity {
  // The whole pose that is preferred after all goals, so that the pose comes back when the targets
  // do. Empty takes the next step's seed.
  Pose home;

  // The rest is the solver's memory of the last step, by which it sees how far the targets move.
  std::vector<Goal> goals;
  std::vector<Eigen::Vector3d> residuals;
  Pose posture;
  Pose seed;
  double unused_allowance_rad = 0;
  std::vector<collision::Pair> sliding_pairs;
};

// One step of a continuous motion, from the last step's pose as `seed`. The search is local. A
// small step of the targets gives a small step of the joints, and a large one is followed at once.
// No goal buys a tiny gain with a large motion, so one may stay just short of its target. With
// collisions, the pose slides along what it meets and never passes through it.
void solve_step(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed,
                Continuity& continuity, Workspace& workspace, Answer& answer,
                const Cancelled& cancelled = {});

// Closes the rig's loops after `set_joints` were changed from `before` to `pose`, by moving the
// passive joints as rig.proto's Loop says. The change is followed in small steps, so a linkage
// stays assembled as it was. Returns the loops that cannot be closed; `pose` is then as near as it
// gets. It costs nothing for a rig without loops, and only their FK where they are closed already.
std::vector<int> close_loops(const Skeleton& skeleton, std::span<const double> before,
                             std::span<const int> set_joints, std::span<double> pose,
                             const Cancelled& cancelled = {});
// The same for a pose that came whole, such as a clip's frame: whatever differs counts as set.
std::vector<int> close_loops(const Skeleton& skeleton, std::span<const double> before,
                             std::span<double> pose, const Cancelled& cancelled = {});
// As the first, for a motion: the loops must also close all along the way.
std::vector<int> keep_loops_closed(const Skeleton& skeleton, std::span<const double> before,
                                   std::span<const int> set_joints, std::span<double> pose);
// As the first, but throws kFailedPrecondition, naming the loop and its gap, if one stays open.
void close_loops_or_fail(const Skeleton& skeleton, std::span<const double> before,
                         std::span<const int> set_joints, std::span<double> pose,
                         const Cancelled& cancelled = {});

// For joints that were set from `before` to `pose`: takes them back to just short of the first
// collision on the way, with the loops closed, and returns what was in the way. A pair that
// collides already may come out, and not go further in.
std::optional<collision::Contact> stop_at_collision(const collision::Scene& scene,
                                                    std::span<const double> before,
                                                    std::span<double> pose,
                                                    const Cancelled& cancelled = {});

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
  // When each step is due, or empty. Their intervals take the place of a problem's time step.
  std::span<const double> times_s;
};

struct PathReport {
  std::vector<int> breaks;  // Steps that do not follow on from the step before.
  int iterations = 0;
};

// Solves the first step from the seed, and each later one as solve_step() does. Where that fails to
// reach, it jumps to the nearest answer that does, unless the search is kLocal or time is stepped.
// Caps on motion count from the step before, and styles start from its latent points.
PathReport solve_path(const Skeleton& skeleton, const Problem& problem,
                      std::span<const double> seed, const Path& path, Workspace& workspace,
                      const Rows& rows, const Cancelled& cancelled = {});

// The same, but hands each step's answer to `visit` as soon as it is solved.
using VisitStep = std::function<void(std::size_t step, const Answer& answer)>;
PathReport follow_path(const Skeleton& skeleton, const Problem& problem,
                       std::span<const double> seed, const Path& path, Workspace& workspace,
                       const VisitStep& visit, const Cancelled& cancelled = {});

}  // namespace rigcast::ik
