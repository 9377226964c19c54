#include "common/formats/reading/file_names.h"

#include "common/formats/reading/asset_library.h"
#include "common/formats/reading/sources.h"

namespace rigcast::formats {

void resolve_names(ExampleSources& examples, const std::string& referrer) {
  for (std::string& file : examples.files) file = resolve_name(referrer, file);
}

Rig with_resolved_names(Rig rig, const std::string& referrer) {
  for_each_asset(rig, [&](auto& asset) {
    if (is_unread(asset)) asset.file = resolve_name(referrer, asset.file);
  });
  for_each_shape(rig, [&](Shape& shape) {
    auto* mesh = std::get_if<MeshShape>(&shape.geometry);
    if (mesh != nullptr && mesh->examples) resolve_names(*mesh->examples, referrer);
  });
  for (Part& part : rig.parts) {
    if (!part.file.empty()) part.file = resolve_name(referrer, part.file);
  }
  return rig;
}

}  // namespace rigcast::formats
