#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>

#include "common/kinematics/batch/program.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/kinematics/batch/kernel.cpp"
#include <hwy/foreach_target.h>

#include "common/kinematics/batch/frames-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::batch_fk::HWY_NAMESPACE {
namespace {

template <class Frame>
HWY_INLINE void apply_transform(const Transform& transform, Frame& frame) {
  if (transform.translates) translate(all3(transform.translation), frame);
  if (transform.transforms) apply_linear(transform, frame);
}

template <class Frame>
HWY_INLINE void apply_motion(const Step& step, const simd::Pack* input, Frame& frame) {
  const Vec value = hn::MulAdd(all(step.multiplier), load(*input), all(step.shift));
  if (step.kind == Step::Kind::kTurn) {
    turn_about_z(value, frame);
  } else if (step.kind == Step::Kind::kSlide) {
    translate({all(0), all(0), value}, frame);
  } else if (step.kind == Step::Kind::kTranslate) {
    translate(load3(input), frame);
  } else if (step.kind == Step::Kind::kBall) {
    rotate({load3(input), load(input[3])}, frame);
  } else if constexpr (std::is_same_v<Frame, AffineFrame>) {
    frame.linear = {scaled(frame.linear[0], load(input[0])),
                    scaled(frame.linear[1], load(input[1])),
                    scaled(frame.linear[2], load(input[2]))};
  }
}

// Writes one frame into each of `rows` rows. Its seven numbers go as two runs of four that overlap,
// which takes two stores a row.
HWY_INLINE void write_rows(const Vec3& position, const Quat& rotation, std::size_t rows,
                           std::size_t row_width, double* first_row) {
  const Vec sign = hn::And(rotation.w, all(-0.0));
  const Vec x = hn::Xor(rotation.xyz[0], sign);
  alignas(64) std::array<double, 4 * simd::kMaxLanes> heads;
  alignas(64) std::array<double, 4 * simd::kMaxLanes> tails;
  hn::StoreInterleaved4(position[0], position[1], position[2], x, Tag(), heads.data());
  hn::StoreInterleaved4(x, hn::Xor(rotation.xyz[1], sign), hn::Xor(rotation.xyz[2], sign),
                        hn::Xor(rotation.w, sign), Tag(), tails.data());
#pragma GCC unroll 8
  for (std::size_t row = 0; row < kLanes; ++row) {
    if (row == rows) break;
    std::memcpy(first_row + row * row_width, &heads[4 * row], 4 * sizeof(double));
    std::memcpy(first_row + row * row_width + 3, &tails[4 * row], 4 * sizeof(double));
  }
}

template <class Frame>
HWY_NOINLINE void run_steps(const Program& program, std::size_t rows, double* frames,
                            Scratch& scratch) {
  const std::size_t frames_width = program.outputs.size() * kFrameWidth;
  const simd::Pack* inputs = scratch.inputs.data();
  Slot* slots = scratch.slots.data();
  const Output* output = program.outputs.data();
  Frame frame;
  set_identity(frame);
  for (const Step& step : program.steps) {
    if (step.kind != Step::Kind::kWorld) {
      read_slot(slots[step.parent_slot], frame);
      apply_transform(step.parent_from_base, frame);
      apply_motion(step, inputs + step.input, frame);
    }
    write_slot(frame, slots[step.slot]);
    for (const Output* end = output + step.outputs; output != end; ++output) {
      read_slot(slots[step.slot], frame);
      apply_transform(output->link_from_node, frame);
      write_rows(frame.position, orientation(frame), rows, frames_width,
                 frames + output->place * kFrameWidth);
    }
  }
}

}  // namespace

void run_in_lanes(const Program& program, std::span<const double> values, std::span<double> frames,
                  Scratch& scratch) {
  const std::size_t frames_width = program.outputs.size() * kFrameWidth;
  const std::size_t all_rows = frames.size() / frames_width;
  for (std::size_t first = 0; first < all_rows; first += kLanes) {
    const std::size_t rows = std::min<std::size_t>(kLanes, all_rows - first);
    for (std::size_t lane = 0; lane < rows; ++lane) {
      const double* row = values.data() + (first + lane) * program.row_width;
      simd::Pack* input = scratch.inputs.data();
      for (const int column : program.input_columns) input++->lane[lane] = row[column];
    }
    if (program.rigid) {
      run_steps<RigidFrame>(program, rows, &frames[first * frames_width], scratch);
    } else {
      run_steps<AffineFrame>(program, rows, &frames[first * frames_width], scratch);
    }
  }
}

}  // namespace rigcast::batch_fk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rigcast::batch_fk {

HWY_EXPORT(run_in_lanes);

void run_program(const Program& program, std::span<const double> values, std::span<double> frames,
                 Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(run_in_lanes)(program, values, frames, scratch);
}

}  // namespace rigcast::batch_fk
#endif
