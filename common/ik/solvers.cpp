#include "common/ik/solvers.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "common/base/error.h"
#include "common/ik/core/reach.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/loops.h"
#include "common/kinematics/travel.h"

namespace rigcast::ik {
namespace {

// Whether two problems agree in all that Selection::choose() and Objective::build() read.
bool have_one_shape(const Problem& a, const Problem& b) {
  const auto fields = [](const JointSetting& setting) {
    const auto& [joint, locked, stiffness, max_turn_rad, max_slide] = setting;
    return std::tuple(joint, locked, stiffness, max_turn_rad, max_slide);
  };
  const auto shape = [](const Options& options) {
    return std::tie(options.position_tolerance, options.rotation_tolerance_rad, options.root_motion,
                    options.max_turn_rad, options.max_slide, options.time_step_s,
                    options.closes_every_loop, options.anatomy, options.natural,
                    options.floor_height, options.posture.joints);
  };
  return shape(a.options) == shape(b.options) &&
         std::ranges::equal(a.options.joints, b.options.joints, {}, fields, fields) &&
         (!a.options.natural || a.options.search == b.options.search) &&
         std::ranges::equal(a.options.styles, b.options.styles, {}, &StyleUse::prior,
                            &StyleUse::prior) &&
         std::ranges::equal(a.goals, b.goals, have_equal_cache_keys);
}

}  // namespace

void Solvers::open(const Skeleton& skeleton, const Problem& given, std::span<const double> seed,
                   const Cancelled& cancelled) {
  validate(skeleton, given);
  if (seed.size() != skeleton.rest_pose.size()) {
    refuse("the seed has {} numbers, and a pose of this rig {}", seed.size(),
           skeleton.rest_pose.size());
  }
  // Clearance rows leave nodes in the selection that the problem does not need.
  const bool familiar = skeleton_ == &skeleton && !has_kept_clear_ &&
                        !rig_.owner_before(skeleton.rig) && !skeleton.rig.owner_before(rig_) &&
                        have_one_shape(problem, given);
  cancelled_ = &cancelled;
  skeleton_ = nullptr;
  problem = given;
  if (!familiar) {
    core_ready_ = has_kept_clear_ = false;
    selection.choose(skeleton, problem);
    rig_ = skeleton.rig;
  }
  skeleton_ = &skeleton;
}

void Solvers::open_rows(const Skeleton& skeleton, const Problem& given,
                        std::span<const double> seed, const Cancelled& cancelled) {
  open(skeleton, given, seed, cancelled);
  problem.options.max_solutions = 0;
  problem.options.trace = false;
  row_answer.pose.assign(seed.begin(), seed.end());
  row_answer.collides = row_answer.is_below_floor = false;
  row_answer.contacts.clear();
  row_answer.latents.resize(problem.options.styles.size());
}

void Solvers::keep_clear(std::span<const ClearanceRow> rows) {
  if (rows.empty() && !has_kept_clear_) return;
  // Choosing afresh keeps one solve's rows from having a say in the next.
  selection.choose(*skeleton_, problem);
  selection.keep_clear(*skeleton_, rows);
  has_kept_clear_ = !rows.empty();
  core_ready_ = false;
}

bool Solvers::fits_lanes(std::span<const double> pose) {
  if (has_kept_clear_ || !lanes::supports(problem.options)) return false;
  const Core& core = core_for(pose);
  if (!fits_lanes_) fits_lanes_ = proposer_.prepare(core.objective());
  return *fits_lanes_;
}

// Under speed limits it is for the core to say whether restarts are worth making.
Search Solvers::lanes_search(Search search) const {
  return problem.options.time_step_s && has_speed_limit() ? Search::kLocal : search;
}

// Whether the lanes make all the attempts that are worth making. Otherwise the core's own descent
// and restarts may reach where theirs do not.
bool Solvers::lanes_decide() const {
  // Joints of unlike stiffness can stall a descent in single precision.
  const auto is_usual = [](const JointSetting& setting) { return setting.stiffness == 1; };
  return proposer_.is_arm() && core_.objective().levels().size() == 1 &&
         std::ranges::all_of(problem.options.joints, is_usual);
}

void Solvers::solve(Search search, Answer& answer, const Steering& steering) {
  if (!steering.start.empty() || !fits_lanes(answer.pose))
    return solve_by_core(search, answer, steering);
  std::function<bool(const lanes::Job&)> admits;
  if (steering.admits) {
    offered_ = answer.pose;
    admits = [this, &steering](const lanes::Job& job) {
      job.write_candidate(offered_);
      return steering.admits(offered_);
    };
  }
  iterations_ = answer.iterations = 0;
  const lanes::Job& proposal = proposer_.propose(problem, lanes_search(search), answer.pose, admits,
                                                 *cancelled_, iterations_);
  if (!accept(search, proposal, answer) && !finish(proposal, answer)) {
    if (proposal.verdict() == lanes::Job::Verdict::kMissed && lanes_decide()) {
      take_over_miss(search, answer);
    } else if (!compromise(search, answer)) {
      solve_by_core(search, answer);
    }
  }
  answer.iterations += iterations_;
}

bool Solvers::propose_rows(std::size_t rows,
                           const std::function<std::span<const double>(std::size_t)>& load,
                           const std::function<void(std::size_t, const lanes::Job&)>& take) {
  if (problem.options.collisions || !fits_lanes(row_answer.pose)) return false;
  iterations_ = 0;
  proposer_.propose_rows(problem, lanes_search(problem.options.search), rows, load, take,
                         *cancelled_);
  return true;
}

bool Solvers::accept(Search search, const lanes::Job& proposal, Answer& answer) {
  using enum lanes::Job::Verdict;
  if (proposal.verdict() == kDeclined) return false;
  // The nearest search must not jump where a local one reaches.
  if (search == Search::kNearest && proposal.reached_by_restart() && !lanes_decide()) {
    proposal.write_seed(answer.pose);
    if (core_.reaches_locally(answer, *cancelled_)) return true;
    iterations_ += std::exchange(answer.iterations, 0);
  }
  proposal.write_answer(answer.pose);
  return proposal.verdict() == (problem.options.posture.joints.empty() ? kReached : kPosed) &&
         core_for(answer.pose).accept(answer);
}

// Has the core take the last steps from a proposal that nearly reaches. If it returns false, the
// proposal is in `offered_` and the seed is back in `answer.pose`.
bool Solvers::finish(const lanes::Job& proposal, Answer& answer) {
  offered_ = answer.pose;
  proposal.write_seed(answer.pose);
  if (!proposal.reached()) return false;
  solve_by_core(Search::kLocal, answer, {.start = offered_});
  if (answer.outcome == Outcome::kReached) return true;
  iterations_ += answer.iterations;
  proposal.write_seed(answer.pose);
  return false;
}

// The core goes on from the closest miss, which is in `offered_`.
void Solvers::take_over_miss(Search search, Answer& answer) {
  if (search != Search::kLocal) return solve_by_core(search, answer, {.closest_miss = offered_});
  answer.pose = offered_;
  solve_by_core(search, answer);
}

// The core is slow to give up on a level that those above it keep far from its goals.
bool Solvers::compromise(Search search, Answer& answer) {
  const Objective& objective = core_.objective();
  if (objective.levels().size() < 2 || lanes_search(search) == Search::kLocal) return false;
  // Failing from a few starts is no proof: an arm may meet both levels in only one of its poses.
  if (!is_held_out_of_reach(objective, objective.levels().back())) return false;
  const lanes::Job* proposal =
      proposer_.compromise(objective, search, answer.pose, *cancelled_, iterations_);
  if (proposal == nullptr) return false;
  compromise_ = answer.pose;
  proposal->write_answer(compromise_);
  if (core_.finish_compromise(compromise_, answer, *cancelled_)) return true;
  iterations_ += answer.iterations;
  return false;
}

void Solvers::solve_step(Continuity& continuity, Answer& answer) {
  // A style keeps its own continuity, through its latent point.
  if (!problem.options.styles.empty()) return solve_by_core(Search::kLocal, answer);
  if (!selection.loops().empty()) seed_ = answer.pose;
  core_for(answer.pose).solve_step(&continuity, answer, *cancelled_);
  keep_assembly(answer);
}

void Solvers::set_time_step(double time_step_s) {
  double& current_s = *problem.options.time_step_s;
  if (std::abs(current_s - time_step_s) <= 1e-9 * time_step_s) return;
  current_s = time_step_s;
  core_ready_ = false;
}

void Solvers::solve_by_core(Search search, Answer& answer, const Steering& steering) {
  Core& core = core_for(answer.pose);
  const Options& options = problem.options;
  if (options.time_step_s || !selection.loops().empty()) seed_ = answer.pose;
  if (options.time_step_s && options.styles.empty() && steering.start.empty() &&
      has_speed_limit()) {
    core.solve_step(nullptr, answer, *cancelled_);
    const bool done = answer.outcome == Outcome::kReached && options.max_solutions == 0;
    if (done || search == Search::kLocal || core.was_small_step()) return keep_assembly(answer);
    answer.pose = seed_;
  }
  core.solve(search, answer, *cancelled_, steering);
  // A list of solutions may hold every assembly.
  if (selection.loops().empty() || options.max_solutions > 0) return;
  if (search != Search::kLocal || !steering.start.empty()) {
    // A restart may land on an assembly of a linkage that no motion of its motors leads to.
    if (is_assembled_as(seed_, answer.pose)) return;
    answer.pose = seed_;
    core.solve(Search::kLocal, answer, *cancelled_);
  }
  keep_assembly(answer);
}

// Takes back a motion from `seed_` that the motors could not bring about.
void Solvers::keep_assembly(Answer& answer) {
  if (selection.loops().empty() || problem.goals.empty()) return;
  if (!changes_assembly(*skeleton_, seed_, answer.pose) || !open_loops(*skeleton_, seed_).empty())
    return;
  const int iterations = answer.iterations;
  answer.pose = seed_;
  core_.measure(Outcome::kStalled, answer, *cancelled_);
  answer.iterations = iterations;
}

Core& Solvers::core_for(std::span<const double> pose) {
  if (!core_ready_ || !core_.is_prepared_for(pose)) {
    core_ready_ = false;
    fits_lanes_.reset();
    core_.prepare(*skeleton_, problem, selection, pose);
    core_ready_ = true;
  }
  return core_;
}

bool Solvers::has_speed_limit() const {
  return std::ranges::any_of(selection.joints(), [&](int joint) {
    const SpeedLimits& limits = skeleton_->joints[joint].allowed_speed;
    return limits.turn_rad_per_s < kUnbounded || limits.slide_per_s < kUnbounded;
  });
}

// Whether driving the motors from `seed` to `pose` brings the passive joints there too.
bool Solvers::is_assembled_as(const Pose& seed, const Pose& pose) const {
  constexpr double kSameAssemblyShare = 0.01;
  Pose driven = pose;
  std::vector<int> motors;
  for (const int joint : selection.joints()) {
    if (skeleton_->joints[joint].passive) {
      blend_joint(skeleton_->joints[joint], seed, pose, 0, driven);
    } else {
      motors.push_back(joint);
    }
  }
  if (!close_loops(*skeleton_, seed, motors, driven, *cancelled_).empty()) return false;
  // Two assemblies lie side by side where the motors lose hold, so nearness alone is not enough.
  if (changes_assembly(*skeleton_, seed, pose)) return false;
  // The nodes' places are compared, since a rod between two ball joints may spin as it likes.
  return std::ranges::all_of(selection.nodes(), [&](int node) {
    const Eigen::Vector3d gap = world_from_node(*skeleton_, driven, node).translation() -
                                world_from_node(*skeleton_, pose, node).translation();
    return gap.norm() < kSameAssemblyShare * skeleton_->size;
  });
}

}  // namespace rigcast::ik
