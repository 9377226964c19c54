#include "common/collision/motion/course.h"

#include <algorithm>
#include <cmath>

#include "common/kinematics/travel.h"

namespace rigcast::collision {

void set_steady_rates(const Skeleton& skeleton, std::span<const double> from,
                      std::span<const double> to, std::vector<double>& rates,
                      std::vector<int>& moving_joints) {
  rates.resize(from.size());
  for (std::size_t at = 0; at < from.size(); ++at) rates[at] = std::abs(to[at] - from[at]);
  moving_joints.clear();
  for (int index = 0; index < std::ssize(skeleton.joints); ++index) {
    const SkeletonJoint& joint = skeleton.joints[index];
    const auto own = std::span(rates).subspan(joint.offset, joint.width);
    if (std::ranges::all_of(own, [](double rate) { return rate == 0; })) continue;
    moving_joints.push_back(index);
    if (const Slice rotation = channel_slice(joint, Channel::kRotation); rotation.width > 0) {
      own[rotation.offset] = travel_between(joint, from, to).turn_rad;
    }
  }
}

}  // namespace rigcast::collision
