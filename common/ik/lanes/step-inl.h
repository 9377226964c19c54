// One damped Gauss-Newton step within limits, in lanes. Included once for each instruction set.
//
// The step is J^T y, where (J J^T + damping I) y = error. That system is 6 by 6 however long the
// chain is. A locked variable's column is left out of it, so that the others make up for it.
#if defined(RIGCAST_ARM_STEP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_ARM_STEP_INL_H_
#undef RIGCAST_ARM_STEP_INL_H_
#else
#define RIGCAST_ARM_STEP_INL_H_
#endif

#include <array>
#include <cstddef>

#include "common/ik/lanes/evaluate-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::arm::HWY_NAMESPACE {

using LowerTriangle = std::array<Vec, 21>;

constexpr int at(int row, int column) { return row * (row + 1) / 2 + column; }

// J J^T + damping I, over the variables that are not locked.
HWY_INLINE LowerTriangle normal_matrix(const Lanes& lanes, Vec damping) {
  LowerTriangle matrix;
#pragma GCC unroll 21
  for (Vec& entry : matrix) entry = all(0);
  for (const VariableLanes& variable : lanes.variables) {
    const Mask free = hn::Eq(load(variable.locked), all(0));
    Vec6 column;
#pragma GCC unroll 6
    for (int i = 0; i < 6; ++i) {
      column[i] = hn::IfThenElseZero(free, load(variable.column[i]));
#pragma GCC unroll 6
      for (int j = 0; j <= i; ++j) {
        matrix[at(i, j)] = hn::MulAdd(column[i], column[j], matrix[at(i, j)]);
      }
    }
  }
#pragma GCC unroll 6
  for (int i = 0; i < 6; ++i) matrix[at(i, i)] += damping;
  return matrix;
}

// Solves by LDL^T. Damping keeps the matrix positive definite, so it needs no pivoting.
HWY_INLINE Vec6 solve_ldlt(LowerTriangle matrix, Vec6 y) {
#pragma GCC unroll 6
  for (int j = 0; j < 6; ++j) {
    const Vec inverse_pivot = all(1) / matrix[at(j, j)];
#pragma GCC unroll 5
    for (int i = 5; i > j; --i) {
      const Vec factor = matrix[at(i, j)] * inverse_pivot;
#pragma GCC unroll 5
      for (int k = j + 1; k <= i; ++k) {
        matrix[at(i, k)] = hn::NegMulAdd(factor, matrix[at(k, j)], matrix[at(i, k)]);
      }
      y[i] = hn::NegMulAdd(factor, y[j], y[i]);
      matrix[at(i, j)] = factor;
    }
    y[j] *= inverse_pivot;
  }
#pragma GCC unroll 5
  for (int i = 5; i > 0; --i) {
#pragma GCC unroll 5
    for (int j = 0; j < i; ++j) y[j] = hn::NegMulAdd(matrix[at(i, j)], y[i], y[j]);
  }
  return y;
}

// Takes from the error what locked variables do on their way to their limits.
HWY_INLINE void discount_locked_motion(const Chain& chain, const Lanes& lanes, Vec6& error) {
  for (std::size_t i = 0; i < chain.variables.size(); ++i) {
    const VariableLanes& variable = lanes.variables[i];
    const Vec motion = hn::IfThenElseZero(
        load_flag(variable.locked),
        (load(variable.value) - load(variable.before)) * all(1 / chain.variables[i].unit));
#pragma GCC unroll 6
    for (int k = 0; k < 6; ++k)
      error[k] = hn::NegMulAdd(motion, load(variable.column[k]), error[k]);
  }
}

// In the `moving` lanes, moves the free variables by J^T y, locks those that this takes to a limit,
// and frees those that no longer push against theirs. Returns the lanes where any lock changed.
HWY_INLINE Mask move_variables(const Chain& chain, const Vec6& y, Mask moving, Lanes& lanes) {
  Mask changed = hn::FirstN(Tag(), 0);
  VariableLanes* variable = lanes.variables.data();
  for (const Variable& limits : chain.variables) {
    Vec pull = load(variable->column[5]) * y[5];
#pragma GCC unroll 5
    for (int k = 4; k >= 0; --k) pull = hn::MulAdd(load(variable->column[k]), y[k], pull);
    const Vec wanted = hn::MulAdd(pull, all(limits.unit), load(variable->before));
    const Vec allowed = hn::Min(hn::Max(wanted, all(limits.lower)), all(limits.upper));

    const Mask was_locked = load_flag(variable->locked);
    const Vec value =
        hn::IfThenElse(hn::AndNot(was_locked, moving), allowed, load(variable->value));
    const Mask locked = hn::AndNot(hn::Eq(allowed, wanted), hn::Eq(allowed, value));
    const Mask flipped = hn::And(hn::Xor(locked, was_locked), moving);
    store(value, variable->value);
    store_flag(hn::Xor(was_locked, flipped), variable->locked);
    changed = hn::Or(changed, flipped);
    ++variable;
  }
  return changed;
}

// Monotone lanes solve again until their locks stop changing, which makes the step the best one
// within the limits. Non-monotone lanes carry the changed locks into their next step instead.
HWY_INLINE void take_step(const Chain& chain, Mask stepping, Lanes& lanes) {
  constexpr int kMaxPasses = 4;
  // In proportion to |e|^2, it fades fast enough to keep convergence quadratic. Far from the goal
  // it follows |e|, as the curvature that Gauss-Newton leaves out does. The floor is for rounding.
  const Vec cost = load(lanes.cost);
  const Vec damping = hn::MulAdd(load(lanes.damping_factor), hn::Min(cost, all(4) * hn::Sqrt(cost)),
                                 all(1e-13 * static_cast<double>(chain.links.size())));
  for (int pass = 0; pass < kMaxPasses && any(stepping); ++pass) {
    Vec6 error;
#pragma GCC unroll 6
    for (int k = 0; k < 6; ++k) error[k] = load(lanes.error[k]);
    if (pass > 0) discount_locked_motion(chain, lanes, error);
    const Vec6 y = solve_ldlt(normal_matrix(lanes, damping), error);
    stepping = hn::And(move_variables(chain, y, stepping, lanes), load_flag(lanes.monotone));
  }
}

}  // namespace rigcast::arm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
