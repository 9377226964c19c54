#pragma once

#include "common/formats/urdf/write/links.h"

namespace rigcast::formats::urdf_export {

// Gives the links their visual and collision shapes, and the job their files.
void add_shapes(ExportJob& job, LinkTree& tree);

}  // namespace rigcast::formats::urdf_export
