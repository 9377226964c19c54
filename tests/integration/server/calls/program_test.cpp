#include <grpcpp/generic/generic_stub.h>

#include <future>

#include "tests/integration/server/calls/server_fixture.h"

namespace rigcast::test {
namespace {

using ::testing::HasSubstr;
using Program = ServerTest;

Finished run_server(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program_path("rigcast-server"));
  return run(arguments);
}

// The health protocol has no installed stubs, and its two messages have one field each.
std::string health_of(const client::Client& client, const std::string& service) {
  const grpc::Slice slice("\x0a" + std::string(1, static_cast<char>(service.size())) + service);
  const grpc::ByteBuffer request(&slice, 1);
  grpc::ByteBuffer reply;
  grpc::ClientContext context;
  std::promise<grpc::Status> done;
  grpc::GenericStub(client.channel())
      .UnaryCall(&context, "/grpc.health.v1.Health/Check", {}, &request, &reply,
                 [&](const grpc::Status& status) { done.set_value(status); });
  grpc::Slice bytes;
  if (!done.get_future().get().ok() || !reply.DumpToSingleSlice(&bytes).ok()) return "unknown";
  return std::string(bytes.begin(), bytes.end()) == "\x08\x01" ? "serving" : "not serving";
}

TEST_F(Program, PrintsWhereItListensAndNothingElse) {
  EXPECT_EQ(server.stop().out, "listening on " + server.address() + "\n");
}

TEST_F(Program, AnswersHealthChecksByService) {
  EXPECT_EQ(health_of(client, ""), "serving");
  EXPECT_EQ(health_of(client, "rigcast.v1.WatchService"), "serving");
  EXPECT_EQ(health_of(client, "rigcast.v1.NoService"), "unknown");
}

TEST_F(Program, TheHealthPortAnswersHealthChecksAndNothingElse) {
  const ReservedPort port;
  server.restart({"--health", port.address()});
  const client::Client probe({.server = port.address()});
  EXPECT_EQ(health_of(probe, ""), "serving");
  const Finished listing = server.cli({"list", "--server", port.address()});
  EXPECT_THAT(listing.err, HasSubstr("lacks this call"));

  const TempDir folder;
  const Finished second =
      run_server({"--listen=127.0.0.1:0", "--health", port.address(), "--data", folder.path()});
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("choose another with --health"));
  EXPECT_EQ(server.stop().status, 0);
}

TEST_F(Program, ASecondServerOnThePortFailsWithAMessage) {
  const TempDir folder;
  const Finished second = run_server({"--listen", server.address(), "--data", folder.path()});
  EXPECT_EQ(second.status, 1);
  EXPECT_EQ(second.out, "");
  EXPECT_THAT(second.err, HasSubstr("cannot listen on " + server.address()));
  EXPECT_EQ(elbow(), 0);
}

TEST_F(Program, AFileArgumentKeepsTheStoredRig) {
  const TempDir folder;
  const auto file = folder.write("spare.rig", kPlanarArm);
  server.restart({file});
  CALL(UpdatePose, "rig: 'spare' joints { key: 'elbow' value { value: 1 } }");
  CALL(EditRig, "rig: 'spare' edits { remove_node { node: 'head' } }");
  server.restart();
  EXPECT_THAT(server.process().err(), ::testing::Not(HasSubstr("has changed")));

  folder.write("spare.rig", "nodes { name: 'other' }");
  server.restart();
  EXPECT_THAT(server.process().err(), HasSubstr("the file has changed; keeping the stored rig"));
  EXPECT_EQ(CALL(GetPose, "rig: 'spare'").joints().at("elbow").value(), 1);
}

TEST(ProgramArguments, ThatAreBadAreNamed) {
  const TempDir folder;
  const auto failure = [&](const std::string& address, const std::vector<std::string>& files) {
    std::vector<std::string> arguments{"--listen", address, "--data", folder.path() / "data"};
    arguments.insert(arguments.end(), files.begin(), files.end());
    const Finished finished = run_server(arguments);
    EXPECT_NE(finished.status, 0);
    return finished.err;
  };
  EXPECT_THAT(failure("127.0.0.1", {}), HasSubstr("HOST:PORT"));
  EXPECT_THAT(failure("127.0.0.1:0", {folder.path() / "absent.rig"}), HasSubstr("absent.rig"));
  EXPECT_THAT(failure("127.0.0.1:0", {"a/arm.rig", "b/arm.urdf"}),
              HasSubstr("both be named 'arm'"));
}

}  // namespace
}  // namespace rigcast::test
