// Any description is either refused by compile() with an Error, or makes a sound skeleton. The
// bytes steer a generator with few names, so that references, cycles and collisions are common.

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "exercise.h"
#include "kinematics/pose.h"
#include "kinematics/skinning.h"
#include "model/error.h"

namespace rigcast::fuzz {
namespace {

// Once the bytes run out every choice is 0, which is always the plainest.
class RigMaker {
 public:
  explicit RigMaker(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  Rig rig() {
    Rig made{.graph = graph()};
    for (int i = pick(4); i > 0; --i) made.parts.push_back({.name = name(), .graph = graph()});
    for (int i = pick(3); i > 0; --i) made.materials.push_back({.name = name()});
    if (rarely()) made.size = number();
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

  std::string name() {
    static const std::array<const char*, 12> kNames{"",  "a",   "b",   "c",     "d",  "e",
                                                    "f", "a/a", "a/b", "a/b/c", "b/", "/"};
    return kNames.at(pick(kNames.size()));
  }

  double number() {
    static constexpr std::array kNumbers{
        0.0,    1.0,        -1.0,        0.5,
        2.0,    3.14,       1e12,        -1e12,
        1e-12,  1e-160,     1e300,       5e-324,
        -0.001, kUnbounded, -kUnbounded, std::numeric_limits<double>::quiet_NaN()};
    return kNumbers.at(pick(kNumbers.size()));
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

  Joint joint() {
    Joint made{.name = name(), .kind = static_cast<JointKind>(pick(9))};
    if (rarely()) made.axis = vector();
    if (rarely()) made.second_axis = vector();
    for (int i = pick(4); i > 0; --i) made.limits.at(i - 1) = {number(), number()};
    if (rarely()) made.rotation_limits = {vector(), number(), {number(), number()}};
    if (rarely()) made.mimic = Mimic{name(), number(), number()};
    if (rarely()) made.rest = numbers(pick(13));
    made.motion_root = rarely();
    return made;
  }

  MeshShape mesh() {
    Primitive triangle{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}};
    triangle.influences = pick(2);
    triangle.skin_joints.assign(3 * triangle.influences, pick(4));
    triangle.skin_weights.assign(3 * triangle.influences, 1);
    for (int i = pick(3); i > 0; --i) {
      triangle.morph_targets.push_back({.positions = std::vector<float>(9 * pick(2), 1)});
    }
    const auto data = std::make_shared<const Mesh>(Mesh{{triangle}});
    validate(*data);
    return {.asset = {.data = data}, .materials = std::vector(pick(3), name())};
  }

  Node node() {
    Node made{.name = name(), .parent = name(), .parent_from_joint = transform()};
    if (pick(2) == 1) made.joint = joint();
    if (rarely()) made.part = name();
    if (rarely()) made.material = name();
    if (rarely()) made.skin = name();
    if (rarely()) made.shapes.push_back({mesh(), transform()});
    if (rarely()) made.shapes.push_back({Capsule{number(), number()}, transform()});
    if (rarely()) made.mass_kg = number();
    return made;
  }

  Clip clip() {
    Motion motion;
    for (int i = pick(3); i > 0; --i) {
      Track track{.joint = name(),
                  .channel = static_cast<Channel>(pick(5)),
                  .interpolation = static_cast<Interpolation>(pick(4)),
                  .times_s = numbers(1 + pick(3))};
      const int count = static_cast<int>(track.times_s.size()) * (1 + pick(4));
      track.values = numbers(count);
      if (track.interpolation == Interpolation::kCubic) {
        track.in_tangents = numbers(count);
        track.out_tangents = numbers(count);
      }
      motion.tracks.push_back(std::move(track));
    }
    validate(motion);
    return {name(), {.data = std::make_shared<const Motion>(std::move(motion))}};
  }

  Graph graph() {
    Graph made;
    for (int i = pick(7); i > 0; --i) made.nodes.push_back(node());
    for (int i = pick(3); i > 0; --i) {
      Skin& skin = made.skins.emplace_back(Skin{.name = name()});
      for (int k = pick(4); k > 0; --k) {
        skin.nodes.push_back(name());
        if (!rarely()) skin.node_from_mesh.push_back(transform());
      }
    }
    for (int i = pick(3); i > 0; --i) made.clips.push_back(clip());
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
