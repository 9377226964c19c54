#include "common/ik/avoidance/avoider.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "common/ik/constraints/acceptance.h"
#include "common/ik/constraints/motion_caps.h"
#include "common/kinematics/loops.h"
#include "common/kinematics/travel.h"

namespace rigcast::ik {
namespace {

constexpr int kMaxRepairRounds = 10;
constexpr std::size_t kMaxRepairedPairs = 8;  // In each round.
constexpr int kMaxFreeingRestarts = 24;
constexpr int kRestartsPerWideRestart = 4;
// The nearest search chooses among this many free answers.
constexpr int kNearestFreeCandidates = 3;
// A local solve makes its rows anew this often, to get round a curved obstacle.
constexpr int kMaxSlides = 8;
// A free answer is far if it is this many times as far from the seed as a colliding one, and this.
constexpr double kFarRatio = 2;
constexpr double kFarRad = 0.3;

int count_reached(const Answer& answer) {
  return static_cast<int>(std::ranges::count_if(answer.goals, &GoalResult::reached));
}

}  // namespace

void Avoider::begin(Answer& answer) {
  checker_.attach(*solvers_.problem.options.collisions, solvers_.cancelled());
  solvers_.keep_clear({});
  seed_ = answer.pose;
  answer.collides = false;
  answer.contacts.clear();
  in_the_way_.clear();
  iterations_ = 0;
}

void Avoider::solve(Search search, Ways ways, Answer& answer) {
  begin(answer);
  Options& options = solvers_.problem.options;
  const int max_solutions = std::exchange(options.max_solutions, 0);
  if (search == Search::kLocal || options.time_step_s) {
    solve_locally(search, options.time_step_s ? Ways::kStraight : ways, answer);
  } else if (!search_free_pose(search, answer)) {
    settle_for_less(answer);
  }
  options.max_solutions = max_solutions;
  conclude(answer);
  if (max_solutions > 0 && answer.outcome == Outcome::kReached) {
    list_solutions(options.time_step_s ? Search::kLocal : search, answer);
  }
  answer.iterations = iterations_;
}

void Avoider::solve_step(Continuity& continuity, Ways ways, Answer& answer) {
  begin(answer);
  const Continuity before = continuity;
  in_the_way_ = continuity.sliding_pairs;
  const auto attempt = [&] {
    continuity = before;
    solvers_.solve_step(continuity, answer);
  };
  slider_.slide(attempt, solvers_.problem.options.time_step_s ? Ways::kStraight : ways, answer,
                in_the_way_);
  continuity.sliding_pairs = in_the_way_;
  conclude(answer);
}

void Avoider::solve_locally(Search search, Ways ways, Answer& answer) {
  const bool goes_on = ways == Ways::kBent && !has_caps(solvers_.problem.options);
  for (int count = 0; count < (goes_on ? kMaxSlides : 1); ++count) {
    start_ = answer.pose;
    slider_.slide([&] { solvers_.solve(search, answer); }, ways, answer, in_the_way_);
    iterations_ += answer.iterations;
    const bool has_moved = std::ranges::any_of(solvers_.selection.joints(), [&](int joint) {
      const Travel travel = travel_between(solvers_.skeleton().joints[joint], start_, answer.pose);
      return travel.turn_rad > 0.01 || travel.slide > slider_.skin();
    });
    if (answer.outcome == Outcome::kReached || in_the_way_.empty() || !has_moved) break;
  }
  // Only a seed that collides leads here.
  if (ways == Ways::kBent && checker_.collides(answer.pose)) {
    other_ = answer;
    if (repair(other_, count_reached(answer))) std::swap(answer, other_);
  }
}

// Otherwise `answer` is the best that collides, and `in_the_way_` says where.
bool Avoider::search_free_pose(Search search, Answer& answer) {
  nearest_rejected_.clear();
  solvers_.solve(search, answer,
                 {.admits = [this](std::span<const double> pose) { return admit(pose); }});
  iterations_ += answer.iterations;
  checker_.place(answer.pose);
  std::optional<collision::Pair> pair = checker_.find_collision();
  const bool is_done = !pair && (answer.outcome == Outcome::kReached || nearest_rejected_.empty());
  if (is_done && (nearest_rejected_.empty() || search == Search::kFastest ||
                  distance_from_seed(answer.pose) <
                      kFarRatio * distance_from_seed(nearest_rejected_) + kFarRad)) {
    return true;
  }
  if (pair && answer.outcome == Outcome::kReached && is_fixed_by_goals(*pair)) {
    in_the_way_ = {*pair};
    return false;
  }
  if (!is_done && !nearest_rejected_.empty()) solve_from(nearest_rejected_, answer);
  other_ = answer;
  if (is_done) other_.pose = nearest_rejected_;
  if (repair(other_, count_reached(answer)) &&
      (!is_done || distance_from_seed(other_.pose) < distance_from_seed(answer.pose))) {
    std::swap(answer, other_);
    return true;
  }
  checker_.place(answer.pose);
  pair = checker_.find_collision();
  if (!pair ||
      (answer.outcome == Outcome::kReached && slider_.can_part(*pair) && restart(search, answer)))
    return true;
  in_the_way_ = {*pair};
  return false;
}

// Replaces an answer that collides by a free pose near it or, failing that, one as far toward it as
// the seed can slide. A seed that collides has nothing over the pose that at least meets the goals.
void Avoider::settle_for_less(Answer& answer) {
  other_ = answer;
  std::vector<collision::Pair> tight;
  if (repair(other_, 0)) {
    tight = rows_.tight_pairs(checker_, slider_.skin());
  } else {
    other_.pose = seed_;
    slider_.slide([&] { solvers_.solve(Search::kLocal, other_); }, Ways::kBent, other_, tight);
    iterations_ += other_.iterations;
    if (checker_.collides(other_.pose)) return;
  }
  for (std::size_t index = 0; index < answer.goals.size(); ++index) {
    GoalResult& result = other_.goals[index];
    if (!result.reached() && !answer.goals[index].reached())
      result.outcome = answer.goals[index].outcome;
  }
  std::swap(answer, other_);
  in_the_way_.insert(in_the_way_.end(), tight.begin(), tight.end());
}

// Where no other answer could be free either, this one will do to end the search.
bool Avoider::admit(std::span<const double> pose) {
  checker_.place(pose);
  const std::optional<collision::Pair> pair = checker_.find_collision();
  if (!pair || is_fixed_by_goals(*pair)) return true;
  if (nearest_rejected_.empty() ||
      distance_from_seed(pose) < distance_from_seed(nearest_rejected_)) {
    nearest_rejected_.assign(pose.begin(), pose.end());
  }
  return false;
}

// Whether the pair lies the same in every pose that meets the goals, as a hand and a shelf do.
bool Avoider::is_fixed_by_goals(collision::Pair pair) const {
  const collision::Scene& scene = checker_.scene();
  const auto is_rigid = [&](int node, int other) {
    while (node != other) {
      int& later = node > other ? node : other;
      const int joint = scene.skeleton().nodes[later].joint;
      if (joint >= 0 &&
          solvers_.selection.joint_slot(independent_joint(scene.skeleton(), joint)) >= 0)
        return false;
      later = scene.skeleton().nodes[later].parent;
    }
    return true;
  };
  const auto is_placed = [&](int node) {
    return is_rigid(node, -1) || std::ranges::any_of(solvers_.problem.goals, [&](const Goal& goal) {
             const auto* pose = std::get_if<PoseGoal>(&goal.kind);
             return pose != nullptr && pose->position && pose->rotation &&
                    pose->position_slack.isZero(0) && pose->rotation_slack_rad.isZero(0) &&
                    is_rigid(goal.reference, -1) && is_rigid(node, goal.node);
           });
  };
  const int node = scene.fixture(pair.solid).node;
  const int other = scene.fixture(pair.other).node;
  return is_rigid(node, other) || (is_placed(node) && is_placed(other));
}

// Pushes the colliding pairs apart with the freedom that the goals leave. False if that loses
// goals.
bool Avoider::repair(Answer& answer, int goals_wanted) {
  rows_.clear();
  const double margin = checker_.scene().margin();
  for (int round = 0; round < kMaxRepairRounds; ++round) {
    checker_.place(answer.pose);
    const std::vector<collision::Pair> pairs = checker_.pairs_within(margin, kMaxRepairedPairs);
    if (pairs.empty()) return true;
    bool added = false;
    for (const collision::Pair pair : pairs) {
      if (!slider_.can_part(pair)) return false;
      added = rows_.add(checker_, pair, checker_.contact(pair).separation, margin + slider_.skin(),
                        slider_.skin() / 2) ||
              added;
    }
    if (!added) return false;
    solvers_.keep_clear(rows_.rows());
    solve_from(answer.pose, answer);
    if (count_reached(answer) < goals_wanted || !answer.open_loops.empty()) return false;
  }
  return !checker_.collides(answer.pose);
}

// Draws anew the joints between the two that collide, and now and then all of them.
bool Avoider::restart(Search search, Answer& answer) {
  const collision::Scene& scene = checker_.scene();
  Sampler sampler;
  Pose colliding = answer.pose;
  int found = 0;
  for (int count = 1; count <= kMaxFreeingRestarts; ++count) {
    checker_.place(colliding);
    const collision::Pair pair = checker_.find_collision().value();
    const std::vector<int> between = joints_between(
        scene.skeleton(), scene.fixture(pair.solid).node, scene.fixture(pair.other).node);
    other_.pose = colliding;
    solvers_.core_for(seed_).redraw(
        count % kRestartsPerWideRestart == 0 ? solvers_.selection.joints() : between, sampler,
        other_.pose);
    solvers_.keep_clear({});
    solve_from(other_.pose, other_);
    if (other_.outcome != Outcome::kReached) continue;
    if (checker_.collides(other_.pose)) colliding = other_.pose;
    if (!repair(other_, count_reached(other_))) continue;
    if (found++ == 0 || distance_from_seed(other_.pose) < distance_from_seed(answer.pose))
      answer = other_;
    if (search == Search::kFastest || found == kNearestFreeCandidates) break;
  }
  return found > 0;
}

// A local solve whose caps still count from the seed.
void Avoider::solve_from(const Pose& start, Answer& answer) {
  start_ = start;
  answer.pose = seed_;
  solvers_.solve(Search::kLocal, answer, {.start = start_});
  iterations_ += answer.iterations;
}

void Avoider::list_solutions(Search search, Answer& answer) {
  solvers_.keep_clear({});
  other_ = answer;
  other_.pose = seed_;
  solvers_.solve(search, other_, {answer.pose, [this](std::span<const double> pose) {
                                    return !checker_.collides(pose);
                                  }});
  iterations_ += other_.iterations;
  if (other_.outcome == Outcome::kReached && !other_.solutions.empty()) {
    std::swap(answer, other_);
    return;
  }
  answer.solutions.assign(
      1, std::vector<double>(packed_width(solvers_.skeleton(), solvers_.selection.joints())));
  pack(solvers_.skeleton(), solvers_.selection.joints(), answer.pose, answer.solutions.front());
}

// Checks the very pose that is returned, and names what is in the way.
void Avoider::conclude(Answer& answer) {
  constexpr std::size_t kMaxNamedPairs = 16;
  answer.collides = checker_.collides(answer.pose);
  if (answer.collides) {
    answer.contacts = checker_.contacts(kMaxNamedPairs).contacts;
  } else if (!in_the_way_.empty() && answer.outcome != Outcome::kReached) {
    for (GoalResult& result : answer.goals) {
      if (!result.reached() && result.outcome != Outcome::kOutOfReach)
        result.outcome = Outcome::kCollision;
    }
    for (const collision::Pair pair : in_the_way_) {
      const collision::Contact found = checker_.contact(pair);
      const auto is_named = [&](const collision::Contact& named) {
        return named.node == found.node && named.other_node == found.other_node &&
               named.obstacle == found.obstacle;
      };
      if (std::ranges::none_of(answer.contacts, is_named)) answer.contacts.push_back(found);
    }
  }
  judge_answer(solvers_.skeleton(), solvers_.problem, solvers_.selection.joints(), answer);
}

double Avoider::distance_from_seed(std::span<const double> pose) const {
  double sum = 0;
  const Skeleton& skeleton = solvers_.skeleton();
  for (const int joint : solvers_.selection.joints()) {
    for_each_change(skeleton.joints[joint], seed_, pose,
                    [&](bool slides, const Eigen::Vector3d& change) {
                      sum += change.squaredNorm() / (slides ? skeleton.size * skeleton.size : 1);
                    });
  }
  return std::sqrt(sum);
}

}  // namespace rigcast::ik
