#pragma once

#include <string>

#include "rigcast/v1/humanoid_service.pb.h"
#include "viewer/session/session.h"

// The calls behind the Body tab. Each job ends with what to tell the user.
namespace rigcast::viewer {

Session::Job mirror_job(const std::string& rig, v1::Mirroring mirroring,
                        const std::string& subtree);
Session::Job take_pose_job(const std::string& rig, const std::string& source);

// These two play the clip that they make. The first takes the clip that the source is playing, else
// its first.
Session::Job take_clip_job(const std::string& rig, const std::string& source);
Session::Job lock_feet_job(const std::string& rig, const std::string& clip);

}  // namespace rigcast::viewer
