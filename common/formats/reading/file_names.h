#pragma once

#include <algorithm>
#include <string>

#include "common/model/rig.h"

namespace rigcast::formats {

template <class Visit>
void for_each_shape(Rig& rig, Visit visit) {
  for_each_graph(rig, [&](Graph& graph) {
    for (Node& node : graph.nodes) std::ranges::for_each(node.shapes, visit);
  });
}

// These apply resolve_name() to every file that a description names, so that the names are relative
// to the import's main file and not to `referrer`, the description's own.
void resolve_names(ExampleSources& examples, const std::string& referrer);
Rig with_resolved_names(Rig rig, const std::string& referrer);

}  // namespace rigcast::formats
