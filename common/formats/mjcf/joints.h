#pragma once

#include "common/formats/mjcf/model.h"

namespace rigcast::formats::mjcf {

// Of a <joint> or a <freejoint>, which `body` is yet to be given.
BodyJoint read_joint(const Element& element, JointSettings settings, const Compiler& compiler,
                     const Eigen::Isometry3d& body_from_frame, const Body& body, Reading& reading);

}  // namespace rigcast::formats::mjcf
