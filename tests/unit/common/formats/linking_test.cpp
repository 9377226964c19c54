#include "common/formats/edit_files.h"
#include "common/formats/reading/sources.h"
#include "common/kinematics/editing/editing.h"
#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {
namespace {

TEST(FileNames, EachFileHasOneName) {
  EXPECT_EQ(resolve_name("a.urdf", "./m/../b.stl"), "b.stl");
  EXPECT_EQ(resolve_name("x/y/a.urdf", "..\\m\\b.stl"), "x/m/b.stl");
  EXPECT_EQ(resolve_name("a.urdf", "../b.stl"), "../b.stl");
  EXPECT_EQ(resolve_name("x/a.urdf", "package:///p//m/./b.stl"), "package://p/m/b.stl");
  EXPECT_EQ(resolve_name("package://p/a.dae", "../q/b.png"), "package://p/../q/b.png");
  EXPECT_EQ(resolve_name("x/a.urdf", "/m/b.stl"), "file:///m/b.stl");
  EXPECT_EQ(resolve_name("x/a.urdf", "file:///m/b%20c.stl"), "file:///m/b c.stl");
  EXPECT_EQ(resolve_name("x/a.urdf", "file://m/b.stl"), "x/m/b.stl");
  EXPECT_EQ(resolve_name("file:///m/a.dae", "../b.png"), "file:///b.png");
  EXPECT_EQ(resolve_name("x/a.dae", "file:///C:/art/b.png"), "x/b.png");
  for (const char* name : {"model://p/m/b.stl", "$(find p)/m/b.stl", "file://$(find  p )/m/b.stl",
                           "$(find-pkg-share p)/m/b.stl"}) {
    EXPECT_EQ(resolve_name("x/a.urdf", name), "package://p/m/b.stl") << name;
  }
}

TEST(RigFile, TextErrorsGiveFileAndLine) {
  EXPECT_EQ(load("a.rig", "\xEF\xBB\xBFnodes {\r\n\tname: 'n'\r\n}\r\n").node_names().at(0), "n");
  EXPECT_REFUSED(load("a.rig", "parts {name: 'p' file: 'b.rig'}", {{"b.rig", "\nnodez {}"}}),
                 "part 'p': file 'b.rig': line 2");
}

TEST(RigFile, CommentEndsAtAnyKindOfLineEnd) {
  EXPECT_THAT(load("a.rig", "nodes {name: 'a'} # one\rnodes {name: 'b'}").node_names(),
              ElementsAre("a", "b"));
}

TEST(RigFile, PartFilesAreMergedUnderUniqueNames) {
  const std::string wheel = R"(
    materials {name: "paint" color {r: 1}}
    parts {name: "bolt" nodes {name: "head" material: "paint" shapes {mesh {file: "../t.obj"}}}}
    nodes {name: "hub" part: "bolt" joint {continuous {}}})";
  const Loaded car = load("car.rig", R"(
    materials {name: "paint" color {b: 1}}
    parts {name: "bolt" file: "front/wheel.rig"}
    parts {name: "again" file: "./front/wheel.rig"}
    parts {name: "rear" file: "rear/wheel.rig"}
    nodes {name: "a" part: "bolt"} nodes {name: "b" part: "again"} nodes {name: "c" part: "rear"})",
                          {{"front/wheel.rig", wheel},
                           {"rear/wheel.rig", replaced(wheel, "r: 1", "g: 1")},
                           {"t.obj", kTriangleObj}});
  EXPECT_THAT(car.rounds,
              ElementsAre(ElementsAre("front/wheel.rig", "rear/wheel.rig"), ElementsAre("t.obj")));
  EXPECT_EQ(car.skeleton.dofs, 3);
  EXPECT_EQ(car.skeleton.rig->materials.size(), 3);
  EXPECT_EQ(car.material(car.node("b/hub/head").material).color_srgb.x(), 1);
  EXPECT_EQ(car.material(car.node("c/hub/head").material).color_srgb.y(), 1);
  EXPECT_NE(car.mesh("a/hub/head").asset.data, nullptr);
  EXPECT_EQ(car.mesh("a/hub/head").asset.data, car.mesh("c/hub/head").asset.data);
}

TEST(RigFile, PartsMayBeAnyFormat) {
  const Loaded scene = load("s.rig", R"(
    parts {name: "robot" file: "r.urdf"} parts {name: "actor" file: "w.bvh"}
    parts {name: "prop" file: "t.obj"}
    nodes {name: "a" part: "robot"} nodes {name: "b" part: "actor"} nodes {name: "c" part: "prop"})",
                            {{"r.urdf", "<robot><link name='base'/></robot>"},
                             {"w.bvh",
                              "HIERARCHY ROOT hips { OFFSET 0 0 0 CHANNELS 1 Xposition }\n"
                              "MOTION Frames: 1 Frame Time: 1\n4"},
                             {"t.obj", kTriangleObj}});
  EXPECT_THAT(scene.node_names(), ElementsAre("a", "a/base", "b", "b/hips", "c", "c/t"));
  EXPECT_THAT(scene.position("b/hips", scene.sample("b/0", 0)), is_at(4, 0, 0));
  EXPECT_EQ(scene.primitive("c/t").indices.size(), 3);
}

TEST(RigFile, FileCyclesAreNamed) {
  const auto naming = [](const std::string& file) {
    return "parts {name: 'p' file: '" + file + "'} nodes {name: 'n' part: 'p'}";
  };
  EXPECT_REFUSED(load("a.rig", naming("a.rig")), "cycle: a.rig -> a.rig");
  EXPECT_REFUSED(load("a.rig", naming("x/b.rig"),
                      {{"x/b.rig", naming("c.rig")}, {"x/c.rig", naming("../x/b.rig")}}),
                 "cycle: x/b.rig -> x/c.rig -> x/b.rig");
  EXPECT_REFUSED(load("a.rig", naming("b.rig")), "'b.rig' was not found; tried /nowhere/b.rig");
}

TEST(RigFile, FilesThatDoubleFortyTimesAreRefused) {
  Files files{{"40.rig", "nodes {name: 'n'}"}};
  for (int i = 0; i < 40; ++i) {
    files[fmt::format("{}.rig", i)] = fmt::format(
        "parts {{name: 'p' file: '{0}.rig'}} parts {{name: 'q' file: '{0}.rig'}}"
        "nodes {{name: 'a' part: 'p'}} nodes {{name: 'b' part: 'q'}}",
        i + 1);
  }
  EXPECT_REFUSED(load("0.rig", files["0.rig"], files), "250");
}

TEST(RigFile, WarningsAndFilesAreBounded) {
  const auto naming_meshes = [](std::size_t count) {
    std::string text = "nodes {name: 'n'";
    for (std::size_t i = 0; i < count; ++i)
      text += fmt::format(" shapes {{mesh {{file: '{}.stl'}}}}", i);
    return load("a.rig", text + "}");
  };
  EXPECT_EQ(naming_meshes(kMaxWarnings + 7).warnings.back(), "and 7 more");
  EXPECT_REFUSED(naming_meshes(kMaxImportFiles), "more than 10000 files");
}

TEST(EditFiles, EditsGetTheirMeshesTexturesAndParts) {
  const Loaded host = load("a.rig", "materials {name: 't.obj#m'} nodes {name: 'n'}");
  const std::vector<Edit> edits{
      {.action = SetMaterial{{.name = "wood", .texture = {{.file = "w.png"}}}}},
      {.action = SetPart{{.name = "p", .file = "p.rig"}}},
      {.action = AddNode{{.name = "added",
                          .shapes = {Shape{MeshShape{.asset = {.file = "t.obj"}}}},
                          .part = "p"}}}};
  const Rig fragment = files_named_by(edits).value();
  EXPECT_THAT(import_fragment({}, fragment).needed, ElementsAre("p.rig", "t.obj", "w.png"));

  const files::Upload upload{
      .contents = {{"w.png", "pixels"},
                   {"p.rig", "parts {name: 'q' nodes {name: 'y'}} nodes {name: 'x' part: 'q'}"},
                   {"t.obj", std::string("mtllib t.mtl\nusemtl m\n") + kTriangleObj},
                   {"t.mtl", "newmtl m\nKd 0 1 0"}}};
  const std::vector<Edit> filled =
      with_files(edits, import_fragment(upload, fragment, {.materials = {"t.obj#m"}}).rig);
  EXPECT_FALSE(files_named_by(filled));
  const Loaded edited{apply_edits(host.skeleton, host.skeleton.rest_pose, filled)};
  EXPECT_THAT(edited.node_names(), ElementsAre("n", "added", "added/x", "added/x/y"));
  EXPECT_EQ(edited.material("wood").texture.image.data->bytes, "pixels");
  EXPECT_EQ(edited.material(edited.mesh("added").materials.at(0)).color_srgb.x(), 0);
  EXPECT_EQ(edited.material("t.obj#m").color_srgb.x(), 1);
}

}  // namespace
}  // namespace rigcast::formats
