#include "ik/answer.h"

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
    case Outcome::kStalled:
      break;
  }
  return "stalled";
}

}  // namespace rigcast::ik
