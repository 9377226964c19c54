#include "common/formats/rig/read.h"

#include "common/formats/reading/file_names.h"
#include "common/formats/reading/text.h"
#include "common/wire/rig_text.h"

namespace rigcast::formats {

std::optional<ModelFile> read_rig(const std::string& name, std::string_view bytes,
                                  Sources& /*sources*/) {
  // Protobuf ends a comment only at a line feed.
  std::string lines;
  for (std::string_view text = text_of(bytes); !text.empty();) {
    lines.append(take_line(text)).push_back('\n');
  }
  ModelFile file;
  file.rig = with_resolved_names(wire::parse_rig_text(lines, file.start_pose), name);
  return file;
}

MeshFile read_rigmesh(const std::string& /*name*/, std::string_view bytes, Sources& /*sources*/) {
  MeshFile file{.mesh = wire::decode_mesh(bytes)};
  file.primitive_materials.assign(file.mesh.primitives.size(), -1);
  return file;
}

}  // namespace rigcast::formats
