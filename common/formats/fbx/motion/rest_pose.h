#pragma once

#include <vector>

#include "common/formats/fbx/hierarchy.h"
#include "common/model/rotation.h"

namespace rigcast::formats::fbx {

// A file is saved in whatever frame of a take was showing. A character should rest in the pose in
// which its skin was bound, since retargeting and natural posing measure it at rest.
//
// This is that pose, if the saved one differs from it only by moves and turns of bones that takes
// have keys for. Otherwise someone has posed or scaled the model on purpose, and it is `saved`.
std::vector<Trs> choose_rest_pose(const std::vector<Frame>& frames, const std::vector<Trs>& saved,
                                  const std::vector<Take>& takes, Job& job);

}  // namespace rigcast::formats::fbx
