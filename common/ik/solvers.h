#pragma once

#include <memory>
#include <optional>
#include <span>

#include "common/ik/core/core.h"
#include "common/ik/lanes/proposer.h"
#include "common/ik/mechanism/selection.h"
#include "common/ik/solve.h"

namespace rigcast::ik {

// The core, with the lanes to propose answers to it where they can. They know of collisions only
// what they are told.
class Solvers {
 public:
  // Checks a problem, copies it and sets up for it, unless only its targets differ from the last
  // one's. The skeleton and `cancelled` must outlive the solves that follow, between which only the
  // targets and the seeds of the moving joints may change.
  void open(const Skeleton& skeleton, const Problem& given, std::span<const double> seed,
            const Cancelled& cancelled);
  // The same for a batch or a path, with the seed in `row_answer`.
  void open_rows(const Skeleton& skeleton, const Problem& given, std::span<const double> seed,
                 const Cancelled& cancelled);

  // `answer.pose` is the seed on entry. Fills in all the rest but `joints`.
  void solve(Search search, Answer& answer, const Steering& steering = {});
  void solve_step(Continuity& continuity, Answer& answer);
  // For a problem that has a time step.
  void set_time_step(double time_step_s);
  // Offers the rows of a batch to the lanes, as lanes::Proposer::propose_rows() says. False, with
  // nothing done, if they cannot take the problem.
  bool propose_rows(std::size_t rows,
                    const std::function<std::span<const double>(std::size_t)>& load,
                    const std::function<void(std::size_t, const lanes::Job&)>& take);
  // Writes a proposal into `answer.pose`. True if the core accepts it as it is, or finds a local
  // answer in place of a jump.
  bool accept(Search search, const lanes::Job& proposal, Answer& answer);

  // Replaces the clearance rows, for the solves that follow.
  void keep_clear(std::span<const ClearanceRow> rows);
  // The general solver, prepared for a pose.
  Core& core_for(std::span<const double> pose);
  [[nodiscard]] const Skeleton& skeleton() const { return *skeleton_; }
  [[nodiscard]] const Cancelled& cancelled() const { return *cancelled_; }

  Problem problem;
  Selection selection;
  Answer row_answer;

 private:
  bool fits_lanes(std::span<const double> pose);
  [[nodiscard]] Search lanes_search(Search search) const;
  [[nodiscard]] bool lanes_decide() const;
  bool finish(const lanes::Job& proposal, Answer& answer);
  void take_over_miss(Search search, Answer& answer);
  bool compromise(Search search, Answer& answer);
  void solve_by_core(Search search, Answer& answer, const Steering& steering = {});
  void keep_assembly(Answer& answer);
  [[nodiscard]] bool has_speed_limit() const;
  [[nodiscard]] bool is_assembled_as(const Pose& seed, const Pose& pose) const;

  const Skeleton* skeleton_ = nullptr;  // Null unless `selection` is for `problem`.
  std::weak_ptr<const Rig> rig_;        // Tells it from a later skeleton at the same address.
  const Cancelled* cancelled_ = nullptr;
  Pose seed_;
  Pose offered_;
  Pose compromise_;
  int iterations_ = 0;  // Of a solve, before the core's last part in it.
  Core core_;
  bool core_ready_ = false;
  lanes::Proposer proposer_;
  std::optional<bool> fits_lanes_;  // Unset until the lanes are prepared for the core's objective.
  bool has_kept_clear_ = false;
};

}  // namespace rigcast::ik
