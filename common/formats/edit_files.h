#pragma once

#include <span>
#include <vector>

#include "common/model/edit.h"

// Edits that name mesh, texture or part files. The files travel to an importer as a fragment:
//   if (auto fragment = files_named_by(edits)) edits = with_files(edits, <imported fragment>);
namespace rigcast::formats {

// Nothing if the edits name no file that is still to be read.
std::optional<Rig> files_named_by(std::span<const Edit> edits);

// The edits with their files filled in from the imported fragment, followed by edits that add the
// materials and parts that those files brought.
std::vector<Edit> with_files(std::vector<Edit> edits, Rig fragment);

}  // namespace rigcast::formats
