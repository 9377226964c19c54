#include <gmock/gmock.h>

#include <string>

#include "common/kinematics/skeleton.h"
#include "common/wire/rig.h"
#include "common/wire/rig_text.h"
#include "tests/support/errors.h"

namespace rigcast::wire {
namespace {

unsigned version_written_for(const std::string& text) {
  v1::Rig message;
  write(parse_rig_text(text), message);
  return message.version();
}

TEST(WireLooks, WhatAnOlderServerWouldOverlookNeedsVersion2) {
  EXPECT_EQ(
      version_written_for(R"(materials { metallic: 1 texture { file: "a" wrap_u: WRAP_CLAMP } }
                                   nodes { shapes { mesh { file: "b" } } })"),
      1);
  for (const std::string field :
       {"texture { file: 'a' mag_filter: FILTER_NEAREST }",
        "texture { file: 'a' min_filter: FILTER_NEAREST }",
        "texture { file: 'a' mipmaps: MIPMAPS_NONE }", "texture { file: 'a' uv_set: 1 }",
        "metallic_roughness_texture { file: 'a' }", "normal_texture { file: 'a' }",
        "occlusion_texture { file: 'a' }", "emissive_texture { file: 'a' }", "normal_scale: 0",
        "occlusion_strength: 0", "emissive { g: 1 }", "emissive_strength: 0", "unlit: true",
        "extras: '1'"}) {
    EXPECT_EQ(version_written_for("materials { " + field + " }"), 2) << field;
  }
  for (const char* text :
       {"copyright: 'a'", "extras: '1'", "asset_extras: '1'", "scene_extras: '1'",
        "nodes { extras: '1' }", "nodes { shapes { mesh { file: 'a' name: 'b' } } }",
        "nodes { shapes { mesh { file: 'a' extras: '1' } } }",
        "parts { nodes { shapes { mesh { file: 'a' morph_names: 'b' } } } }"}) {
    EXPECT_EQ(version_written_for(text), 2) << text;
  }
}

TEST(WireLooks, ValuesThatCannotBeDrawnOrStoredAreRefused) {
  const auto with = [](const std::string& field) {
    return compile(parse_rig_text("nodes { name: 'n' } materials { name: 'm' " + field + " }"));
  };
  EXPECT_REFUSED(with("normal_texture { file: 'a' uv_set: 5 }"), "uv_set");
  EXPECT_REFUSED(with("normal_scale: nan"), "normal scale");
  EXPECT_REFUSED(with("occlusion_strength: 2"), "occlusion strength");
  EXPECT_REFUSED(with("emissive_strength: -1"), "emissive strength");
  EXPECT_REFUSED(compile({.graph = {{{.name = "n"}}}, .copyright = "\xA9 1999"}), "not UTF-8");
}

}  // namespace
}  // namespace rigcast::wire
