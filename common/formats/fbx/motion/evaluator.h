#pragma once

#include <vector>

#include "common/formats/fbx/hierarchy.h"
#include "common/model/rotation.h"

namespace rigcast::formats::fbx {

// The values of the rig's joints during one take. A take without drivers gives the saved pose.
class Evaluator {
 public:
  Evaluator(const std::vector<Frame>& frames, const Take& take, Job& job);

  // The numbers of the frame's translation, rotation or scale.
  [[nodiscard]] Eigen::VectorXd values(int frame, Channel channel, double time_s) const;
  [[nodiscard]] Trs transform(int frame, double time_s) const;

  // All on which those numbers depend.
  [[nodiscard]] std::vector<const Driver*> drivers(int frame, Channel channel) const;

 private:
  struct FrameDrivers {
    const Driver* translation;
    const Driver* rotation;
    const Driver* scaling;
  };

  [[nodiscard]] Eigen::Vector3d translation(int frame, double time_s) const;
  [[nodiscard]] Eigen::Quaterniond rotation(int frame, double time_s) const;
  [[nodiscard]] Eigen::Vector3d scale(int frame, double time_s) const;
  [[nodiscard]] Eigen::Vector3d own_scale(int frame, double time_s) const;
  [[nodiscard]] Eigen::Vector3d total_scale(int frame, double time_s) const;

  const std::vector<Frame>& frames_;
  std::vector<FrameDrivers> drivers_;
  Job& job_;
};

}  // namespace rigcast::formats::fbx
