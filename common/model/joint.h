#pragma once

#include <Eigen/Core>
#include <array>
#include <limits>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rigcast {

// The comments give the numbers that each kind keeps in a pose. Quaternions are x y z w.
enum class JointKind {
  kFixed,       // None.
  kRevolute,    // Angle about `axis`.
  kContinuous,  // Angle about `axis`, unbounded.
  kPrismatic,   // Distance along `axis`.
  kUniversal,   // Angle about `axis`, then angle about the turned `second_axis`.
  kBall,        // Quaternion.
  kPlanar,      // Distance along `second_axis`, along axis x second_axis; angle about `axis`.
  kFree,        // Translation, quaternion.
  kCharacter,   // Translation, quaternion, scale, then any morph weights.
};

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

struct Range {
  double lower = -kUnbounded;
  double upper = kUnbounded;
};

// Limits on a turn away from the joint's rest rotation: rest^-1 * rotation = swing * twist.
// A swing of 0 makes a hinge about `twist_axis`.
struct RotationLimits {
  Eigen::Vector3d twist_axis = Eigen::Vector3d::UnitX();  // In the node's own coordinates.
  double swing_rad = std::numbers::pi;                    // Half-angle of the cone; pi is no limit.
  Range twist_rad;                                        // Twist is measured from -pi to pi.
};

// value = multiplier * leader + offset, never clamped. Both joints have one degree of freedom.
struct Mimic {
  std::string leader;  // Looked up in the joint's own part instance, then in each enclosing one.
  double multiplier = 1;
  double offset = 0;
};

// How fast a joint may move. A rotation counts by its angle, and each distance by itself.
struct SpeedLimits {
  double turn_rad_per_s = kUnbounded;
  double slide_per_s = kUnbounded;
};

// How a node moves: parent_from_node = Node::parent_from_joint * motion(values).
struct Joint {
  std::string name;  // Empty takes the node's name.
  JointKind kind = JointKind::kFixed;
  Eigen::Vector3d axis = Eigen::Vector3d::UnitZ();  // Any length but zero.
  // Universal and planar. Zero takes the coordinate axis after the one nearest to `axis`.
  Eigen::Vector3d second_axis = Eigen::Vector3d::Zero();
  std::array<Range, 3>
      limits;  // One for each number of a revolute, prismatic, universal or planar.
  RotationLimits rotation_limits;  // Ball, free and character.
  std::optional<Mimic> mimic;
  // The values at rest, laid out as in a pose. Empty is no motion, or the nearest within limits.
  std::vector<double> rest;
  // Whether it carries a whole body. A free joint with no moving joint above it does so anyway.
  bool motion_root = false;
  SpeedLimits speed_limits;
  bool passive = false;  // It has no motor, and moves as its closed loops make it.
};

// A run of a joint's numbers that has one meaning.
enum class Channel { kValues, kTranslation, kRotation, kScale, kWeights };

struct Slice {
  int offset = 0;
  int width = 0;
};

// How many numbers a joint of this description has. A mimic follower keeps none in the pose.
int value_count(const Joint& joint);

// Where a channel lies among the joint's numbers. The width is 0 if the joint has no such channel.
Slice channel_slice(const Joint& joint, Channel channel);

// The numbers that leave a joint of this kind unmoved.
std::vector<double> neutral_values(JointKind kind);

// How many of Joint::limits apply to this kind.
int limit_count(JointKind kind);

// Revolute, continuous or prismatic.
bool is_scalar(JointKind kind);

std::string_view to_string(JointKind kind);
std::string_view to_string(Channel channel);

}  // namespace rigcast
