// A node's world transform in each lane, in two forms with the same operations. Included once for
// each instruction set.
#if defined(RIGCAST_BATCH_FK_FRAMES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_BATCH_FK_FRAMES_INL_H_
#undef RIGCAST_BATCH_FK_FRAMES_INL_H_
#else
#define RIGCAST_BATCH_FK_FRAMES_INL_H_
#endif

#include <array>

#include "common/kinematics/batch/program.h"
#include "common/simd/geometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::batch_fk::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;
using Slot = std::array<simd::Pack, 12>;

struct RigidFrame {
  Vec3 position;
  Quat rotation;
};

struct AffineFrame {
  Vec3 position;
  Mat3 linear;
};

HWY_INLINE void set_identity(RigidFrame& frame) {
  frame = {all3({0, 0, 0}), {all3({0, 0, 0}), all(1)}};
}
HWY_INLINE void set_identity(AffineFrame& frame) {
  frame = {all3({0, 0, 0}), {all3({1, 0, 0}), all3({0, 1, 0}), all3({0, 0, 1})}};
}

HWY_INLINE void read_slot(const Slot& slot, RigidFrame& frame) {
  frame = {load3(&slot[0]), {load3(&slot[3]), load(slot[6])}};
}
HWY_INLINE void read_slot(const Slot& slot, AffineFrame& frame) {
  frame = {load3(&slot[0]), {load3(&slot[3]), load3(&slot[6]), load3(&slot[9])}};
}

HWY_INLINE void write_slot(const RigidFrame& frame, Slot& slot) {
  store3(frame.position, &slot[0]);
  store3(frame.rotation.xyz, &slot[3]);
  store(frame.rotation.w, slot[6]);
}
HWY_INLINE void write_slot(const AffineFrame& frame, Slot& slot) {
  store3(frame.position, &slot[0]);
  store3(frame.linear[0], &slot[3]);
  store3(frame.linear[1], &slot[6]);
  store3(frame.linear[2], &slot[9]);
}

HWY_INLINE void translate(const Vec3& offset, RigidFrame& frame) {
  frame.position = sum(frame.position, times(frame.rotation, offset));
}
HWY_INLINE void translate(const Vec3& offset, AffineFrame& frame) {
  frame.position = sum(frame.position, times(frame.linear, offset));
}

HWY_INLINE void rotate(const Quat& rotation, RigidFrame& frame) {
  frame.rotation = times(frame.rotation, rotation);
}
HWY_INLINE void rotate(const Quat& rotation, AffineFrame& frame) {
  frame.linear = times(frame.linear, to_matrix(rotation));
}

HWY_INLINE void turn_about_z(Vec angle_rad, RigidFrame& frame) {
  const auto [sin, cos] = sin_cos(angle_rad * all(0.5));
  const Quat& q = frame.rotation;
  frame.rotation = {add_scaled(q.xyz, cos, scaled({q.xyz[1], hn::Neg(q.xyz[0]), q.w}, sin)),
                    hn::NegMulAdd(q.xyz[2], sin, q.w * cos)};
}
HWY_INLINE void turn_about_z(Vec angle_rad, AffineFrame& frame) {
  const auto [sin, cos] = sin_cos(angle_rad);
  const Mat3& m = frame.linear;
  frame.linear = {add_scaled(m[1], sin, scaled(m[0], cos)),
                  add_scaled(m[0], hn::Neg(sin), scaled(m[1], cos)), m[2]};
}

HWY_INLINE void apply_linear(const Transform& transform, RigidFrame& frame) {
  const std::array<double, 4>& q = transform.rotation;
  rotate({all3({q[0], q[1], q[2]}), all(q[3])}, frame);
}
HWY_INLINE void apply_linear(const Transform& transform, AffineFrame& frame) {
  const std::array<Triple, 3>& columns = transform.linear_columns;
  frame.linear = times(frame.linear, Mat3{all3(columns[0]), all3(columns[1]), all3(columns[2])});
}

HWY_INLINE Quat orientation(const RigidFrame& frame) { return frame.rotation; }

// nearest_rotation() by Newton's iteration X <- (X + X^-T) / 2. After one step no singular value
// is below 1, so a determinant of 1 shows that all are. A lane that has got there is left alone.
HWY_INLINE Quat orientation(const AffineFrame& frame) {
  constexpr int kMaxSteps = 12;
  const Mat3& m = frame.linear;
  const Vec shrink = hn::Sqrt(all(3) / (dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2])));
  const Vec mirror = hn::CopySign(shrink, dot(m[0], cross(m[1], m[2])));
  Mat3 x = {scaled(m[0], mirror), scaled(m[1], shrink), scaled(m[2], shrink)};

  Mask unsettled = hn::FirstN(Tag(), kLanes);
  for (int step = 0; step < kMaxSteps; ++step) {
    const Mat3 cofactors = {cross(x[1], x[2]), cross(x[2], x[0]), cross(x[0], x[1])};
    const Vec determinant = dot(x[0], cofactors[0]);
    if (step > 0) unsettled = hn::Not(hn::Lt(hn::Abs(determinant - all(1)), all(1e-13)));
    if (!any(unsettled)) break;
    const Vec half_inverse = all(0.5) / determinant;
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      x[k] =
          select(unsettled, sum(scaled(x[k], all(0.5)), scaled(cofactors[k], half_inverse)), x[k]);
    }
  }
  const Quat rotation = to_quaternion(x);
  if (HWY_LIKELY(!any(unsettled))) return rotation;

  Slot in;
  Slot out;
  write_slot(frame, in);
  for (int lane = 0; lane < kLanes; ++lane) {
    std::array<Triple, 3> columns;
    for (int k = 0; k < 9; ++k) columns[k / 3][k % 3] = in[3 + k].lane[lane];
    const std::array<double, 4> exact = nearest_quaternion(columns);
    for (int k = 0; k < 4; ++k) out[k].lane[lane] = exact[k];
  }
  return select(unsettled, Quat{load3(&out[0]), load(out[3])}, rotation);
}

}  // namespace rigcast::batch_fk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
