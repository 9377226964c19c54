#pragma once

#include <string>

#include <vector>
#include "common/formats/import.h"
#include "common/kinematics/skeleton.h"

namespace rigcast::formats {

// As import_rig(), but the file may also be bare motion for the joints of `target`, such as a CSV.
// That gives a rig with a clip and no nodes.
Imported import_clip(const files::Upload& upload, const std::string& name, const Skeleton& target);

// The clip of that name or, for an empty name, the only one.
const SkeletonClip& chosen_clip(const Skeleton& source, const std::string& name);

struct FittedClip {
  Motion motion;
  std::vector<std::string> warnings;
};

// A clip of `source`, an imported BVH for instance, for the joints of `target` that have the same
// names. Throws unless `target` has each bone that the clip moves, below the same bone. Other nodes
// may differ. The clip's asset must have its data.
FittedClip fit_clip(const Rig& source, const std::string& clip, const Skeleton& target);

}  // namespace rigcast::formats
