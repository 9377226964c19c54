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

}  // namespace
}  // namespace rigcast::files
