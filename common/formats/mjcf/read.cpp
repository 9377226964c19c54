// Read from the XML itself, since Debian's MuJoCo is too old to load most current robots. There are
// three stages: descriptions (the files as they are written), the model (MuJoCo's bodies, joints
// and geoms), and the rig.

#include "common/formats/mjcf/read.h"

#include "common/formats/mjcf/constraints/contacts.h"
#include "common/formats/mjcf/constraints/entries.h"
#include "common/formats/mjcf/constraints/loops.h"
#include "common/formats/mjcf/constraints/mimics.h"
#include "common/formats/mjcf/keyframes.h"
#include "common/formats/mjcf/nodes.h"

namespace rigcast::formats {
namespace mjcf {
namespace {

// Of what restricts, or frees, the model's motion in MuJoCo and not in the rig.
void warn_of_lost_constraints(const Model& model, Reading& reading) {
  for_each_entry(model, "equality", reading, [&](const Entry& equality) {
    const std::string_view tag = equality.element.tag();
    if (!is_active(equality)) {
      reading.warn(equality.element, "equalities that are not active are left out");
    } else if (tag != "joint" && tag != "connect" && tag != "weld") {
      reading.warn(equality.element, "equalities other than joint, connect and weld are left out");
    }
  });
  for_each_entry(model, "tendon", reading, [&](const Entry& tendon) {
    const Description& description = *tendon.scope.description;
    LimitSettings settings = description.defaults.of(tendon.element).tendon;
    settings.read(tendon.element);
    if (settings.limits(tendon.element, description.compiler)) {
      reading.warn(tendon.element, "the limits of tendons are left out");
    }
  });
  for (const Element* option : model.scopes.front().description->document->entries("option")) {
    for (const char* flag : {"constraint", "equality", "limit"}) {
      if (option->text(flag) != "disable") continue;
      reading.warn(*option, "limits and equalities hold although an option disables them");
    }
  }
}

void warn_of_deformables(const Document& document, Reading& reading) {
  for (const char* section : {"asset", "deformable"}) {
    for (const Element* element : document.entries(section)) {
      if (element->tag() != "skin" && element->tag() != "flex") continue;
      reading.warn(*element, "skins and flexes are left out");
    }
  }
}

}  // namespace
}  // namespace mjcf

std::optional<ModelFile> read_mjcf(const std::string& name, std::string_view bytes,
                                   Sources& sources) {
  mjcf::Reading reading(sources);
  const mjcf::Descriptions descriptions = mjcf::read_descriptions(name, bytes, reading);
  if (reading.waits()) return std::nullopt;
  mjcf::Model model = mjcf::read_model(descriptions.at(name), reading);
  if (reading.waits()) return std::nullopt;
  if (model.bodies.size() == 1 && model.world_is_empty()) {
    refuse(
        "it has no body, geom or site; if it is a piece of a model, load the file that includes "
        "it");
  }

  ModelFile file{
      .rig = {.materials = model.materials, .up_axis = UpAxis::kZ, .metres_per_unit = 1}};
  Graph& graph = file.rig.graph;
  const std::vector<int> heads = mjcf::add_mimics(model, reading);
  graph.loops = mjcf::make_loops(model, heads, reading);
  graph.exclusions = mjcf::make_exclusions(model, reading);
  graph.nodes = mjcf::make_nodes(model, reading);
  file.named_states = mjcf::read_keyframes(model, reading);
  mjcf::warn_of_lost_constraints(model, reading);
  for (const auto& each : descriptions) mjcf::warn_of_deformables(*each.second.document, reading);
  reading.send_warnings();
  for (const std::string& warning : mjcf::drop_loops_that_stay_open(file.rig)) {
    sources.warn(fmt::format("file '{}': {}", name, warning));
  }
  return file;
}

}  // namespace rigcast::formats
