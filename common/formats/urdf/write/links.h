#pragma once

#include <vector>

#include "common/formats/urdf/write/robot.h"
#include "common/formats/writing/job.h"

namespace rigcast::formats::urdf_export {

// Where a node of the rig has gone.
struct NodeLink {
  int link = 0;
  Eigen::Matrix3d link_from_node = Eigen::Matrix3d::Identity();      // The two share their origin.
  Eigen::Isometry3d root_from_link = Eigen::Isometry3d::Identity();  // In the starting pose.
};

struct LinkTree {
  Robot robot;  // Without shapes or materials.
  std::vector<NodeLink> nodes;
  Eigen::Matrix3d root_from_world = Eigen::Matrix3d::Identity();  // To z up and metres.
  Pose start;                                                     // See starting_pose().
};

// A link for each node, with its joint and its mass.
LinkTree make_links(ExportJob& job);

}  // namespace rigcast::formats::urdf_export
