#include <gmock/gmock.h>
#include <grpcpp/grpcpp.h>

#include "rigcast/v1/admin_service.pb.h"
#include "rigcast/v1/pose_service.grpc.pb.h"
#include "rigcast/v1/watch_service.grpc.pb.h"
#include "tests/integration/server/access/guarded_server.h"

namespace rigcast::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kHinge =
    "nodes { name: 'door' joint { name: 'hinge' continuous { axis { z: 1 } } } }";

v1::WhoAmIResponse who_am_i(const client::Client& client) {
  return client.call<v1::WhoAmIResponse>(v1::WhoAmIRequest());
}

TEST(OpenServer, TakesTheCallersWord) {
  const Server server;
  const v1::WhoAmIResponse me = who_am_i(server.connect({.user = "Zoë"}));
  EXPECT_EQ(me.name(), "Zoë");
  EXPECT_EQ(me.role(), v1::ROLE_EDIT);
  EXPECT_FALSE(me.authenticated());
  EXPECT_THAT(run({program_path("rigcast-server"), "--version"}).out,
              ::testing::EndsWith(" " + me.server_version() + "\n"));
}

TEST_F(GuardedServer, HistoryNamesTheTokenWhateverTheCallerClaims) {
  const auto file = secrets.write("door.rig", kHinge);
  EXPECT_THAT(server.cli({"load", file}).err, HasSubstr("RIGCAST_TOKEN"));
  EXPECT_THAT(server.cli({"load", file, "--token", view_token}).err, HasSubstr("role 'edit'"));
  ASSERT_EQ(server.cli({"load", file, "--token", edit_token, "--user", "other"}).status, 0);
  EXPECT_THAT(server.cli({"history", "door", "--token", view_token}).out,
              ::testing::AllOf(HasSubstr("desk"), Not(HasSubstr("other"))));
  EXPECT_THAT(server.cli({"whoami", "--token", view_token}).out,
              ::testing::ContainsRegex("wall +view +yes"));
}

TEST_F(GuardedServer, SecretsAreInNoLogListOrFile) {
  who_am_i(server.connect({.token = edit_token}));
  EXPECT_THROW(who_am_i(server.connect({.token = view_token + "0"})), client::RpcError);
  const std::string list = token_command({"list"}).out;
  EXPECT_THAT(list, ::testing::ContainsRegex("view\twall\nedit\tdesk\n"));
  const std::string log = server.stop().err;
  EXPECT_THAT(log, HasSubstr("status=\"UNAUTHENTICATED\""));
  for (const std::string& secret : {view_token, edit_token}) {
    EXPECT_THAT(log + list + read_file(token_file), Not(HasSubstr(secret.substr(8, 16))));
  }
}

TEST_F(GuardedServer, RevokingEndsTheTokensStreamsWithoutARestart) {
  const auto file = secrets.write("door.rig", kHinge);
  ASSERT_EQ(server.cli({"load", file, "--token", edit_token}).status, 0);
  const auto bystander = server.start_cli({"watch", "door", "--json", "--token", view_token});
  const client::Client guest = server.connect({.token = create_token("guest", "edit")});

  const auto watch_context = guest.new_context();
  const auto drag_context = guest.new_context();
  watch_context->set_deadline(std::chrono::system_clock::now() + kPatience);
  drag_context->set_deadline(std::chrono::system_clock::now() + kPatience);
  const auto watch = v1::WatchService::Stub(guest.channel()).WatchRig(watch_context.get());
  const auto drag = v1::PoseService::Stub(guest.channel()).Drag(drag_context.get());
  v1::WatchRigRequest open;
  open.set_rig("door");
  v1::DragRequest step;
  step.set_rig("door");
  (*step.mutable_joints())["hinge"].set_value(1);
  v1::WatchRigResponse state;
  v1::DragResponse answer;
  ASSERT_TRUE(watch->Write(open) && watch->Read(&state));
  ASSERT_TRUE(drag->Write(step) && drag->Read(&answer));
  ASSERT_TRUE(bystander->wait_for_output("revision"));

  ASSERT_EQ(token_command({"revoke", "guest"}).status, 0);
  while (watch->Read(&state) || drag->Read(&answer)) {
  }
  EXPECT_EQ(watch->Finish().error_code(), grpc::CANCELLED);
  EXPECT_EQ(drag->Finish().error_code(), grpc::CANCELLED);
  EXPECT_THROW(who_am_i(guest), client::RpcError);

  ASSERT_EQ(server.cli({"set", "door", "hinge=0.625", "--token", edit_token}).status, 0);
  EXPECT_TRUE(bystander->wait_for_output("0.625"));
}

}  // namespace
}  // namespace rigcast::test
