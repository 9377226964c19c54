#pragma once

#include <string>

#include "formats/import.h"
#include "kinematics/skeleton.h"

namespace rigcast::formats {

// As import_rig(), but the file may also be a CSV of the joint values of `target`. That gives a rig
// with a clip and no nodes.
Imported import_clip(const files::Upload& upload, const std::string& name, const Skeleton& target);

// The one clip of `source`, an imported BVH for instance, under a new name, to be added to the
// clips of `target`'s rig. Throws unless `target` has each joint of `source`, below the same
// joint. The clip's asset need not have its data.
Clip further_clip(const Rig& source, const Skeleton& target, const std::string& name);

}  // namespace rigcast::formats
