#pragma once

#include <optional>
#include <string>

#include "client/cli/command.h"
#include "rigcast/v1/collision.pb.h"

// Shapes and obstacles from flags.
namespace rigcast::cli {

// Such as "box=1,2,3", or a shape in the syntax of .rig files.
v1::Shape parse_shape(const std::string& text, const std::string& flag);

// --obstacle, --obstacles and --margin.
Parameters obstacle_parameters();
// Nothing if none of those is given, nor --collisions.
std::optional<v1::Collisions> read_collisions(const Invocation& in);

}  // namespace rigcast::cli
