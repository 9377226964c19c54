// The damped least-squares step, in lanes. Included once for each instruction set.
//
// The step is offset + J' y, where (J J' + damping) y = error - J offset, and the numbers in the
// active set are left out of J J'. For one effector that system is 6 by 6, however long the chain.
//
// For several, J J' is a block D for each, from its own numbers, plus S S' from the shared ones.
// Eliminating limb by limb leaves (I + sum of S' D^-1 S) x = sum of S' D^-1 e for the step x of the
// shared numbers, and then y = D^-1 (e - S x) for each limb.
#if defined(RIGCAST_LANES_SOLVE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_LANES_SOLVE_INL_H_
#undef RIGCAST_LANES_SOLVE_INL_H_
#else
#define RIGCAST_LANES_SOLVE_INL_H_
#endif

#include <algorithm>
#include <array>

#include "common/ik/lanes/place-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::ik::lanes::HWY_NAMESPACE {

using Vec6 = std::array<Vec, 6>;
using LowerTriangle = std::array<Vec, 21>;

// What a step makes up for.
enum class RightSide { kErrors, kOffsets, kBoth };

constexpr int at(int row, int column) { return (row * (row + 1) >> 1) + column; }

template <std::size_t kSize>
HWY_INLINE std::array<Vec, kSize> load_all(const std::array<FloatPack, kSize>& packs) {
  std::array<Vec, kSize> loaded;
#pragma GCC unroll 21
  for (std::size_t k = 0; k < kSize; ++k) loaded[k] = load(packs[k]);
  return loaded;
}

template <std::size_t kSize>
HWY_INLINE void store_all(const std::array<Vec, kSize>& values,
                          std::array<FloatPack, kSize>& packs) {
#pragma GCC unroll 21
  for (std::size_t k = 0; k < kSize; ++k) store(values[k], packs[k]);
}

HWY_INLINE Vec dot6(const Packs6& column, const Vec6& y) {
  return dot(load3(&column[0]), Vec3{y[0], y[1], y[2]}) +
         dot(load3(&column[3]), Vec3{y[3], y[4], y[5]});
}

HWY_INLINE void subtract_column(const Packs6& column, Vec times, Vec6& from) {
#pragma GCC unroll 6
  for (int k = 0; k < 6; ++k) from[k] = hn::NegMulAdd(times, load(column[k]), from[k]);
}

// Columns kFirst to kEnd of J J', over an effector's own free numbers. All at once would
// not fit in the registers.
template <int kFirst, int kEnd>
HWY_INLINE void sum_products(const Program& program, const Effector& effector, const Lanes& lanes,
                             LowerTriangle& matrix) {
#pragma GCC unroll 6
  for (int j = kFirst; j < kEnd; ++j) {
#pragma GCC unroll 6
    for (int i = j; i < 6; ++i) matrix[at(i, j)] = all(0);
  }
  for (int index = effector.first_column; index < effector.first_shared; ++index) {
    const Packs6& column = lanes.columns[index];
    const Vec free = load(lanes.numbers[program.columns[index].number].free);
#pragma GCC unroll 6
    for (int j = kFirst; j < kEnd; ++j) {
      const Vec entry = hn::And(free, load(column[j]));
#pragma GCC unroll 6
      for (int i = j; i < 6; ++i)
        matrix[at(i, j)] = hn::MulAdd(entry, load(column[i]), matrix[at(i, j)]);
    }
  }
}

// L D L' of J J' + damping, with the inverse of D on the diagonal. No pivot is truly below the
// damping, so one that rounding has put there is raised.
HWY_INLINE LowerTriangle factor(const Program& program, const Effector& effector,
                                const Lanes& lanes, Vec damping) {
  LowerTriangle matrix;
  sum_products<0, 2>(program, effector, lanes, matrix);
  sum_products<2, 6>(program, effector, lanes, matrix);
#pragma GCC unroll 6
  for (int j = 0; j < 6; ++j) matrix[at(j, j)] += damping;
#pragma GCC unroll 6
  for (int j = 0; j < 6; ++j) {
    const Vec inverse = all(1) / hn::Max(matrix[at(j, j)], damping);
    matrix[at(j, j)] = inverse;
#pragma GCC unroll 5
    for (int i = 5; i > j; --i) {
      const Vec entry = matrix[at(i, j)];
      const Vec ratio = entry * inverse;
      // The next pivot waits for this one, so its product is formed while the division runs.
      matrix[at(i, i)] = i == j + 1 ? hn::NegMulAdd(entry * entry, inverse, matrix[at(i, i)])
                                    : hn::NegMulAdd(ratio, entry, matrix[at(i, i)]);
#pragma GCC unroll 5
      for (int k = j + 1; k < i; ++k) {
        matrix[at(i, k)] = hn::NegMulAdd(ratio, matrix[at(k, j)], matrix[at(i, k)]);
      }
      matrix[at(i, j)] = ratio;
    }
  }
  return matrix;
}

// L^-1 y.
HWY_INLINE Vec6 substitute_forward(const LowerTriangle& factors, Vec6 y) {
#pragma GCC unroll 5
  for (int j = 0; j < 5; ++j) {
#pragma GCC unroll 5
    for (int i = j + 1; i < 6; ++i) y[i] = hn::NegMulAdd(factors[at(i, j)], y[j], y[i]);
  }
  return y;
}

// D^-1 y.
HWY_INLINE Vec6 divide(const LowerTriangle& factors, Vec6 y) {
#pragma GCC unroll 6
  for (int j = 0; j < 6; ++j) y[j] *= factors[at(j, j)];
  return y;
}

// Finds y from L^-1 times the effector's error, and from it the steps of its own numbers.
HWY_INLINE Vec6 finish_effector(const Program& program, const Effector& effector,
                                const LowerTriangle& factors, const Vec6& reduced, Lanes& lanes) {
  Vec6 y = divide(factors, reduced);
#pragma GCC unroll 5
  for (int i = 5; i > 0; --i) {
#pragma GCC unroll 5
    for (int j = 0; j < i; ++j) y[j] = hn::NegMulAdd(factors[at(i, j)], y[i], y[j]);
  }
  NumberLanes* const numbers = lanes.numbers.data();
  const Packs6* column = lanes.columns.data() + effector.first_column;
  const Column* const end = program.columns.data() + effector.first_shared;
  for (const Column* own = program.columns.data() + effector.first_column; own != end; ++own) {
    store(dot6(*column++, y), numbers[own->number].step);
  }
  return y;
}

HWY_INLINE Vec6 error_left(const Program& program, const Effector& effector,
                           const EffectorLanes& own, RightSide side, const Lanes& lanes) {
  Vec6 error = side == RightSide::kOffsets ? Vec6{all(0), all(0), all(0), all(0), all(0), all(0)}
                                           : load_all(own.error);
  for (int index = effector.first_column; side != RightSide::kErrors && index < effector.end_column;
       ++index) {
    subtract_column(lanes.columns[index], load(lanes.numbers[program.columns[index].number].offset),
                    error);
  }
  return error;
}

// Adds an effector's part to the system of the shared numbers.
HWY_INLINE void add_to_shared(const Program& program, const Effector& effector,
                              const LowerTriangle& factors, const EffectorLanes& own,
                              Lanes& lanes) {
  FloatPack* const matrix = lanes.shared_system.data();
  FloatPack* const right = matrix + at(static_cast<int>(program.shared.size()), 0);
  const Column* const columns = program.columns.data();
  Packs6* const reduced_columns = lanes.reduced_columns.data();
  for (int index = effector.first_shared; index < effector.end_column; ++index) {
    const Vec free = load(lanes.numbers[columns[index].number].free);
    Vec6 column = load_all(lanes.columns[index]);
#pragma GCC unroll 6
    for (Vec& entry : column) entry = hn::And(free, entry);
    store_all(substitute_forward(factors, column), reduced_columns[index]);
  }
  for (int index = effector.first_shared; index < effector.end_column; ++index) {
    const Vec6 column = divide(factors, load_all(reduced_columns[index]));
    const int row = columns[index].shared;
    FloatPack* const entries = matrix + at(row, 0);
    store(load(right[row]) + dot6(own.reduced_error, column), right[row]);
    for (int other = effector.first_shared; other <= index; ++other) {
      FloatPack& entry = entries[columns[other].shared];
      store(load(entry) + dot6(reduced_columns[other], column), entry);
    }
  }
}

// By L D L', in place. The right-hand side is eliminated as one more row. No pivot is truly
// below 1.
HWY_INLINE const FloatPack* solve_shared(int size, FloatPack* matrix) {
  std::array<Vec, kMaxShared + 1> column;
  for (int j = 0; j < size; ++j) {
    const Vec inverse = all(1) / hn::Max(load(matrix[at(j, j)]) + all(1), all(1));
    FloatPack* row = matrix + at(j + 1, 0);
    for (int i = j + 1; i <= size; row += ++i) {
      column[i] = load(row[j]);
      const Vec ratio = column[i] * inverse;
      store(ratio, row[j]);
      for (int k = j + 1; k <= i; ++k) store(hn::NegMulAdd(ratio, column[k], load(row[k])), row[k]);
    }
  }
  FloatPack* const x = matrix + at(size, 0);
  for (int i = size - 1; i > 0; --i) {
    const Vec known = load(x[i]);
    for (int j = 0; j < i; ++j)
      store(hn::NegMulAdd(load(matrix[at(i, j)]), known, load(x[j])), x[j]);
  }
  return x;
}

HWY_NOINLINE inline void solve_limb_by_limb(const Program& program, Vec damping, RightSide side,
                                            Lanes& lanes) {
  std::ranges::fill(lanes.shared_system, FloatPack());
  EffectorLanes* own = lanes.effectors.data();
  for (const Effector& effector : program.effectors) {
    const LowerTriangle factors = factor(program, effector, lanes, damping);
    store_all(factors, own->factors);
    store_all(substitute_forward(factors, error_left(program, effector, *own, side, lanes)),
              own->reduced_error);
    add_to_shared(program, effector, factors, *own++, lanes);
  }
  const FloatPack* x =
      solve_shared(static_cast<int>(program.shared.size()), lanes.shared_system.data());

  // A shared number in the active set has no x. Its part of J' y tells when to release it.
  for (const int number : program.shared) store(all(0), lanes.numbers[number].step);
  own = lanes.effectors.data();
  for (const Effector& effector : program.effectors) {
    Vec6 reduced = load_all(own->reduced_error);
    for (int index = effector.first_shared; index < effector.end_column; ++index) {
      subtract_column(lanes.reduced_columns[index], load(x[program.columns[index].shared]),
                      reduced);
    }
    const Vec6 y = finish_effector(program, effector, load_all(own++->factors), reduced, lanes);
    for (int index = effector.first_shared; index < effector.end_column; ++index) {
      NumberLanes& number = lanes.numbers[program.columns[index].number];
      store(hn::IfThenElse(load_mask(number.free), load(x[program.columns[index].shared]),
                           load(number.step) + dot6(lanes.columns[index], y)),
            number.step);
    }
  }
}

// Fills in `step` of each number that moves an effector.
HWY_INLINE void solve_step(const Program& program, Vec damping, RightSide side, Lanes& lanes) {
  if (program.effectors.size() > 1) return solve_limb_by_limb(program, damping, side, lanes);
  const Effector& effector = program.effectors.front();
  const LowerTriangle factors = factor(program, effector, lanes, damping);
  const Vec6 error = error_left(program, effector, lanes.effectors.front(), side, lanes);
  finish_effector(program, effector, factors, substitute_forward(factors, error), lanes);
}

}  // namespace rigcast::ik::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
