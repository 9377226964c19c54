#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/formats/reading/mesh_file.h"
#include "common/formats/reading/model_file.h"

namespace rigcast::formats {

// A .rig file. The files that it names are not read.
std::optional<ModelFile> read_rig(const std::string& name, std::string_view bytes,
                                  Sources& sources);

// A mesh in its stored form, as write_rig() puts it beside a .rig file.
MeshFile read_rigmesh(const std::string& name, std::string_view bytes, Sources& sources);

}  // namespace rigcast::formats
