#pragma once

#include <string>
#include <string_view>

#include "model/rig.h"

// .rig files: the Rig message in protobuf text format.
namespace rigcast::wire {

// Errors in the text give their line and column. The files that it names are not read.
// `start_pose` is the file's pose as wire/start_pose.h has it.
Rig parse_rig_text(std::string_view text);
Rig parse_rig_text(std::string_view text, std::string& start_pose);

// An asset is written as its `file` if it has one. Otherwise a clip is written out in full, and a
// mesh or texture as its hash.
std::string print_rig_text(const Rig& rig, const std::string& start_pose = {});

// The stored forms of a mesh and a clip (Mesh and Motion messages). Decoding validates.
std::string encode_mesh(const Mesh& mesh);
Mesh decode_mesh(std::string_view bytes);
std::string encode_motion(const Motion& motion);
Motion decode_motion(std::string_view bytes);

}  // namespace rigcast::wire
