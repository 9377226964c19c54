#include "common/formats/mjcf/schema.h"

#include <tinyxml2.h>

#include <map>

#include "common/formats/reading/text.h"

namespace rigcast::formats::mjcf {
namespace {

constexpr std::string_view kSections =
    "actuator asset compiler contact custom default deformable equality extension keyframe option "
    "sensor size statistic tendon visual worldbody";

bool lists_word(std::string_view list, std::string_view word) {
  for (auto each = take_word(list); !each.empty(); each = take_word(list)) {
    if (each == word) return true;
  }
  return false;
}

// Empty for an element that is not checked.
std::string_view known_attributes(const Element& element) {
  static const std::map<std::string_view, std::string_view> kByTag{
      {"attach", "body frame model prefix"},
      {"body",
       "axisangle childclass euler gravcomp mocap name pos quat simple sleep user xyaxes zaxis"},
      {"compiler",
       "alignfree angle assetdir autolimits balanceinertia boundinertia boundmass conflict "
       "convexhull coordinate discardvisual eulerseq exactmeshinertia fitaabb fusestatic "
       "inertiafromgeom inertiagrouprange meshdir saveinertial settotalmass strippath texturedir "
       "usethread"},
      {"connect", "active anchor body1 body2 class name site1 site2 solimp solref"},
      {"default", "class"},
      {"frame", "axisangle childclass class euler name pos quat xyaxes zaxis"},
      {"freejoint", "align group name"},
      {"geom",
       "adhesion axisangle class conaffinity condim contype density euler fitscale fluidcoef "
       "fluidshape friction fromto gap group hfield margin mass material mesh name pos priority "
       "quat rgba shellinertia size solimp solmix solref surfacevel type user xyaxes zaxis"},
      {"inertial", "axisangle diaginertia euler fullinertia mass pos quat xyaxes zaxis"},
      {"joint",
       "actuatorfrclimited actuatorfrcrange actuatorgravcomp armature axis class damping "
       "frictionloss group limited margin name pos range ref solimpfriction solimplimit "
       "solreffriction solreflimit springdamper springref stiffness type user"},
      {"key", "act ctrl mpos mquat name qpos qvel time"},
      {"material",
       "class emission metallic name reflectance rgba roughness shininess specular texrepeat "
       "texture texuniform"},
      {"mesh",
       "builtin class content_type face file inertia material maxhullvert name normal params "
       "refpos refquat scale smoothnormal texcoord vertex"},
      {"replicate", "childclass count euler offset sep"},
      {"site",
       "axisangle class euler fromto group material name pos quat rgba size type user xyaxes "
       "zaxis"},
      {"weld",
       "active anchor body1 body2 class name relpose site1 site2 solimp solref torquescale"}};
  const std::string_view parent = element.parent != nullptr ? element.parent->tag() : "";
  if (parent == "equality" && element.tag() == "joint") {
    return "active class joint1 joint2 name polycoef solimp solref";
  }
  // These have children of the same tags with other meanings.
  if (lists_word("composite fixed spatial", parent)) return "";
  const auto found = kByTag.find(element.tag());
  return found != kByTag.end() ? found->second : "";
}

}  // namespace

void warn_of_unknown_words(const Document& document, Reading& reading) {
  for (const Element* section : document.elements().front().children) {
    if (!lists_word(kSections, section->tag())) {
      reading.warn(*section, "unknown elements are left out");
    }
  }
  for (const Element& element : document.elements()) {
    const std::string_view known = known_attributes(element);
    if (known.empty()) continue;
    for (const auto* each = element.xml->FirstAttribute(); each != nullptr; each = each->Next()) {
      if (lists_word(known, each->Name())) continue;
      reading.warn(element,
                   fmt::format("the unknown attribute {} is ignored", excerpt(each->Name())));
    }
  }
}

}  // namespace rigcast::formats::mjcf
