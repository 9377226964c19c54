#pragma once

#include <array>
#include <span>
#include <vector>

#include "common/ik/lanes/program.h"
#include "common/simd/pack.h"

// The part of the solver that runs in SIMD lanes, each with an *attempt*: one damped Gauss-Newton
// descent. No lane's arithmetic depends on another's.
namespace rigcast::ik::lanes {

using simd::FloatPack;
using Packs6 = std::array<FloatPack, 6>;

enum class Attempt {
  kNone,
  kNonmonotone,  // Takes every step, and gives up early, for a restart is then cheaper.
  kMonotone,     // Rejects the steps that make things worse.
  kPosture,      // From a pose that reaches, toward the posture along the poses that do too.
};

struct NumberLanes {
  FloatPack value;
  FloatPack lower;
  FloatPack upper;
  FloatPack best;    // The value in the attempt's best pose so far.
  FloatPack before;  // The value that the present step starts from.
  FloatPack free;    // Mask: not in the active set.
  FloatPack offset;  // Its motion before the goals have their say: to its limit, or its pull.
  FloatPack step;    // What the goals add to that.
  FloatPack posture;
  FloatPack pull;
  FloatPack last_step;  // Of an attempt on the posture.
};

struct EffectorLanes {
  std::array<FloatPack, 3> position;  // Of the target.
  std::array<FloatPack, 9> axes;      // Of the target; see Compiler::read_targets().
  FloatPack position_bound;           // The most that each half of the cost may be in an answer.
  FloatPack angle_bound;
  Packs6 error;
  FloatPack cost;
  // Kept from the elimination of its own numbers until the shared ones are known.
  std::array<FloatPack, 21> factors;
  Packs6 reduced_error;
};

struct LinkLanes {
  FloatPack sin;
  FloatPack cos;
  std::array<FloatPack, 12> space_from_link;  // Column after column. Not within a run.
};

struct Lanes {
  // `value`, the bounds and the targets must be set too.
  void begin(int lane, Attempt kind) {
    attempt.lane[lane] = static_cast<float>(kind);
    evaluations.lane[lane] = 0;
  }

  std::vector<NumberLanes> numbers;
  std::vector<LinkLanes> links;
  std::vector<EffectorLanes> effectors;
  std::vector<Packs6> axes;  // A direction, then a point on it.
  std::vector<Packs6> columns;
  std::vector<Packs6> reduced_columns;
  std::vector<FloatPack> shared_system;  // A lower triangle by rows, then the right-hand side.

  float first_monotone_damping = 0;
  float monotone_stall_ratio =
      0;  // A step stalls if it leaves more than this share of the best cost.

  FloatPack attempt;
  FloatPack evaluations;  // So far in this attempt.
  FloatPack cost;         // The sum of the squared errors.
  FloatPack best_cost;
  FloatPack damping_factor;
  FloatPack stalls;    // Steps that gained too little.
  FloatPack stepping;  // Mask: the errors and columns belong to `value`, so it can be stepped from.

  // For attempts on the posture. The share is that of the way there which the next step asks for.
  // It is 0 once the attempt has come to rest, and negative if that was further off than it began.
  FloatPack pull_share;
  FloatPack last_share;  // That the last step took.
  FloatPack longest_pull;
  FloatPack first_posture_cost;
};

struct Progress {
  unsigned ended = 0;    // A bit for each lane whose attempt is over; see `best` and `best_cost`.
  unsigned reached = 0;  // Those of them that are within their bounds.
  int rounds = 0;
  int steps = 0;  // Rounds in which any lane stepped.
};

// The first effector's x y z qx qy qz qw. A part that has no target is zero.
using TipPose = std::array<float, 7>;
using TipPoses = std::array<FloatPack, 7>;

// For each place in a pack, the block that is nearest there.
struct Nearest {
  FloatPack block;
  FloatPack distance;
};

struct Kernel {
  int lanes = 1;
  // Steps and evaluates all attempts until one ends, for at most `max_rounds`.
  Progress (*advance)(const Program& program, int max_rounds, Lanes& lanes) = nullptr;
  // Where `value` puts the tip.
  TipPoses (*locate)(const Program& program, Lanes& lanes) = nullptr;
  // `values` has a pack for each number of each block. Their squared distance from `seed`, if that
  // is not empty, counts too.
  Nearest (*find_nearest)(const Program& program, std::span<const TipPoses> blocks,
                          const FloatPack* values, const TipPose& target,
                          std::span<const float> seed) = nullptr;
};

// For the best instruction set that the CPU has.
Kernel choose_kernel();

}  // namespace rigcast::ik::lanes
