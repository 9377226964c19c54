#pragma once

#include <vector>

#include "common/formats/mjcf/model.h"

namespace rigcast::formats::mjcf {

// A node for each body and each site. A node has one joint, which turns about its origin, so a body
// with several joints, or with one elsewhere, hangs from further nodes that bear them.
std::vector<Node> make_nodes(Model& model, Reading& reading);

}  // namespace rigcast::formats::mjcf
