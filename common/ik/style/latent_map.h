#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "common/ik/style/style.h"

// A style's latent space seen in two dimensions. Map points run from 0 to 1 on both axes, and the
// map is square.
namespace rigcast::style {

inline constexpr int kMaxMapResolution = 256;

struct LatentMap {
  int resolution = 0;
  // The log-likelihood of the pose at each cell's middle, scaled to run from 0 to 1. The cell
  // (column, row) is at row * resolution + column, and x grows with the column.
  std::vector<float> likelihood;
  std::vector<Eigen::Vector2d> examples;  // Where training poses lie, in no useful order.
};

// Throws unless the resolution is from 2 to kMaxMapResolution.
LatentMap draw_map(const Prior& prior, int resolution);

// Throws unless the point is finite. One outside the map is moved to its edge.
std::vector<double> latent_at(const Prior& prior, const Eigen::Vector2d& map_point);
// May lie outside the map. Throws for a latent point of the wrong size.
Eigen::Vector2d map_point_of(const Prior& prior, std::span<const double> latent);

// The skeleton's joints that the style poses, in order.
std::span<const int> styled_joints(const Prior& prior);

// Gives those joints of a whole pose their likeliest values at a latent point, within their limits.
// A motion root keeps its position and heading. `skeleton` is the one the prior was made for.
void pose_at(const Skeleton& skeleton, const Prior& prior, std::span<const double> latent,
             std::span<double> pose);

}  // namespace rigcast::style
