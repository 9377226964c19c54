#include "common/ik/solvers.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/base/error.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/loops.h"
#include "common/kinematics/travel.h"

namespace rigcast::ik {
namespace {

// Whether two problems agree in all that Selection::choose() and Objective::build() read.
// Settings and postures are rare enough not to be compared.
bool have_one_shape(const Problem& a, const Problem& b) {
  const auto is_plain = [](const Options& options) {
    return options.joints.empty() && options.posture.joints.empty();
  };
  const auto shape = [](const Options& options) {
    return std::tie(options.position_tolerance, options.rotation_tolerance_rad, options.root_motion,
                    options.max_turn_rad, options.max_slide, options.time_step_s,
                    options.closes_every_loop, options.anatomy, options.natural,
                    options.floor_height);
  };
  return is_plain(a.options) && is_plain(b.options) && shape(a.options) == shape(b.options) &&
         (!a.options.natural || a.options.search == b.options.search) &&
         std::ranges::equal(a.options.styles, b.options.styles, {}, &StyleUse::prior,
                            &StyleUse::prior) &&
         std::ranges::equal(a.goals, b.goals, have_equal_cache_keys);
}

}  // namespace

void Solvers::adopt(const Skeleton& skeleton, const Problem& given, std::span<const double> seed,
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

void Solvers::open(const Skeleton& skeleton, const Problem& given, std::span<const double> seed,
                   const Cancelled& cancelled) {
  adopt(skeleton, given, seed, cancelled);
  fits_arm = selection.loops().empty() &&
             arm_path.prepare(skeleton, problem, selection.joints(), seed, cancelled);
}

void Solvers::open_rows(const Skeleton& skeleton, const Problem& given,
                        std::span<const double> seed, const Cancelled& cancelled) {
  adopt(skeleton, given, seed, cancelled);
  problem.options.max_solutions = 0;
  problem.options.trace = false;
  fits_arm = selection.loops().empty() &&
             arm_path.prepare(skeleton, problem, selection.joints(), seed, cancelled);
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

void Solvers::solve(Search search, Answer& answer, const Steering& steering) {
  if (!fits_arm || has_kept_clear_ || !steering.start.empty()) {
    solve_by_core(search, answer, steering);
    return;
  }
  std::function<bool(std::span<const double>)> admits;
  if (steering.admits) {
    offered_ = answer.pose;
    admits = [this, &steering](std::span<const double> values) {
      unpack(*skeleton_, selection.joints(), values, offered_);
      return steering.admits(offered_);
    };
  }
  const int iterations = arm_path.solve(search, answer.pose, admits);
  conclude(answer);
  answer.iterations += iterations;
}

void Solvers::conclude(Answer& answer) {
  answer.iterations = 0;
  if (!arm_path.confirm(answer)) solve_by_core(Search::kLocal, answer);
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
