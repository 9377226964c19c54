#include "common/ik/avoidance/slider.h"

#include <algorithm>

#include "common/kinematics/loops.h"
#include "common/kinematics/travel.h"

namespace rigcast::ik {
namespace {

constexpr int kMaxSlidingRounds = 12;
// Each halves the legs of a way.
constexpr int kMaxBends = 5;
// These four are in skins.
constexpr double kRowTolerance = 0.01;
constexpr double kPushOut = 0.05;
constexpr double kExpectedWithin = 8;
constexpr double kTightWithin = 0.5;

}  // namespace

bool Slider::can_part(collision::Pair pair) const {
  const collision::Scene& scene = checker_.scene();
  return std::ranges::any_of(joints_between(scene.skeleton(), scene.fixture(pair.solid).node,
                                            scene.fixture(pair.other).node),
                             [&](int joint) { return solvers_.selection.joint_slot(joint) >= 0; });
}

void Slider::slide(const std::function<void()>& attempt, Ways ways, Answer& answer,
                   std::vector<collision::Pair>& pairs) {
  seed_ = answer.pose;
  guard_.begin(seed_);
  add_first_rows(pairs);
  int iterations = 0;
  std::optional<Obstruction> obstruction;
  bool is_stale = true;
  for (int round = 0; round < kMaxSlidingRounds; ++round) {
    if (is_stale) {
      solvers_.keep_clear(rows_.rows());
      answer.pose = seed_;
      attempt();
      iterations += answer.iterations;
    }
    obstruction =
        trace(seed_, answer.pose, ways == Ways::kBent && !rows_.rows().empty() ? kMaxBends : 0);
    if (!obstruction) {
      is_stale = 2 * round < kMaxSlidingRounds && widen_narrow_gaps(answer.pose);
      if (is_stale) continue;
      break;
    }
    checker_.place(obstruction->pose);
    if (!add_rows(obstruction->pair)) break;
    checker_.place(answer.pose);
    is_stale = rows_.is_any_broken(checker_);
    if (!is_stale && ways == Ways::kStraight) break;
  }
  if (obstruction || !answer.open_loops.empty()) stop_short(answer);
  checker_.place(answer.pose);
  pairs = rows_.tight_pairs(checker_, kTightWithin * skin());
  if (obstruction && std::ranges::find(pairs, obstruction->pair) == pairs.end()) {
    pairs.push_back(obstruction->pair);
  }
  answer.iterations = iterations;
}

// The checker has the seed placed.
void Slider::add_first_rows(std::span<const collision::Pair> expected) {
  rows_.clear();
  for (const auto& [pair, distance] : guard_.sunk()) {
    if (!can_part(pair)) continue;
    rows_.add(checker_, pair, checker_.contact(pair).separation, distance, kRowTolerance * skin());
  }
  const double near = checker_.scene().margin() + kExpectedWithin * skin();
  for (const collision::Pair pair : expected) {
    const bool is_sunk = std::ranges::count(guard_.sunk(), pair, &collision::Guard::Sunk::pair) > 0;
    if (!is_sunk && checker_.scene().checks(pair) &&
        checker_.proved_gap(pair, {near, near}) <= near) {
      add_rows(pair);
    }
  }
}

// For the pose that is placed. A pair that began in collision need only come out by a little.
bool Slider::add_rows(collision::Pair pair) {
  const auto sunk = std::ranges::find(guard_.sunk(), pair, &collision::Guard::Sunk::pair);
  const double distance = sunk != guard_.sunk().end() ? sunk->distance + kPushOut * skin()
                                                      : checker_.scene().margin() + skin();
  return can_part(pair) && rows_.add(checker_, pair, checker_.contact(pair).separation, distance,
                                     kRowTolerance * skin());
}

// A straight line of the joints is a curve in space, which dips into a surface that both its ends
// lie along. Its middle is then lifted back onto the rows, and the two halves are tried.
// NOLINTNEXTLINE(misc-no-recursion): `bends` bounds the depth.
std::optional<Slider::Obstruction> Slider::trace(const Pose& from, const Pose& to, int bends) {
  const std::optional<collision::Blockage> blockage = guard_.check(from, to);
  if (!blockage) return std::nullopt;
  const Skeleton& skeleton = solvers_.skeleton();
  Obstruction obstruction{blockage->pair, from};
  const bool is_sunk =
      std::ranges::count(guard_.sunk(), blockage->pair, &collision::Guard::Sunk::pair) > 0;
  blend_pose(skeleton, from, to, is_sunk ? blockage->share : blockage->free_until,
             obstruction.pose);
  if (bends == 0) return obstruction;
  checker_.place(obstruction.pose);
  if (!rows_.is_any_broken(checker_)) return obstruction;

  scratch_.pose = from;
  blend_pose(skeleton, from, to, 0.5, scratch_.pose);
  solvers_.keep_clear(rows_.rows());
  if (!solvers_.core_for(scratch_.pose).meet_constraints(scratch_, solvers_.cancelled()))
    return obstruction;
  const Pose middle = scratch_.pose;
  const std::optional<Obstruction> first = trace(from, middle, bends - 1);
  return first ? first : trace(middle, to, bends - 1);
}

// A pair that slides may have come nearer than its rows know. Left so, it would be pushed back at
// the next step, and the pose would shiver.
bool Slider::widen_narrow_gaps(const Pose& pose) {
  checker_.place(pose);
  const double narrow = checker_.scene().margin() + kTightWithin * skin();
  bool added = false;
  for (const collision::Pair pair : rows_.tight_pairs(checker_, kUnbounded)) {
    const bool is_sunk = std::ranges::count(guard_.sunk(), pair, &collision::Guard::Sunk::pair) > 0;
    if (!is_sunk && checker_.proved_gap(pair, {narrow, narrow}) <= narrow)
      added = add_rows(pair) || added;
  }
  return added && rows_.is_any_broken(checker_);
}

// Goes part of the way, unless that would open a loop or pull a goal loose that the seed meets.
void Slider::stop_short(Answer& answer) {
  guard_.stop_short(seed_, answer.pose);
  solvers_.keep_clear({});
  const auto measure = [&](Answer& measured) {
    solvers_.core_for(measured.pose).measure(Outcome::kCollision, measured, solvers_.cancelled());
  };
  measure(answer);
  scratch_ = answer;
  scratch_.pose = seed_;
  measure(scratch_);
  const auto is_kept = [](const GoalResult& before, const GoalResult& after) {
    return after.reached() || !before.reached();
  };
  if (!answer.open_loops.empty() || !std::ranges::equal(scratch_.goals, answer.goals, is_kept))
    answer = scratch_;
}

std::optional<collision::Contact> stop_at_collision(const collision::Scene& scene,
                                                    std::span<const double> before,
                                                    std::span<double> pose,
                                                    const Cancelled& cancelled) {
  collision::Checker checker(scene, cancelled);
  collision::Guard guard(checker);
  guard.begin(before);
  const std::optional<collision::Pair> pair = guard.stop_short(before, pose);
  if (!pair) return std::nullopt;
  const Skeleton& skeleton = scene.skeleton();
  if (!open_loops(skeleton, pose).empty() &&
      (!close_loops(skeleton, before, pose, cancelled).empty() || guard.check(before, pose))) {
    std::ranges::copy(before, pose.begin());
  }
  checker.place(pose);
  return checker.contact(*pair);
}

}  // namespace rigcast::ik
