#include <gmock/gmock.h>

#include "client/private_server.h"
#include "tests/harness/server.h"

namespace rigcast::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

// An installation that has been moved since, to a name with a space.
class Installed : public ::testing::Test {
 protected:
  void SetUp() override {
    const fs::path build = program_path("rigcast").parent_path().parent_path();
    succeed({RIGCAST_CMAKE, "--install", build, "--prefix", folder.path() / "first"});
    fs::rename(folder.path() / "first", prefix);
  }

  // Runs far from the checkout, and returns the output.
  std::string succeed(const std::vector<std::string>& command) {
    Process process(command, {.environment = {{"DESTDIR", std::nullopt}}, .folder = folder.path()});
    const Finished finished = process.wait(std::chrono::minutes(4));
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
    return finished.out;
  }

  TempDir folder;
  const fs::path prefix = folder.path() / "moved here";
  const fs::path bin = prefix / "bin";
};

TEST_F(Installed, EachProgramHasAVersionAndCompletion) {
  int programs = 0;
  for (const auto& program : fs::directory_iterator(bin)) {
    const std::string name = program.path().filename();
    EXPECT_EQ(succeed({program.path(), "--version"}), name + " " RIGCAST_VERSION "\n");
    EXPECT_TRUE(fs::exists(prefix / "share/bash-completion/completions" / name)) << name;
    ++programs;
  }
  EXPECT_GE(programs, 2);
}

TEST_F(Installed, ExamplesAreFoundUnlessTheUserHasTheFile) {
  const client::PrivateServer server(bin / "rigcast-server");
  const auto load = [&](const std::string& file) {
    return run({bin / "rigcast", "load", file, "--replace", "--server", server.address()},
               {.folder = folder.path()});
  };
  EXPECT_EQ(load("examples/arm.rig").status, 0);
  EXPECT_THAT(load("examples/absent.rig").err, HasSubstr("'examples/absent.rig'"));
  folder.write("examples/arm.rig", "not a rig");
  EXPECT_EQ(load("examples/arm.rig").status, 1);
}

TEST_F(Installed, TheViewerOpensAnExampleWithNoServerRunning) {
  if (!fs::exists(bin / "rigcast-viewer")) GTEST_SKIP() << "the viewer was not built";
  const ReservedPort nobody;
  succeed({bin / "rigcast-viewer", "examples/arm.rig", "--server", nobody.address(), "--screenshot",
           "arm.png", "--size", "64x64"});
  EXPECT_THAT(read_file(folder.path() / "arm.png"), ::testing::StartsWith("\x89PNG"));
}

TEST_F(Installed, TheHeadersAreThoseThatArePromised) {
  std::vector<std::string> headers;
  for (const auto& entry : fs::recursive_directory_iterator(prefix / "include")) {
    const std::string name = entry.path().lexically_relative(prefix / "include/rigcast");
    if (entry.is_regular_file() && !name.starts_with("v1/")) headers.push_back(name);
  }
  EXPECT_THAT(headers, ::testing::UnorderedElementsAre(
                           "client/batch.h", "client/client.h", "client/drag.h", "client/export.h",
                           "client/joint_stream.h", "client/private_server.h", "client/transfer.h",
                           "client/watch.h", "testing/server_test.h"));
  EXPECT_FALSE(fs::exists(prefix / "share/rigcast/proto/rigcast/internal"));
}

TEST_F(Installed, AnOutsideProjectBuildsAndItsTestsPass) {
  const std::string sanitizers = RIGCAST_SANITIZE;
  succeed({RIGCAST_CMAKE, "-G", "Ninja", "-S",
           source_dir() / "tests/integration/client/install/outside", "-B", "outside",
           "-DCMAKE_PREFIX_PATH=" + prefix.string(),
           std::string("-DCMAKE_CXX_COMPILER=") + RIGCAST_CXX,
           "-DCMAKE_CXX_FLAGS=" + (sanitizers.empty() ? "" : "-fsanitize=" + sanitizers)});
  succeed({RIGCAST_CMAKE, "--build", "outside"});
  EXPECT_THAT(succeed({folder.path() / "outside/arm_test"}), HasSubstr("[  PASSED  ] 2 tests"));
}

TEST(PrivateServer, TakesItsDataFolderWithIt) {
  const TempDir folder;
  const fs::path wrapper =
      folder.write("wrapper", "#!/bin/sh\necho \"$4\" >\"$0.data\"\nexec '" +
                                  program_path("rigcast-server").string() + "' \"$@\"\n");
  fs::permissions(wrapper, fs::perms::owner_all);
  std::string data;
  {
    const client::PrivateServer server(wrapper, {"--log-level=warning"});
    data = read_file(folder.path() / "wrapper.data");
    data.pop_back();
    EXPECT_TRUE(fs::exists(data + "/rigcast.db"));
  }
  EXPECT_FALSE(fs::exists(data));
}

TEST(PrivateServer, ThrowsIfItCannotStart) {
  const auto names = [](const char* text) {
    return ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(text));
  };
  EXPECT_THAT([] { client::PrivateServer("/absent/server"); }, names("'/absent/server'"));
  EXPECT_THAT([] { client::PrivateServer(program_path("rigcast-server"), {"absent.rig"}); },
              names("cannot start"));
}

}  // namespace
}  // namespace rigcast::test
