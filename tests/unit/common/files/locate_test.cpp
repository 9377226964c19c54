#include "common/files/locate.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "common/model/limits.h"
#include "tests/support/errors.h"
#include "tests/support/paths.h"

namespace rigcast::files {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Locate : public ::testing::Test {
 protected:
  Locate() { clear_environment(); }
  ~Locate() override { clear_environment(); }

  static void clear_environment() {
    unsetenv("ROS_PACKAGE_PATH");
    unsetenv("AMENT_PREFIX_PATH");
    unsetenv("GZ_SIM_RESOURCE_PATH");
    unsetenv("GAZEBO_MODEL_PATH");
  }

  [[nodiscard]] Location find(const std::string& name, std::vector<fs::path> paths = {}) const {
    return Locator(folder, std::move(paths)).find(name);
  }

  test::TempDir dir;
  fs::path folder = dir.write("ws/robot/urdf/arm.urdf", "<robot/>").parent_path();
};

TEST_F(Locate, RelativeNamesStartAtTheMainFile) {
  const fs::path mesh = dir.write("ws/robot/meshes/bras gauché.STL", "");
  EXPECT_TRUE(fs::equivalent(find("../meshes/bras gauché.STL").path.value(), mesh));
}

TEST_F(Locate, FileUri) {
  const fs::path mesh = dir.write("elsewhere/a.stl", "");
  EXPECT_EQ(find("file://" + mesh.string()).path, mesh);
}

TEST_F(Locate, PackageIsAFolderAboveTheFile) {
  const fs::path mesh = dir.write("ws/robot/meshes/a.stl", "");
  EXPECT_EQ(find("package://robot/meshes/a.stl").path, mesh);
  EXPECT_EQ(find("package:///robot/meshes/a.stl").path, mesh);
}

TEST_F(Locate, PackageIsBesideAFolderAboveTheFile) {
  const fs::path mesh = dir.write("ws/gripper/a.stl", "");
  EXPECT_EQ(find("package://gripper/a.stl").path, mesh);
}

TEST_F(Locate, PackagePathIsThePackageOrItsParent) {
  const fs::path mesh = dir.write("x/y/p/a.stl", "");
  EXPECT_EQ(find("package://p/a.stl", {dir.path() / "x/y"}).path, mesh);
  EXPECT_EQ(find("package://p/a.stl", {dir.path() / "x/y/p/"}).path, mesh);
}

TEST_F(Locate, FlagComesBeforeRosWhichComesBeforeAment) {
  const fs::path flag = dir.write("flag/p/a.stl", "");
  const fs::path ros = dir.write("ros/p/a.stl", "");
  const fs::path ament = dir.write("ament/share/p/a.stl", "");
  setenv("AMENT_PREFIX_PATH", (dir.path() / "ament").c_str(), 1);
  EXPECT_EQ(find("package://p/a.stl").path, ament);
  setenv("ROS_PACKAGE_PATH", ("/absent::" + (dir.path() / "ros").string()).c_str(), 1);
  EXPECT_EQ(find("package://p/a.stl").path, ros);
  EXPECT_EQ(find("package://p/a.stl", {dir.path() / "flag"}).path, flag);
}

TEST_F(Locate, PackageIsAboveAPartFile) {
  const fs::path part = dir.write("far/away/p/urdf/part.urdf", "");
  const fs::path mesh = dir.write("far/away/p/a.stl", "");
  Locator locator(folder);
  EXPECT_FALSE(locator.find("package://p/a.stl").path);
  EXPECT_TRUE(locator.find("file://" + part.string()).path);
  EXPECT_EQ(locator.find("package://p/a.stl").path, mesh);
}

std::string manifest(const std::string& name) {
  return "<?xml version='1.0'?><package><!-- <name>old</name> --><name> " + name +
         " </name></package>";
}

TEST_F(Locate, PackageIsNamedByItsManifest) {
  dir.write("ws/robot/package.xml", manifest("arm"));
  dir.write("ws/hand-main/package.xml", manifest("hand"));
  dir.write("ws/hand/package.xml", manifest("claw"));
  const fs::path arm = dir.write("ws/robot/a.stl", "");
  const fs::path hand = dir.write("ws/hand-main/a.stl", "");
  dir.write("ws/hand/a.stl", "");
  EXPECT_EQ(find("package://arm/a.stl").path, arm);
  EXPECT_EQ(find("package://hand/a.stl").path, hand);
  EXPECT_FALSE(find("package://leg/a.stl", {dir.path() / "ws/robot"}).path);
}

TEST_F(Locate, SearchPathsAreSearchedDownward) {
  for (const std::string copy : {"far/a/copy", "far/.git/copy", "far/src/vendor/hand-2.0"}) {
    dir.write(copy + "/package.xml", manifest("hand"));
    dir.write(copy + "/a.stl", "");
  }
  dir.write("far/a/COLCON_IGNORE", "");
  fs::create_directory_symlink(dir.path() / "far", dir.path() / "far/src/circle");
  const fs::path mesh = dir.path() / "far/src/vendor/hand-2.0/a.stl";
  EXPECT_FALSE(find("package://hand/a.stl").path);
  EXPECT_EQ(find("package://hand/a.stl", {dir.path() / "far"}).path, mesh);
  EXPECT_EQ(find("package://hand/a.stl", {mesh.parent_path()}).path, mesh);
  fs::remove(mesh.parent_path() / "package.xml");
  EXPECT_EQ(find("package://hand/a.stl", {mesh.parent_path()}).path, mesh);
}

TEST_F(Locate, RelativeNameMayStartAtThePackageAndBringsItsOwnFiles) {
  dir.write("p/package.xml", manifest("p"));
  const fs::path mesh = dir.write("p/meshes/a.obj", "");
  const fs::path library = dir.write("p/meshes/a.mtl", "");
  Locator locator(dir.write("p/urdf/x/y/r.urdf", "").parent_path());
  EXPECT_FALSE(locator.find("meshes/a.mtl").path) << "it might be another mesh's";
  EXPECT_EQ(locator.find("meshes/a.obj").path, mesh);
  EXPECT_EQ(locator.find("meshes/a.mtl").path, library);
  const fs::path bare = dir.write("ws/robot/meshes/b.stl", "");
  EXPECT_EQ(find("meshes/b.stl").path, bare);
}

TEST_F(Locate, AnotherMachinesPathIsFoundByItsLongestEnd) {
  const fs::path own = dir.write("ws/robot/meshes/a.stl", "");
  const fs::path other = dir.write("ws/gripper/meshes/a.stl", "");
  EXPECT_EQ(find("file:///absent/bob/bot/meshes/a.stl").path, own);
  EXPECT_EQ(find("file:///absent/share/gripper/meshes/a.stl").path, other);
  EXPECT_THAT(find("file:///absent/meshes/b.stl").tried, ElementsAre("/absent/meshes/b.stl"));
  dir.write("ws/robot/urdf/c.stl", "");
  EXPECT_FALSE(find("file://" + (other.parent_path() / "c.stl").string()).path)
      << "it is this machine's";
}

TEST_F(Locate, XmlIsReadOnlyIfItIsAModel) {
  const fs::path part = dir.write("ws/robot/urdf/a.xml",
                                  "\xEF\xBB\xBF<?xml version='1.0'?>\n<!-- <a> --><mujocoinclude>");
  const fs::path settings =
      dir.write("ws/robot/urdf/b.xml", "<!-- <mujoco> --><settings><mujoco/>");
  fs::create_symlink(settings, folder / "skin.png");
  EXPECT_EQ(find("a.xml").path, part);
  for (const char* name : {"b.xml", "skin.png"}) {
    EXPECT_THAT(find(name).tried, ElementsAre(HasSubstr("outermost element is not <mujoco>")));
  }
}

TEST_F(Locate, NameInAnotherCaseIsFoundUnlessAmbiguous) {
  const fs::path mesh = dir.write("ws/robot/urdf/Base.STL", "");
  EXPECT_EQ(find("base.stl").path, mesh);
  dir.write("ws/robot/urdf/BASE.stl", "");
  EXPECT_FALSE(find("base.stl").path);
}

TEST_F(Locate, FetchSortsFoundFromMissing) {
  dir.write("ws/robot/urdf/a.stl", "solid");
  Upload upload;
  Locator(folder, {dir.path() / "x"}).fetch({"a.stl", "package://p/b.stl"}, upload);
  EXPECT_EQ(upload.contents.at("a.stl"), "solid");
  EXPECT_THAT(upload.missing.at("package://p/b.stl"),
              Contains((dir.path() / "x/p/b.stl").string()));
}

TEST_F(Locate, OnlyKnownTypesAreRead) {
  const fs::path notes = dir.write("ws/robot/urdf/notes.txt", "private");
  fs::create_symlink(notes, folder / "skin.png");
  fs::create_directory(folder / "folder.stl");
  EXPECT_THAT(find("notes.txt").tried, ElementsAre(HasSubstr("not a model, buffer or image")));
  EXPECT_THAT(find("skin.png").tried, ElementsAre(HasSubstr("a link to another type")));
  EXPECT_THAT(find("folder.stl").tried, ElementsAre(HasSubstr("not a regular file")));
  EXPECT_FALSE(find(std::string("notes.txt\0.png", 14)).path);
}

TEST_F(Locate, FilePastTheLimitIsNotRead) {
  const fs::path huge = dir.write("ws/robot/urdf/huge.stl", "");
  fs::resize_file(huge, kMaxFileBytes + 1);
  EXPECT_THAT(find("huge.stl").tried, ElementsAre(HasSubstr("larger than the limit")));
  EXPECT_REFUSED(read_model(huge), "larger than the limit");
}

TEST_F(Locate, ReadModelSaysWhatIsWrong) {
  EXPECT_EQ(read_model(folder / "arm.urdf"), "<robot/>");
  EXPECT_REFUSED(read_model(folder / "absent.urdf"), "no file");
  EXPECT_REFUSED(read_model(folder), "not a regular file");
  EXPECT_EQ(read_model(dir.write("a.fbx", "x")), "x") << "the server judges the type";
}

TEST_F(Locate, APieceOfMjcfMayHaveATypicalRoot) {
  const fs::path piece = dir.write("ws/robot/urdf/a.xml", "<body><geom/></body>");
  dir.write("ws/robot/urdf/b.xml", "<contact/>");
  EXPECT_EQ(find("a.xml").path, piece);
  EXPECT_THAT(find("b.xml").tried, ElementsAre(HasSubstr("to <mujocoinclude>")));
}

TEST_F(Locate, FoldersMayBeInAnotherCase) {
  const fs::path mesh = dir.write("ws/robot/meshes/Visual/a.stl", "");
  EXPECT_EQ(find("package://robot/Meshes/visual/A.stl").path, mesh);
}

TEST_F(Locate, ALinkedMainFileBringsTheFilesAroundItsTarget) {
  const fs::path near = dir.write("far/away/p/urdf/a.stl", "");
  const fs::path packaged = dir.write("far/away/p/b.stl", "");
  fs::create_symlink(dir.write("far/away/p/urdf/r.urdf", ""), folder / "link.urdf");
  Locator locator(folder);
  locator.follow_link(folder / "link.urdf");
  EXPECT_TRUE(fs::equivalent(locator.find("a.stl").path.value(), near));
  EXPECT_TRUE(fs::equivalent(locator.find("package://p/b.stl").path.value(), packaged));
}

}  // namespace
}  // namespace rigcast::files
