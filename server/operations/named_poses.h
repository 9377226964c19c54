#pragma once

#include <string>

#include "rigcast/v1/pose_service.pb.h"
#include "server/live/registry.h"

// Poses kept under a name. pose_service.proto says what each of these does.
namespace rigcast::state {

// Stores the values as an asset, and returns the item that is to hold them.
internal::Item store_named_pose(Registry& registry, const std::string& name,
                                const internal::PartialPose& saved, const std::string& user);

// As with_replaced_structure(), and the bones of its named poses take the new rest likewise. A
// robot's saved angles and distances stay as they are.
Contents with_replaced_model(Registry& registry, const Contents& stored,
                             std::shared_ptr<const Structure> structure);

Receipt save_named_pose(Registry& registry, const v1::SaveNamedPoseRequest& request,
                        const std::string& user);
Receipt apply_named_pose(Registry& registry, const v1::ApplyNamedPoseRequest& request,
                         const std::string& user);
Receipt delete_named_pose(Registry& registry, const v1::DeleteNamedPoseRequest& request,
                          const std::string& user);

// The stored pose with the named one laid over it. Joints that have gone since are passed over.
Pose read_named_pose(const journal::AssetStore& assets, const Contents& stored,
                     const std::string& name);

}  // namespace rigcast::state
