#pragma once

#include <string>
#include <string_view>

#include "common/model/rig.h"

// .rig files: the Rig message in protobuf text format.
namespace rigcast::wire {

struct StartPose;

// Errors in the text give their line and column. The files that it names are not read.
Rig parse_rig_text(std::string_view text);
Rig parse_rig_text(std::string_view text, StartPose& start_pose);

// An asset is written as its `file` if it has one. Otherwise a clip is written out in full, and a
// mesh or texture as its hash.
std::string print_rig_text(const Rig& rig);
std::string print_rig_text(const Rig& rig, const StartPose& start_pose);

// The stored forms of a mesh and a clip (Mesh and Motion messages). Decoding validates.
std::string encode_mesh(const Mesh& mesh);
Mesh decode_mesh(std::string_view bytes);
std::string encode_motion(const Motion& motion);
Motion decode_motion(std::string_view bytes);

}  // namespace rigcast::wire
