#pragma once

#include <array>
#include <span>
#include <vector>

#include "common/ik/lanes/chain.h"
#include "common/simd/pack.h"

// The part of the solver that runs in SIMD lanes. An *attempt* is one damped Gauss-Newton descent.
// A *monotone* one rejects steps that make things worse and goes on until it converges; a
// *non-monotone* one takes every step and gives up as soon as it stops gaining, for a restart is
// then cheaper. No lane's arithmetic depends on another's.
namespace rigcast::arm {

using simd::Pack;

struct VariableLanes {
  Pack value;
  Pack best;                   // The value in the attempt's best pose so far.
  Pack before;                 // The value that the present step starts from.
  Pack locked;                 // Flag: held at a limit that it pushes against.
  std::array<Pack, 6> column;  // Of the weighted Jacobian, in the tip's frame.
};

// To begin an attempt, set `value` of each variable, `target`, `busy` and `monotone`, and clear
// `evaluations`.
struct Lanes {
  std::vector<VariableLanes> variables;
  std::array<std::array<Pack, 4>, 3> target;  // base_from_target, laid out as a Frame.
  Pack busy;                                  // Flag: has an attempt.
  Pack monotone;                              // Flag.
  Pack evaluations;                           // So far in this attempt.

  std::array<Pack, 6> error;  // Weighted, in the tip's frame: position, then rotation.
  Pack cost;                  // |error|^2.
  Pack best_cost;
  Pack damping_factor;
  Pack stalls;    // Steps of a non-monotone attempt that gained too little.
  Pack stepping;  // Flag: `error` and the columns belong to `value`, so it can be stepped from.
};

// When an attempt ends.
struct Criteria {
  double position_cost = 0;  // The most that each half of the cost may be in an answer.
  double rotation_cost = 0;
  int max_iterations = 0;
};

struct Progress {
  unsigned ended = 0;    // A bit for each lane whose attempt is over; see `best` and `best_cost`.
  unsigned reached = 0;  // Those of them that met the criteria.
  int rounds = 0;
  int steps = 0;  // Rounds in which any lane stepped.
};

// base_from_tip as x y z qx qy qz qw, with the position weighted.
using TipPoses = std::array<Pack, 7>;

// For each place in a Pack, the block that has the nearest pose there.
struct NearestPoses {
  Pack block;
  Pack distance;
};

struct Kernel {
  int lanes = 1;
  // Steps and evaluates all busy lanes until an attempt ends, for at most `max_rounds`.
  Progress (*advance)(const Chain& chain, const Criteria& criteria, int max_rounds,
                      Lanes& lanes) = nullptr;
  // Where `value` puts the tip.
  TipPoses (*locate)(const Chain& chain, Lanes& lanes) = nullptr;
  // To the target of one lane.
  NearestPoses (*find_nearest)(const Chain& chain, std::span<const TipPoses> blocks,
                               const Lanes& lanes, int lane) = nullptr;
};

// For the best instruction set that the CPU has.
Kernel choose_kernel();

}  // namespace rigcast::arm
