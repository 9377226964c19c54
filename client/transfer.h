#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "client/client.h"
#include "rigcast/v1/clip_service.pb.h"
#include "rigcast/v1/rig_service.pb.h"

// Assets, and the calls that send model files.
namespace rigcast::client {

// Returns the hash.
std::string upload_asset(const Client& client, std::string_view bytes,
                         const CallOptions& options = {});

std::string download_asset(const Client& client, const std::string& hash,
                           const CallOptions& options = {});

struct FileOptions {
  // Where package:// addresses are looked for, before ROS_PACKAGE_PATH and AMENT_PREFIX_PATH.
  std::vector<std::filesystem::path> package_paths;
  // Called with each file's name before it is sent.
  std::function<void(const std::string& name)> on_file;
  CallOptions call;
};

// Loads a model and the files that it refers to. `request` gives the name and flags.
v1::LoadRigResponse load_rig(const Client& client, const std::filesystem::path& model,
                             v1::LoadRigRequest request = {}, const FileOptions& options = {});

// Applies edits, sending the files that they name. Relative names start at `folder`.
v1::EditRigResponse edit_rig(const Client& client, v1::EditRigRequest request,
                             const std::filesystem::path& folder = ".",
                             const FileOptions& options = {});

// Adds the motion in a file, such as a BVH, to the rig that `request` names.
v1::AddClipResponse add_clip(const Client& client, const std::filesystem::path& file,
                             v1::AddClipRequest request, const FileOptions& options = {});

}  // namespace rigcast::client
