#pragma once

#include <span>
#include <vector>

#include "common/formats/gltf/write/nodes.h"

namespace rigcast::formats {

// One thing that glTF can animate, and the joint that moves it.
struct GlbChannel {
  const SkeletonJoint* joint = nullptr;
  const GlbNode* node = nullptr;
  Channel path = Channel::kTranslation;  // Any but kValues.
  int target = 0;                        // The glTF node.
  int width = 0;
  Slice source;  // The numbers of a pose that it depends on. A track drives all of them or none.

  [[nodiscard]] Eigen::VectorXd value(std::span<const double> pose) const;
};

// Turns a track of a joint into one of a glTF channel: step, linear or cubic.
class CurveBaker {
 public:
  explicit CurveBaker(const ExportJob& job) : job_(job), pose_(job.skeleton.rest_pose) {}

  // Exact wherever glTF has the same curve. Otherwise it is straight between keys that include the
  // track's own and `also_s`, and that are close enough together to follow it.
  Track bake(const GlbChannel& channel, const Track& track, std::span<const double> also_s);

  // Straight between these times.
  Track sample(const GlbChannel& channel, const Track& track, std::span<const double> times_s);

 private:
  struct Point {
    double time_s;
    Eigen::VectorXd source;  // The track's value.
    Eigen::VectorXd value;   // The channel's.
  };

  Eigen::VectorXd value_for(const GlbChannel& channel, const double* source);
  Point point_at(const GlbChannel& channel, const Track& track, double time_s);
  Track convert(const GlbChannel& channel, const Track& track);
  bool is_straight_between(const GlbChannel& channel, const Track& track, const Point& from,
                           const Point& to);

  const ExportJob& job_;
  Pose pose_;
};

}  // namespace rigcast::formats
