#pragma once

#include <functional>
#include <string>
#include <vector>

#include "importer/importer.h"
#include "rigcast/v1/asset_service.pb.h"
#include "rpc/call.h"

// What the calls that take files share.
namespace rigcast::rpc {

using SourceFiles = google::protobuf::RepeatedPtrField<v1::SourceFile>;
using Import = std::function<importer::Result(const files::Upload&, const importer::Options&)>;

// Waits for its turn among imports, gathers the request's files, and runs `import` on them.
importer::Result run_import(const journal::AssetStore& assets, const Call& call,
                            const SourceFiles& files, const Import& import);

// Gives no more than suits one reply. Files left out are asked for in the next round.
void write_needed(const importer::Result& result,
                  google::protobuf::RepeatedPtrField<std::string>& out);

// The name that a rig or clip takes from its file: "robots/panda.urdf" gives "panda".
std::string default_name(const std::string& file);

}  // namespace rigcast::rpc
