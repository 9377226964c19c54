#include "common/base/error.h"
#include "common/wire/geometry.h"
#include "common/wire/rig.h"

namespace rigcast::wire {

Loop read(const v1::Loop& loop) {
  Loop result{.name = loop.name(),
              .node = loop.node(),
              .other_node = loop.other_node(),
              .holds_rotation = loop.has_frames()};
  in_context("loop", loop.name().empty() ? loop.node() : loop.name(), [&] {
    if (loop.has_frames()) {
      result.node_from_joint.matrix() = read(loop.frames().frame()).matrix();
      result.other_from_joint.matrix() = read(loop.frames().other_frame()).matrix();
    } else {
      result.node_from_joint.translation() = read(loop.points().point(), "the point");
      result.other_from_joint.translation() = read(loop.points().other_point(), "the other point");
    }
  });
  return result;
}

void write(const Loop& loop, v1::Loop& out) {
  out.set_name(loop.name);
  out.set_node(loop.node);
  out.set_other_node(loop.other_node);
  if (loop.holds_rotation) {
    v1::Loop::Frames& frames = *out.mutable_frames();
    write(Eigen::Affine3d(loop.node_from_joint), *frames.mutable_frame());
    write(Eigen::Affine3d(loop.other_from_joint), *frames.mutable_other_frame());
  } else {
    v1::Loop::Points& points = *out.mutable_points();
    write(Eigen::Vector3d(loop.node_from_joint.translation()), *points.mutable_point());
    write(Eigen::Vector3d(loop.other_from_joint.translation()), *points.mutable_other_point());
  }
}

}  // namespace rigcast::wire
