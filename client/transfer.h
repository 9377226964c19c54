#pragma once

#include <filesystem>
#include <functional>
#include <optional>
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

struct XacroFile {
  std::filesystem::path path;
  std::vector<std::string> arguments;  // Each is name:=value.
};

struct FileOptions {
  // Where package:// addresses are looked for, before ROS_PACKAGE_PATH and AMENT_PREFIX_PATH.
  std::vector<std::filesystem::path> package_paths;
  // Called with each file's name before it is sent.
  std::function<void(const std::string& name)> on_file;
  CallOptions call;
  // Added to the options of a request that loads or edits a rig.
  v1::ImportOptions reading;
  // The one file that is sent as the xacro on PATH expands it. That evaluates the Python in it, so
  // name only a file that the user chose. Default: none.
  std::optional<XacroFile> xacro;
};

// Loads a model and the files that it refers to. `request` gives the name and flags.
v1::LoadRigResponse load_rig(const Client& client, const std::filesystem::path& model,
                             v1::LoadRigRequest request = {}, const FileOptions& options = {});

// Loads the text of a URDF or MJCF model, such as a robot_description, as if it were a file in
// `folder`. The rig's name defaults to the one that the text gives the model.
v1::LoadRigResponse load_rig_text(const Client& client, std::string text,
                                  v1::LoadRigRequest request = {},
                                  const std::filesystem::path& folder = ".",
                                  const FileOptions& options = {});

// Applies edits, sending the files that they name. Relative names start at `folder`.
v1::EditRigResponse edit_rig(const Client& client, v1::EditRigRequest request,
                             const std::filesystem::path& folder = ".",
                             const FileOptions& options = {});

// Adds the motion in a file, such as a BVH, to the rig that `request` names.
v1::AddClipResponse add_clip(const Client& client, const std::filesystem::path& file,
                             v1::AddClipRequest request, const FileOptions& options = {});

}  // namespace rigcast::client
