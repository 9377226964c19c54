#pragma once

#include <filesystem>
#include <vector>

#include "client/client.h"
#include "rigcast/v1/export_service.pb.h"

namespace rigcast::client {

struct ExportResult {
  // Which state was exported, and the warnings. Its `file` is the main one; it has no `data`.
  v1::ExportRigResponse summary;
  std::vector<std::filesystem::path> written;  // The main file is last.
};

// Exports the rig that `request` names to `file`, replacing any that is there, and puts its assets
// in a folder beside it. Unless the request names a format, the file's extension does. After a
// failure, for which it throws, the file is as it was.
ExportResult export_rig(const Client& client, const std::filesystem::path& file,
                        v1::ExportRigRequest request, const CallOptions& options = {});

}  // namespace rigcast::client
