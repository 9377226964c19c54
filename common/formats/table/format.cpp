#include "common/formats/table/format.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "common/base/text.h"
#include "common/files/locate.h"
#include "common/formats/assimp/read.h"
#include "common/formats/bvh/read.h"
#include "common/formats/bvh/write.h"
#include "common/formats/csv/read.h"
#include "common/formats/csv/write.h"
#include "common/formats/fbx/read.h"
#include "common/formats/gltf/read.h"
#include "common/formats/gltf/write/write.h"
#include "common/formats/mjcf/geoms/msh.h"
#include "common/formats/mjcf/read.h"
#include "common/formats/obj/read.h"
#include "common/formats/rig/read.h"
#include "common/formats/rig/write.h"
#include "common/formats/stl/read.h"
#include "common/formats/urdf/read.h"
#include "common/formats/urdf/write/write.h"
#include "common/formats/xml/read.h"

namespace rigcast::formats {
namespace {

// Makes a ModelReader of a reader that returns just a Rig, which then starts in its rest pose.
template <auto Read>
std::optional<ModelFile> at_rest(const std::string& name, std::string_view bytes,
                                 Sources& sources) {
  std::optional<Rig> rig = Read(name, bytes, sources);
  if (!rig) return std::nullopt;
  return ModelFile{.rig = std::move(*rig)};
}

// In the order in which messages list them.
constexpr auto kFormats = std::to_array<Format>({
    {.extension = ".rig", .read_model = read_rig, .write = write_rig},
    {.extension = ".urdf",
     .read_model = at_rest<read_urdf>,
     .prefers_mesh_materials = true,
     .write = write_urdf,
     .options = {.keep_axes = true, .draped = true}},
    // It is URDF if it has no macros. If it has, the reader says what to do.
    {.extension = ".xacro", .read_model = at_rest<read_urdf>, .prefers_mesh_materials = true},
    // It may be URDF. The meshes of the others have no materials that a shape's could override.
    {.extension = ".xml", .read_model = read_xml, .prefers_mesh_materials = true},
    {.extension = ".mjcf", .read_model = read_mjcf},
    {.extension = ".gltf", .read_model = at_rest<read_gltf>, .model_is_mesh = true},
    {.extension = ".glb",
     .read_model = at_rest<read_gltf>,
     .model_is_mesh = true,
     .write = write_glb,
     .options = {.clips = true, .frame_rate = true, .keep_axes = true, .draped = true}},
    {.extension = ".vrm", .read_model = at_rest<read_gltf>, .model_is_mesh = true},
    {.extension = ".fbx", .read_model = at_rest<read_fbx>, .model_is_mesh = true},
    {.extension = ".bvh",
     .read_model = at_rest<read_bvh>,
     .write = write_bvh,
     .options = {.clips = true, .frame_rate = true, .rotation_order = true}},
    {.extension = ".stl", .read_mesh = read_stl},
    {.extension = ".dae", .read_mesh = read_with_assimp},
    {.extension = ".obj", .read_mesh = read_obj, .read_example = read_obj_shape},
    {.extension = ".ply", .read_mesh = read_with_assimp},
    {.extension = ".msh", .read_mesh = read_msh},
    {.extension = ".rigmesh", .read_mesh = read_rigmesh},
    {.extension = ".csv",
     .read_clip = read_csv_clip,
     .write = write_csv,
     .options = {.clips = true, .frame_rate = true, .degrees = true}},
});

constexpr Format kUnknownFormat;

}  // namespace

std::span<const Format> all_formats() { return kFormats; }

const Format& format_with_extension(std::string_view extension) {
  const auto* const found = std::ranges::find(kFormats, lower_case(extension), &Format::extension);
  return found != kFormats.end() ? *found : kUnknownFormat;
}

const Format& format_of_file(std::string_view name) {
  return format_with_extension(files::extension_of(name));
}

std::string list_formats(bool (*passes)(const Format& format)) {
  std::vector<std::string_view> extensions;
  for (const Format& format : kFormats) {
    if (passes(format)) extensions.push_back(format.extension);
  }
  if (extensions.size() < 2) return fmt::to_string(fmt::join(extensions, ""));
  return fmt::format("{} or {}", fmt::join(extensions.begin(), extensions.end() - 1, ", "),
                     extensions.back());
}

}  // namespace rigcast::formats
