#include "common/ik/answer.h"

namespace rigcast::ik {

std::string_view to_string(Outcome outcome) {
  switch (outcome) {
    case Outcome::kReached:
      return "reached";
    case Outcome::kOutOfReach:
      return "out of reach";
    case Outcome::kBlockedByLimits:
      return "blocked by limits";
    case Outcome::kPriorityConflict:
      return "in conflict with a higher priority";
    case Outcome::kOutOfIterations:
      return "out of iterations";
    case Outcome::kLoopOpen:
      return "a loop is open";
    case Outcome::kCollision:
      return "blocked by a collision";
    case Outcome::kStalled:
      break;
  }
  return "stalled";
}

}  // namespace rigcast::ik
