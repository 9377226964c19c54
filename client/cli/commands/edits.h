#pragma once

#include <string_view>

#include "client/cli/command.h"
#include "rigcast/v1/edit.pb.h"

// What the commands that change a rig's structure share.
namespace rigcast::cli {

// --in-part, and change_parameters().
Parameters edit_parameters();

// Sends one edit, with the files that it names, and reports `what` was done.
int apply_edit(Invocation& in, v1::Edit edit, std::string_view what);

// LOWER,UPPER, where an empty side has no bound.
v1::Range parse_range(std::string_view text, std::string_view what, double unit);

}  // namespace rigcast::cli
