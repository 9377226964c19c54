#pragma once

#include <Eigen/Geometry>
#include <span>
#include <vector>

#include "common/ik/style/style.h"

// Poses as the vectors y that a style models, and back.
namespace rigcast::style {

// One number or one quaternion of a pose, and the features that it gives.
struct Coordinate {
  enum class Kind {
    kNumber,    // (value - origin) / unit
    kAngle,     // The same, give or take whole turns.
    kRotation,  // log(centre' rotation), give or take whole turns about its own axis.
    kTilt,      // The swing that takes z to centre' rotation' up, which a heading does not change.
  };

  Kind kind = Kind::kNumber;
  int joint = 0;
  int pose_offset = 0;
  int feature = 0;  // Its first.
  double origin = 0;
  double unit = 1;
  Eigen::Quaterniond centre = Eigen::Quaterniond::Identity();
  Eigen::Vector3d up_in_parent = Eigen::Vector3d::UnitZ();

  [[nodiscard]] bool turns() const { return kind == Kind::kRotation || kind == Kind::kTilt; }
  [[nodiscard]] int features() const {
    return kind == Kind::kRotation ? 3 : kind == Kind::kTilt ? 2 : 1;
  }
};

// How many features, and how many numbers of StyleJoint::centre, such a joint has.
int feature_count(JointKind kind, bool motion_root);
int centre_size(JointKind kind, bool motion_root);

// Appends the coordinates of the joint at `index`, with their features after those already there.
void add_coordinates(const Skeleton& skeleton, int index, std::vector<Coordinate>& coordinates);
int feature_count(std::span<const Coordinate> coordinates);

// StyleJoint::centre to and from the coordinates of one joint.
std::vector<double> save_centre(std::span<const Coordinate> coordinates);
void load_centre(std::span<const double> centre, std::span<Coordinate> coordinates);

// Of all the features that describe a pose, gives those nearest to what `features` held before.
void measure_features(std::span<const Coordinate> coordinates, std::span<const double> pose,
                      Eigen::Ref<Eigen::VectorXd> features);

// How a turning coordinate's features, as just measured, change as its node turns about its own
// axes. Rows past the last feature are zero.
Eigen::Matrix3d turn_derivative(const Coordinate& coordinate, std::span<const double> pose,
                                const Eigen::VectorXd& features);

// Gives a pose these features, regardless of limits. A root is tilted by the shortest way.
void place_features(std::span<const Coordinate> coordinates,
                    const Eigen::Ref<const Eigen::VectorXd>& features, std::span<double> pose);

// Between unit vectors. Eigen's own brings in a singular value decomposition.
Eigen::Quaterniond shortest_turn(const Eigen::Vector3d& from, const Eigen::Vector3d& to);

}  // namespace rigcast::style
