#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/formats/reading/mesh_file.h"
#include "common/formats/reading/model_file.h"
#include "common/formats/reading/sources.h"
#include "common/formats/writing/job.h"
#include "common/kinematics/skeleton.h"

// The table of file formats. A format is a folder that holds its reader or writer, and a row in
// table/format.cpp. Everything that chooses a format, or lists them for the user, asks the table.
namespace rigcast::formats {

// A reader is given the file's name and content. It asks `sources` for other files and gives it
// its warnings, and throws Error for bad input.

// Reads a whole rig. Returns nothing while it waits for a file that it has asked for.
using ModelReader = std::optional<ModelFile> (*)(const std::string& name, std::string_view bytes,
                                                 Sources& sources);
// Reads bare geometry, for a shape. Loaded by itself, such a file is a rig of one node.
using MeshReader = MeshFile (*)(const std::string& name, std::string_view bytes, Sources& sources);
// Reads one example of a deformable mesh. The format's MeshReader must fill `file_vertices`.
using ExampleReader = ExampleShape (*)(std::string_view bytes);
// Reads motion that comes without a skeleton, for the joints of an existing one.
using ClipReader = Motion (*)(const std::string& name, std::string_view bytes,
                              const Skeleton& skeleton, Sources& sources);
// Returns the main file, having added any others to the job.
using Writer = std::string (*)(ExportJob& job);

// Which of ExportOptions a writer reads. An export that asks for another is refused.
struct WriterOptions {
  bool clips = false;
  bool frame_rate = false;
  bool keep_axes = false;
  bool rotation_order = false;
  bool degrees = false;
  bool draped = false;  // Not the user's choice: whether the writer needs them worked out.
};

// What cannot be done with a format is null.
struct Format {
  std::string_view extension;  // With its dot, in lower case.
  ModelReader read_model = nullptr;
  // Whether a shape may name such a model as its mesh, which is then the model's meshes at rest.
  bool model_is_mesh = false;
  // Whether a shape's material shows only where its mesh has none. Otherwise it overrides them.
  bool prefers_mesh_materials = false;
  MeshReader read_mesh = nullptr;
  ExampleReader read_example = nullptr;
  ClipReader read_clip = nullptr;
  Writer write = nullptr;
  WriterOptions options;
};

std::span<const Format> all_formats();

// By an extension, or by a file's name, in any case. An unknown one has a row that can do nothing.
const Format& format_with_extension(std::string_view extension);
const Format& format_of_file(std::string_view name);

// The extensions of the formats that pass a test, for a message: ".a, .b or .c".
std::string list_formats(bool (*passes)(const Format& format));

}  // namespace rigcast::formats
