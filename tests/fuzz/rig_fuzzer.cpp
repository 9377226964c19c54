// Any description is either refused by compile() with an Error, or makes a sound skeleton. The
// bytes steer a generator whose every choice is usually sound, so that most inputs get past the
// first checks with one fault or none.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "common/base/error.h"
#include "common/kinematics/pose.h"
#include "common/kinematics/skinning.h"
#include "exercise.h"

namespace rigcast::fuzz {
namespace {

// Once the bytes run out every choice is 0, which is always the plainest.
class RigMaker {
 public:
  explicit RigMaker(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  Rig rig() {
    const int parts = pick(3);
    Rig made{.graph = graph(0, parts), .materials = {{.name = name(0)}}};
    for (int i = 0; i < parts; ++i) {
      made.parts.push_back({.name = name(i), .graph = graph(i + 1, parts)});
    }
    if (oddly()) made.size = number();
    return made;
  }

 private:
  int pick(int choices) {
    if (bytes_.empty()) return 0;
    const int byte = bytes_.front();
    bytes_ = bytes_.subspan(1);
    return byte % choices;
  }

  bool rarely() { return pick(4) == 3; }
  bool oddly() { return pick(128) == 127; }

  // Usually the name of the thing with this index, or none for -1.
  std::string name(int index) {
    static const std::array<const char*, 12> kNames{"a", "b",   "c",   "d",     "e",  "f",
                                                    "",  "a/a", "a/b", "a/b/c", "b/", "/"};
    if (oddly()) return kNames.at(pick(kNames.size()));
    return index < 0 ? "" : kNames.at(index);
  }

  double number() {
    static constexpr std::array kSound{1.0,  0.0,   -1.0,  0.5,    2.0,    3.14,
                                       1e12, -1e12, 1e-12, 1e-160, 5e-324, -0.001};
    static constexpr std::array kUnsound{1e300, kUnbounded, -kUnbounded,
                                         std::numeric_limits<double>::quiet_NaN()};
    return oddly() ? kUnsound.at(pick(kUnsound.size())) : kSound.at(pick(kSound.size()));
  }

  double size() { return oddly() ? number() : std::abs(number()); }

  Range range(double bound) {
    Range made{std::clamp(number(), -bound, bound), std::clamp(number(), -bound, bound)};
    if (made.lower > made.upper && !oddly()) std::swap(made.lower, made.upper);
    return made;
  }

  std::vector<double> numbers(int count) {
    std::vector<double> made(count);
    for (double& each : made) each = number();
    return made;
  }

  Eigen::Vector3d vector() { return Eigen::Vector3d(numbers(3).data()); }

  Eigen::Affine3d transform() {
    Eigen::Affine3d made = Eigen::Affine3d::Identity();
    for (int i = pick(4); i > 0; --i) {
      const int entry = pick(12);
      made.matrix()(entry % 3, entry / 3) = number();
    }
    return made;
  }

  Joint joint(int index) {
    Joint made{.name = name(-1), .kind = static_cast<JointKind>(pick(9))};
    if (rarely()) made.axis = vector();
    if (rarely()) made.second_axis = vector();
    for (int i = pick(4); i > 0; --i) made.limits.at(i - 1) = range(kUnbounded);
    if (rarely()) made.rotation_limits = {vector(), std::min(size(), 3.15), range(3.15)};
    if (index > 0 && (is_scalar(made.kind) ? rarely() : oddly())) {
      made.mimic = Mimic{name(pick(index)), number(), number()};
    }
    if (rarely()) made.rest = numbers(oddly() ? pick(13) : value_count(made));
    made.motion_root = rarely();
    return made;
  }

  MeshShape mesh() {
    Primitive triangle{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}};
    triangle.influences = pick(2);
    triangle.skin_joints.assign(3 * triangle.influences, oddly() ? 3 : 0);
    triangle.skin_weights.assign(3 * triangle.influences, 1);
    for (int i = pick(3); i > 0; --i) {
      triangle.morph_targets.push_back({.positions = std::vector<float>(9 * pick(2), 1)});
    }
    const auto data = std::make_shared<const Mesh>(Mesh{{triangle}});
    validate(*data);
    return {.asset = {.data = data}, .materials = std::vector(pick(3), name(0))};
  }

  Node node(int index) {
    Node made{.name = name(index),
              .parent = name(index - 1 - pick(index + 1)),
              .parent_from_joint = transform()};
    if (!rarely()) made.joint = joint(index);
    if (rarely()) made.material = name(0);
    if (rarely()) made.skin = name(0);
    if (rarely()) made.shapes.push_back({mesh(), transform()});
    if (rarely()) made.shapes.push_back({Capsule{size(), 0}, transform()});
    if (rarely()) made.mass_kg = size();
    return made;
  }

  Track track(const Joint& joint, int index) {
    Track made{.joint = name(index),
               .channel = static_cast<Channel>(pick(5)),
               .interpolation = static_cast<Interpolation>(pick(4)),
               .times_s = numbers(1 + pick(3))};
    std::erase_if(made.times_s, [](double time_s) { return std::isnan(time_s); });
    if (!oddly()) std::ranges::sort(made.times_s);
    const int width = oddly() ? pick(5) : channel_slice(joint, made.channel).width;
    const int count = static_cast<int>(made.times_s.size()) * width;
    made.values = numbers(count);
    if (made.interpolation == Interpolation::kCubic) {
      made.in_tangents = numbers(count);
      made.out_tangents = numbers(count);
    }
    return made;
  }

  // Its nodes usually instance only the parts from `first_part` to before `parts`.
  Graph graph(int first_part, int parts) {
    Graph made;
    Motion motion;
    const int nodes = 1 + pick(5);
    for (int i = 0; i < nodes; ++i) {
      Node& added = made.nodes.emplace_back(node(i));
      added.part =
          name(first_part < parts && rarely() ? first_part + pick(parts - first_part) : -1);
      if (!added.joint || !rarely()) continue;
      Track keys = track(*added.joint, i);
      if (!keys.values.empty() || oddly()) motion.tracks.push_back(std::move(keys));
    }
    made.skins.push_back({name(0), {name(pick(nodes))}, std::vector(oddly() ? 0 : 1, transform())});
    validate(motion);
    made.clips.push_back({name(0), {.data = std::make_shared<const Motion>(std::move(motion))}});
    return made;
  }

  std::span<const std::uint8_t> bytes_;
};

}  // namespace
}  // namespace rigcast::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::optional<rigcast::Skeleton> skeleton;
  try {
    skeleton = rigcast::compile(rigcast::fuzz::RigMaker({data, size}).rig());
  } catch (const rigcast::Error&) {
    return 0;
  }
  rigcast::fuzz::exercise(*skeleton);
  for (const rigcast::SkeletonJoint& joint : skeleton->joints) {
    rigcast::fuzz::require(rigcast::within_limits(joint, skeleton->rest_pose));
  }
  rigcast::world_bounds(*skeleton, skeleton->rest_pose);
  return 0;
}
