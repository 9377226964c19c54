#include "common/formats/fbx/motion/curve.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "common/base/error.h"
#include "common/model/validate.h"

namespace rigcast::formats::fbx {
namespace {

using Key = Curve::Key;
using Segment = Curve::Segment;

// The bits of KeyAttrFlags.
enum KeyFlag : std::uint32_t {
  kConstantKey = 0x2,
  kCubicKey = 0x8,
  kConstantNext = 0x100,
  kTcbTangent = 0x200,
  kUserTangent = 0x400,
  kClampedTangent = 0x1000,
  kTimeIndependent = 0x2000,
  kProgressiveClamp = 0x4000,
  kWeightedOut = 0x100'0000,
  kWeightedNextIn = 0x200'0000,
  kVelocities = 0x3000'0000,
};

// What a run of keys has in common.
struct KeyStyle {
  std::uint32_t flags = 0;
  // The slope out of the key, the slope into the next, and two pairs of 16-bit fractions: those
  // tangents' weights, and their velocities. For a TCB key: tension, continuity and bias.
  std::array<float, 4> data{};

  [[nodiscard]] bool has(KeyFlag flag) const { return (flags & flag) != 0; }
  [[nodiscard]] double weight(int half) const {
    return std::min((std::bit_cast<std::uint32_t>(data[2]) >> (16 * half) & 0xFFFF) / 9999.0, 1.0);
  }
  [[nodiscard]] Segment segment() const {
    if (has(kConstantKey)) return has(kConstantNext) ? Segment::kHoldNext : Segment::kHold;
    return has(kCubicKey) ? Segment::kCubic : Segment::kLinear;
  }
};

std::uint32_t bits_of(double number) {
  if (!(number >= INT32_MIN && number <= UINT32_MAX)) refuse("{} is not 32 bits", number);
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
}

// One for each key.
std::vector<KeyStyle> read_styles(const Record& record, std::size_t keys, Job& job) {
  const std::vector<double> flags = job.numbers(record["KeyAttrFlags"]);
  const std::vector<double> runs = job.numbers(record["KeyAttrRefCount"]);
  std::vector<double> data = job.numbers(record["KeyAttrDataFloat"]);
  if (runs.size() != flags.size()) refuse("its KeyAttrRefCount does not match its KeyAttrFlags");
  data.resize(4 * flags.size());
  // From 7.2 an ASCII file spells each of these floats as the integer that has its bits.
  const Document& document = job.scene().document();
  const bool as_bits = !document.is_binary && document.version >= 7200 &&
                       std::ranges::all_of(data, [](double x) { return x == std::floor(x); });
  std::vector<KeyStyle> styles;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    KeyStyle style{.flags = bits_of(flags[run])};
    for (std::size_t i = 0; i < 4; ++i) {
      const double number = data[4 * run + i];
      style.data[i] = as_bits ? std::bit_cast<float>(bits_of(number)) : static_cast<float>(number);
    }
    styles.resize(std::min(keys, styles.size() + bits_of(runs[run])), style);
  }
  styles.resize(keys, styles.empty() ? KeyStyle() : styles.back());
  return styles;
}

double chord_slope(const Key& from, const Key& to) {
  return to.time_s > from.time_s ? (to.value - from.value) / (to.time_s - from.time_s) : 0;
}

// The file does not store an automatic tangent. At either end, `before` or `after` is `key`.
double automatic_slope(const Key& before, const Key& key, const Key& after, const KeyStyle& style) {
  const double in = chord_slope(before, key);
  const double out = chord_slope(key, after);
  const bool is_end = before.time_s == key.time_s || after.time_s == key.time_s;
  if (is_end) return style.has(kProgressiveClamp) ? 0 : in + out;
  if (style.has(kClampedTangent) && in * out == 0) return 0;

  double slope = chord_slope(before, after);
  if (!style.has(kTimeIndependent)) {
    const double share = (key.time_s - before.time_s) / (after.time_s - before.time_s);
    slope = (slope + std::lerp(in, out, share)) / 2;
  }
  if (!style.has(kProgressiveClamp)) return slope;
  // Neither handle may pass the value of the key that it points toward.
  if (in * out <= 0) return 0;
  const auto steepest = [&](double chord, double weight) {
    return weight > 0 ? std::min(std::abs(slope), std::abs(chord) / weight) : 0;
  };
  return std::copysign(std::min(steepest(in, key.in.weight), steepest(out, key.out.weight)), slope);
}

// Kochanek and Bartels's spline. An end has only one chord to go by.
void set_tcb_slopes(const Key& before, Key& key, const Key& after, const KeyStyle& style) {
  const double tension = style.data[0];
  const double continuity = style.data[1];
  const double bias = style.data[2];
  const double gain = (1 - tension) * (&before == &key || &after == &key ? 1 : 0.5);
  const double in = gain * (1 + bias) * chord_slope(before, key);
  const double out = gain * (1 - bias) * chord_slope(key, after);
  key.in.slope_per_s = (1 - continuity) * in + (1 + continuity) * out;
  key.out.slope_per_s = (1 + continuity) * in + (1 - continuity) * out;
}

void set_stored_tangents(std::span<Key> keys, std::span<const KeyStyle> styles) {
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    const KeyStyle& style = styles[i];
    if (keys[i].segment != Segment::kCubic) {
      keys[i + 1].in.slope_per_s = chord_slope(keys[i], keys[i + 1]);
    } else if (!style.has(kTcbTangent)) {
      keys[i].out.slope_per_s = style.data[0];
      keys[i + 1].in.slope_per_s = style.data[1];
      if (style.has(kWeightedOut)) keys[i].out.weight = style.weight(0);
      if (style.has(kWeightedNextIn)) keys[i + 1].in.weight = style.weight(1);
    }
  }
}

void set_derived_tangents(std::span<Key> keys, std::span<const KeyStyle> styles) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    Key& key = keys[i];
    const Key& before = keys[i > 0 ? i - 1 : i];
    const Key& after = keys[std::min(i + 1, keys.size() - 1)];
    if (key.segment != Segment::kCubic) continue;
    if (styles[i].has(kTcbTangent)) {
      set_tcb_slopes(before, key, after, styles[i]);
    } else if (!styles[i].has(kUserTangent)) {
      key.in.slope_per_s = key.out.slope_per_s = automatic_slope(before, key, after, styles[i]);
    }
  }
}

// The name of a kind of tangent whose shape is not known, or null.
const char* unknown_tangent(const KeyStyle& style) {
  if (style.segment() != Segment::kCubic || style.has(kTcbTangent)) return nullptr;
  if (style.has(kVelocities) && std::bit_cast<std::uint32_t>(style.data[3]) != 0) {
    return "tangents with velocities";
  }
  const bool is_biased =
      !style.has(kUserTangent) && !style.has(kTimeIndependent) && std::abs(style.data[0]) > 1e-4;
  return is_biased ? "automatic tangents with a bias" : nullptr;
}

bool extends(const Record& extrapolation) {
  const Record& type = extrapolation["Type"];
  if (!type.exists()) return false;
  return type.text().empty() ? type.integer() != 'C' : type.text() != "C";
}

double bezier(double p0, double p1, double p2, double p3, double u) {
  const double v = 1 - u;
  return v * v * (v * p0 + 3 * u * p1) + u * u * (3 * v * p2 + u * p3);
}

double cubic_between(const Key& from, const Key& to, double fraction) {
  double u = fraction;
  // With other weights time is a cubic too, and has to be inverted.
  if (from.out.weight != 1.0 / 3 || to.in.weight != 1.0 / 3) {
    u = 0;
    for (int halvings = 1; halvings <= 32; ++halvings) {
      const double next = u + std::ldexp(1.0, -halvings);
      if (bezier(0, from.out.weight, 1 - to.in.weight, 1, next) <= fraction) u = next;
    }
  }
  const double duration_s = to.time_s - from.time_s;
  const double rise = to.value - from.value;
  return from.value + bezier(0, from.out.slope_per_s * from.out.weight * duration_s,
                             rise - to.in.slope_per_s * to.in.weight * duration_s, rise, u);
}

bool changes_between(const Key& from, const Key& to) {
  return from.value != to.value ||
         (from.segment == Segment::kCubic && (from.out.slope_per_s != 0 || to.in.slope_per_s != 0));
}

}  // namespace

double Curve::at(double time_s) const {
  const auto to = std::ranges::upper_bound(keys, time_s, {}, &Key::time_s);
  if (to == keys.begin()) return to->value;
  const Key& from = *std::prev(to);
  if (to == keys.end() || time_s == from.time_s || from.segment == Segment::kHold) {
    return from.value;
  }
  if (from.segment == Segment::kHoldNext) return to->value;
  const double fraction = (time_s - from.time_s) / (to->time_s - from.time_s);
  return from.segment == Segment::kCubic ? cubic_between(from, *to, fraction)
                                         : std::lerp(from.value, to->value, fraction);
}

bool Curve::varies() const {
  return std::ranges::adjacent_find(keys, changes_between) != keys.end();
}

bool Curve::is_sparse(double frame_s) const {
  return std::ranges::adjacent_find(keys, [&](const Key& from, const Key& to) {
           return spans_frames(to.time_s - from.time_s, frame_s) && changes_between(from, to);
         }) != keys.end();
}

void Curve::add_corners(std::vector<double>& times_s) const {
  constexpr double kJumpS = 1e-5;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    times_s.push_back(keys[i].time_s);
    if (i == 0 || keys[i].value == keys[i - 1].value) continue;
    const Key& from = keys[i - 1];
    if (from.segment == Segment::kHold || from.time_s == keys[i].time_s) {
      times_s.push_back(keys[i].time_s - kJumpS);
    } else if (from.segment == Segment::kHoldNext) {
      times_s.push_back(from.time_s + kJumpS);
    }
  }
}

Curve read_curve(const Object& object, Job& job) {
  const Record& record = object.record;
  job.spend(record.children.size());
  const std::vector<double> ticks = job.numbers(record["KeyTime"]);
  const std::vector<double> values = job.numbers(record["KeyValueFloat"]);
  if (ticks.size() != values.size()) {
    refuse("a curve has {} times for {} values", ticks.size(), values.size());
  }
  require_finite(values, "a curve");
  job.spend(ticks.size() * sizeof(Key) / sizeof(double));
  const std::vector<KeyStyle> styles = read_styles(record, ticks.size(), job);

  Curve curve{.keys = std::vector<Key>(ticks.size()),
              .extends_before = extends(record["Pre-Extrapolation"]),
              .extends_after = extends(record["Post-Extrapolation"])};
  for (std::size_t i = 0; i < ticks.size(); ++i) {
    const double time_s = ticks[i] / job.scene().ticks_per_s();
    require_finite({&time_s, 1}, "a key's time");
    curve.keys[i] = {time_s, values[i], styles[i].segment()};
    if (i == 0) continue;
    const double duration_s = time_s - curve.keys[i - 1].time_s;
    if (duration_s < 0) refuse("a curve's keys are out of order at {:g} s", time_s);
    const char* unknown = unknown_tangent(styles[i - 1]);
    if (unknown != nullptr && spans_frames(duration_s, job.scene().frame_s())) {
      refuse("a curve has {}, which are not read; bake the animation on export", unknown);
    }
  }
  set_stored_tangents(curve.keys, styles);
  set_derived_tangents(curve.keys, styles);
  return curve;
}

}  // namespace rigcast::formats::fbx
