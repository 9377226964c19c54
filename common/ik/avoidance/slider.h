#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/collision/motion/guard.h"
#include "common/ik/avoidance/contact_rows.h"
#include "common/ik/solvers.h"

namespace rigcast::ik {

// What must be proved free between a seed and its answer.
enum class Ways {
  kStraight,  // The joints moving steadily, as a robot or a clip would move them.
  kBent,      // Any way that keeps to the near side of what is met.
};

// A local solve that slides along what it meets. It solves, finds where the way to that answer is
// first blocked, puts a clearance row there, and solves again, until the way is proved open.
class Slider {
 public:
  Slider(Solvers& solvers, collision::Checker& checker)
      : solvers_(solvers), checker_(checker), guard_(checker) {}

  // `attempt` solves from `answer.pose`, which is the seed on entry. `pairs` are those to expect in
  // the way, and on return those that are.
  void slide(const std::function<void()>& attempt, Ways ways, Answer& answer,
             std::vector<collision::Pair>& pairs);

  [[nodiscard]] double skin() const { return guard_.skin(); }
  // Whether any joint that the solver may move changes a pair's distance.
  [[nodiscard]] bool can_part(collision::Pair pair) const;

 private:
  struct Obstruction {
    collision::Pair pair;
    Pose pose;  // Where it is met.
  };

  void add_first_rows(std::span<const collision::Pair> expected);
  bool add_rows(collision::Pair pair);
  std::optional<Obstruction> trace(const Pose& from, const Pose& to, int bends);
  bool widen_narrow_gaps(const Pose& pose);
  void stop_short(Answer& answer);

  Solvers& solvers_;
  collision::Checker& checker_;
  collision::Guard guard_;
  ContactRows rows_;
  Pose seed_;
  Answer scratch_;
};

}  // namespace rigcast::ik
