#pragma once

#include <Eigen/Core>
#include <string_view>

#include "common/kinematics/skeleton.h"

// What checks of goals and options share. Each throws Error, calling the value `what`.
namespace rigcast::ik {

// Weights and stiffnesses, of which only ratios count.
void require_ratio(double ratio, std::string_view what);
void require_not_negative(double number, std::string_view what);
void require_point(const Eigen::Vector3d& point, std::string_view what);
void require_direction(const Eigen::Vector3d& direction, std::string_view what);
void require_node_or_none(const Skeleton& skeleton, int node);

}  // namespace rigcast::ik
