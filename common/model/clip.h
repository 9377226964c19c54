#pragma once

#include <string>
#include <vector>

#include <Eigen/Geometry>
#include <cstdint>
#include <optional>
#include "common/model/asset.h"
#include "common/model/joint.h"

namespace rigcast {

enum class Interpolation {
  kLinear,  // Rotations go at a steady rate, the short way round.
  kStep,
  kCubic,   // Hermite spline with the tangents given, as in glTF.
  kSmooth,  // Hermite spline with tangents chosen so that it never overshoots a key.
};

// The keys of one channel of one joint. It holds its first and last values outside its times.
struct Track {
  std::string joint;
  Channel channel = Channel::kValues;
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<double> times_s;       // Strictly increasing; at least one.
  std::vector<double> values;        // The channel's numbers, key after key.
  std::vector<double> in_tangents;   // kCubic only: laid out as `values`, per second.
  std::vector<double> out_tangents;  // The same.
};

inline constexpr double kDefaultPinEaseS = 0.2;

// Holds a node in place for a span of a clip. animation/pinning turns it into keys.
struct ClipPin {
  std::string name;
  std::string node;
  std::string reference;  // The node in whose coordinates the target is. Empty is the world.
  std::optional<Eigen::Vector3d> position;
  std::optional<Eigen::Quaterniond> rotation;
  Eigen::Vector3d point_in_node = Eigen::Vector3d::Zero();
  Range span_s{0, 0};
  double ease_in_s = kDefaultPinEaseS;
  double ease_out_s = kDefaultPinEaseS;
};

// The keyed shapes of a deformable mesh.
struct ShapeTrack {
  struct Handle {
    std::string name;
    std::vector<std::uint32_t> vertices;
    bool is_rigid = false;

    bool operator==(const Handle&) const = default;
    [[nodiscard]] std::size_t width() const { return is_rigid ? 7 : 3; }
  };

  // Its `joint` is the mesh's node. A key is the examples' weights, then each handle's position
  // and, if it is rigid, its quaternion.
  Track keys;
  std::vector<Handle> handles;

  [[nodiscard]] std::size_t handle_width() const;
};

struct Motion {
  std::vector<Track> tracks;
  std::vector<ClipPin> pins;
  std::vector<ShapeTrack> shapes;
};

// Visits the joints' tracks, then the keys of the shapes.
template <class AnyMotion, class Visit>
void for_each_track(AnyMotion& motion, Visit visit) {
  for (auto& track : motion.tracks) visit(track);
  for (auto& shape : motion.shapes) visit(shape.keys);
}

// Puts an instance's path before every joint and node that it names.
void prefix_names(Motion& motion, const std::string& prefix);

struct Clip {
  std::string name;
  Asset<Motion> motion;
};

// The times of the first and last keys; both 0 when there are none.
Range time_span_s(const Motion& motion);

// Throws unless times increase, the arrays agree in size and numbers are finite.
void validate(const Motion& motion);

}  // namespace rigcast
