#pragma once

#include <Eigen/Geometry>
#include <string_view>

#include "rigcast/v1/geometry.pb.h"

// Readers refuse NaN, infinity and a zero quaternion; `what` names the field to the user.
namespace rigcast::wire {

double read(double number, std::string_view what);
Eigen::Vector3d read(const v1::Vector3& vector, std::string_view what);
Eigen::Quaterniond read(const v1::Quaternion& rotation, std::string_view what);  // Normalised.
Eigen::Affine3d read(const v1::Transform& transform);

void write(const Eigen::Vector3d& vector, v1::Vector3& out);
void write(const Eigen::Quaterniond& rotation, v1::Quaternion& out);
void write(const Eigen::Affine3d& transform, v1::Transform& out);  // Reads back bit for bit.

}  // namespace rigcast::wire
