#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rigcast/v1/asset_service.pb.h"
#include "server/api/call.h"
#include "server/api/semaphore.h"
#include "server/importer/importer.h"
#include "server/operations/rigs.h"

// What the calls that take files share.
namespace rigcast::api {

using SourceFiles = google::protobuf::RepeatedPtrField<v1::SourceFile>;
using Import = std::function<importer::Result(const files::Upload&, const importer::Options&)>;

// Each import or export may take gigabytes, so only a few run at once in the whole process.
Semaphore& imports_and_exports();

// Waits for a permit to import, gathers the request's files, and runs `import` on them.
importer::Result run_import(const journal::AssetStore& assets, const Call& call,
                            const SourceFiles& files, const v1::ImportOptions& choices,
                            const Import& import);

// Adds what SRDF files exclude to the imported rig, with any warnings. Returns the poses that
// they and the model name.
state::NamedPoses apply_srdf_files(const journal::AssetStore& assets, const SourceFiles& files,
                                   importer::Result& imported);

// Gives no more than suits one reply. Files left out are asked for in the next round.
void write_needed(const importer::Result& result,
                  google::protobuf::RepeatedPtrField<std::string>& out);

// The name that a rig or clip takes from its file: "robots/panda.urdf" gives "panda".
std::string default_name(const std::string& file);

}  // namespace rigcast::api
