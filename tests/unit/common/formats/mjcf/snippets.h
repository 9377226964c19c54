#pragma once

#include <string>

#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {

// `world` goes inside <worldbody>, and `sections` before it.
inline std::string mjcf_text(const std::string& world, const std::string& sections = "") {
  return "<mujoco>" + sections + "<worldbody>" + world + "</worldbody></mujoco>";
}

inline Loaded load_mjcf(const std::string& world, const std::string& sections = "",
                        const Files& others = {}) {
  return load("m.xml", mjcf_text(world, sections), others);
}

// Matches a transform whose rotation is this, given in MuJoCo's order to five places.
inline ::testing::Matcher<Eigen::Affine3d> is_turned_wxyz(double w, double x, double y, double z) {
  const Eigen::Quaterniond wanted = Eigen::Quaterniond(w, x, y, z).normalized();
  return ::testing::ResultOf(
      [wanted](const Eigen::Affine3d& transform) {
        return Eigen::Quaterniond(transform.linear()).angularDistance(wanted);
      },
      ::testing::Lt(3e-5));
}

}  // namespace rigcast::formats
