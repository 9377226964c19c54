#include "server/importer/importer.h"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <fstream>
#include <future>

#include "common/kinematics/skeleton.h"
#include "server/importer/landlock.h"
#include "tests/support/errors.h"
#include "tests/support/paths.h"

namespace rigcast::importer {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kTriangle = "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr const char* kRobot = R"(<robot name="r"><link name="base">
  <visual><geometry><mesh filename="a.obj"/></geometry></visual>
  <visual><geometry><mesh filename="b.obj"/></geometry></visual></link></robot>)";

files::Upload triangle_upload() { return {.contents = {{"a.obj", kTriangle}}}; }

// Stands in for a parser that crashes or hangs.
Options with_script(const test::TempDir& dir, const std::string& body) {
  const auto script = dir.write("child", "#!/bin/sh\n" + body + "\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  return {.program = script};
}

Error failure_of(const files::Upload& upload, const std::string& name, const Options& options) {
  try {
    import_rig(upload, name, options);
  } catch (const Error& error) {
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child was left behind";
    return error;
  }
  return {ErrorCode::kInternal, "the import succeeded"};
}

TEST(Importer, ItsConfinementLeavesAThreadNoFileToOpen) {
  const test::TempDir dir;
  const auto file = dir.write("secret", "text");
  // It binds one thread, so the rest of this program keeps its files.
  const auto reaches_files =
      std::async(std::launch::async, [&]() -> std::optional<bool> {
        if (!forbid_files()) return std::nullopt;
        return std::ifstream(file).is_open() || std::ofstream(dir.path() / "new").is_open();
      }).get();
  if (!reaches_files) GTEST_SKIP() << "this kernel has no Landlock";
  EXPECT_FALSE(*reaches_files);
  EXPECT_TRUE(std::ifstream(file).is_open());
}

TEST(Importer, NamesWhatItNeedsThenHandsBackASealedRig) {
  files::Upload upload{.contents = {{"r.urdf", kRobot}}};
  EXPECT_THAT(import_rig(upload, "r.urdf").needed, ElementsAre("a.obj", "b.obj"));

  upload.contents["a.obj"] = kTriangle;
  upload.missing["b.obj"] = {"/models/b.obj"};
  Result result = import_rig(upload, "r.urdf");
  EXPECT_THAT(result.needed, ElementsAre());
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("tried /models/b.obj")));
  ASSERT_EQ(result.blobs.size(), 1);
  wire::AssetCache cache;
  cache.attach(result.rig, [&](const std::string& hash) { return result.blobs.at(hash); });
  EXPECT_EQ(compile(result.rig).rest_bounds.max().x(), 2);
}

TEST(Importer, ReadsTheServersOwnFiles) {
  const test::TempDir dir;
  dir.write("a.obj", kTriangle);
  dir.write("b.obj", kTriangle);
  const Result result = import_file(dir.write("r.urdf", kRobot));
  EXPECT_THAT(result.warnings, ElementsAre());
  EXPECT_EQ(result.blobs.size(), 1) << "equal meshes are stored once";
}

TEST(Importer, FragmentKeepsItsOwnAssetsAndClearOfItsHost) {
  Rig fragment{.parts = {{.name = "p", .file = "p.rig"}}};
  fragment.materials.push_back(
      {.name = "own", .texture = {{.data = std::make_shared<const Image>(Image{"pixels"})}}});
  const files::Upload upload{.contents = {{"p.rig", "materials {name: 'm'} nodes {name: 'n'}"}}};
  const Result result = import_fragment(upload, fragment, Rig{.materials = {{.name = "p.rig#m"}}});
  ASSERT_EQ(result.rig.materials.size(), 2);
  EXPECT_EQ(result.blobs.at(result.rig.materials[0].texture.image.hash), "pixels");
  EXPECT_EQ(result.rig.materials[1].name, "p.rig#m_2");
  EXPECT_EQ(result.rig.parts.at(0).graph.nodes.at(0).name, "n");
}

TEST(Importer, PassesOnTheParsersError) {
  const Error error = failure_of({.contents = {{"w.bvh", "HIERARCHY\nJOINT \xFF"}}}, "w.bvh", {});
  EXPECT_EQ(error.code(), ErrorCode::kInvalidArgument);
  EXPECT_STREQ(error.what(), "file 'w.bvh': line 2: expected ROOT, not 'JOINT'");
}

TEST(Importer, PassesOnTheStartPose) {
  const Result result = import_rig(
      {.contents = {{"a.rig", "pose {key: 'j' value {value: 0.5}} deformations {node: 'n'}"}}},
      "a.rig");
  EXPECT_EQ(result.start_pose.joints.at("j").value(), 0.5);
  EXPECT_EQ(result.start_pose.deformations.at(0).node(), "n");

  const Error error = failure_of({.contents = {{"a.rig", "pose {key: '\xFF'}"}}}, "a.rig", {});
  EXPECT_EQ(error.code(), ErrorCode::kInvalidArgument);
  EXPECT_THAT(error.what(), HasSubstr("not UTF-8"));
}

TEST(Importer, CrashFailsThatCallAlone) {
  const test::TempDir dir;
  files::Upload upload = triangle_upload();
  upload.contents["large.bin"] = std::string(4 << 20, 'x');  // The child dies as it is written.
  const Error error = failure_of(upload, "a.obj", with_script(dir, "kill -SEGV $$"));
  EXPECT_EQ(error.code(), ErrorCode::kInvalidArgument);
  EXPECT_THAT(error.what(), HasSubstr("crashed (signal 11)"));
  EXPECT_EQ(import_rig(upload, "a.obj").blobs.size(), 1);
}

TEST(Importer, TimeCapEndsTheChild) {
  const test::TempDir dir;
  Options options = with_script(dir, "exec /bin/sleep 200");
  options.time = std::chrono::milliseconds(50);
  const Error error = failure_of(triangle_upload(), "a.obj", options);
  EXPECT_EQ(error.code(), ErrorCode::kResourceExhausted);
  EXPECT_THAT(error.what(), HasSubstr("longer than the limit of 0.05 s"));
}

TEST(Importer, CancellingEndsTheChild) {
  const test::TempDir dir;
  Options options = with_script(dir, "exec /bin/sleep 200");
  options.cancelled = [asked = 0]() mutable { return ++asked > 8; };
  EXPECT_EQ(failure_of(triangle_upload(), "a.obj", options).code(), ErrorCode::kCancelled);
}

TEST(Importer, MemoryCapEndsTheChild) {
  // It asks for 20 million vertices, which a buffer of as many bytes makes believable.
  const std::string greedy = R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "buffers": [{"uri": "b.bin", "byteLength": 20000001}],
    "accessors": [{"type": "VEC3", "componentType": 5126, "count": 20000001}]})";
  const std::string buffer(20'000'001, '\0');  // NOLINT(bugprone-string-constructor): it is meant.
  const Options options{.memory_bytes = 400 << 20};
  const Error error =
      failure_of({.contents = {{"g.gltf", greedy}, {"b.bin", buffer}}}, "g.gltf", options);
  EXPECT_EQ(error.code(), ErrorCode::kResourceExhausted);
  EXPECT_THAT(error.what(), HasSubstr("400 MiB of memory"));
  EXPECT_EQ(import_rig(triangle_upload(), "a.obj", options).blobs.size(), 1);
}

TEST(Importer, AbsentProgramIsAnError) {
  const Error error = failure_of(triangle_upload(), "a.obj", {.program = "/absent/program"});
  EXPECT_EQ(error.code(), ErrorCode::kUnavailable);
}

TEST(Importer, RunsManyAtOnce) {
  std::vector<std::future<Result>> imports(4);
  for (auto& each : imports) {
    each = std::async(std::launch::async, [] { return import_rig(triangle_upload(), "a.obj"); });
  }
  for (auto& each : imports) EXPECT_EQ(each.get().rig.graph.nodes.at(0).name, "a");
}

}  // namespace
}  // namespace rigcast::importer

int main(int argc, char** argv) {
  if (const auto status = rigcast::importer::run_if_child(argc, argv)) return *status;
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
