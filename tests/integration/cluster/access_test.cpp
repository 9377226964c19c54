// Who may do what among several servers, and the commands that go with a database.

#include <grpcpp/generic/generic_stub.h>

#include "client/transfer.h"
#include "rigcast/internal/peer.pb.h"
#include "rigcast/v1/admin_service.pb.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/share_service.pb.h"
#include "tests/integration/cluster/fixture.h"

namespace rigcast::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

grpc::StatusCode call_as_peer(const client::Client& client, const std::string& path,
                              const std::string& secret) {
  const auto context = client.new_context();
  if (!secret.empty()) context->AddMetadata("rigcast-peer", secret);
  grpc::CompletionQueue queue;
  grpc::TemplatedGenericStub<v1::GetPoseRequest, v1::WhoAmIRequest> stub(client.channel());
  const auto call = stub.PrepareUnaryCall(context.get(), path,
                                          from_text<v1::GetPoseRequest>("rig: 'arm'"), &queue);
  call->StartCall();
  v1::WhoAmIRequest nothing;
  grpc::Status status;
  call->Finish(&nothing, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  return status.error_code();
}

Finished run_server(std::vector<std::string> words, const Environment& environment = {}) {
  words.insert(words.begin(), program_path("rigcast-server"));
  return run(words, {.environment = environment});
}

TEST_F(ClusterTest, OnlyServersOfTheDatabaseMayCallAsPeers) {
  start_with_arm(1);
  const auto& service = *internal::SharedState::descriptor()->file()->service(0);
  for (int i = 0; i < service.method_count(); ++i) {
    const std::string path = "/" + service.full_name() + "/" + service.method(i)->name();
    EXPECT_EQ(call_as_peer(at(0), path, ""), grpc::UNAUTHENTICATED) << path;
    EXPECT_EQ(call_as_peer(at(0), path, "rigcast_" + std::string(64, '0')), grpc::UNAUTHENTICATED)
        << path;
  }
  const std::string get_pose = "/rigcast.v1.PoseService/GetPose";
  EXPECT_EQ(call_as_peer(at(0), get_pose, ""), grpc::OK);
  EXPECT_EQ(call_as_peer(at(0), get_pose, "guess"), grpc::UNAUTHENTICATED);
  // So a call that is forwarded to the wrong address changes nothing there.
  EXPECT_EQ(call_as_peer(Server().connect(), get_pose, "guess"), grpc::UNAUTHENTICATED);
}

TEST_F(ClusterTest, OneServersTokensCloseAllServers) {
  start_with_arm(1);
  RawWatch stranger(at(0), "rig: 'arm'");
  stranger.read();
  const std::string edit = token_command({"create", "desk", "--role=edit"});
  const std::string view = token_command({"create", "wall", "--role=view"});
  add_server({"--tokens", token_file});
  EXPECT_STATUS(stranger.read_to_end(), CANCELLED, "");
  add_server();
  for (int server = 0; server < 3; ++server) {
    EXPECT_STATUS(elbow(at(server)), UNAUTHENTICATED, "token");
    EXPECT_STATUS(bend_elbow(at(server, "", view), 1), PERMISSION_DENIED, "role");
    bend_elbow(at(server, "", edit), server + 0.1);
  }

  RawWatch revoked(at(2, "", view), "rig: 'arm'");
  revoked.read();
  (void)token_command({"revoke", "wall"});
  EXPECT_STATUS(revoked.read_to_end(), CANCELLED, "");
  EXPECT_STATUS(elbow(at(2, "", view)), UNAUTHENTICATED, "revoked");
}

TEST_F(ClusterTest, AnOlderTokenFileBringsNoRevokedTokenBack) {
  const std::string kept = token_command({"create", "desk", "--role=edit"});
  const std::string revoked = token_command({"create", "temp", "--role=edit"});
  const auto stale = files.write("stale", read_file(token_file));
  std::filesystem::last_write_time(stale,
                                   std::filesystem::last_write_time(stale) - std::chrono::hours(1));
  (void)token_command({"revoke", "temp"});
  add_server({"--tokens", token_file});
  EXPECT_THAT(add_server({"--tokens", stale}).process().err(), HasSubstr("token file is not used"));
  for (int server = 0; server < 2; ++server) {
    EXPECT_EQ(CALL_AT(at(server, "", kept), WhoAmI, "").name(), "desk");
    EXPECT_STATUS(CALL_AT(at(server, "", revoked), WhoAmI, ""), UNAUTHENTICATED, "revoked");
  }
}

TEST_F(ClusterTest, AServerThatLosesItsTokenFileKeepsTheDatabasesTokens) {
  const std::string edit = token_command({"create", "desk", "--role=edit"});
  client::load_rig(add_server({"--tokens", token_file}).connect({.token = edit}),
                   files.write("arm.rig", kPlanarArm));
  add_server();
  std::filesystem::remove(token_file);
  EXPECT_EQ(bend_elbow(at(1, "", edit), 1), 2);
  EXPECT_STATUS(elbow(at(0)), UNAUTHENTICATED, "token");
  EXPECT_THAT(servers[0]->process().err(), HasSubstr("tokens stay as the database has them"));
}

TEST_F(ClusterTest, ASharedLinkWorksAndEndsOnAllServersAtOnce) {
  if (RIGCAST_HAS_PAGE == 0) GTEST_SKIP() << "the server was built without the page";
  const std::string edit = token_command({"create", "desk", "--role=edit"});
  for (int i = 0; i < 3; ++i) add_server({"--tokens", token_file, "--web=127.0.0.1:0"});

  client::load_rig(at(0, "", edit), files.write("arm.rig", kPlanarArm));
  const auto made = CALL_AT(at(1, "", edit), CreateShare, "rig: 'arm' role: ROLE_EDIT");
  EXPECT_EQ(bend_elbow(at(2, "", made.token()), 1), 2);
  CALL_AT(at(0, "", edit), RevokeShare, "id: '" + made.share().id() + "'");
  for (int server = 0; server < 3; ++server)
    EXPECT_STATUS(elbow(at(server, "", made.token())), UNAUTHENTICATED, "revoked");
}

TEST_F(ClusterTest, ALimitedTokenKeepsToItsRigsAndItsUploads) {
  const std::string edit = token_command({"create", "desk", "--role=edit"});
  const std::string guest = token_command({"create", "guest", "--role=edit", "--rig=own"});
  for (int i = 0; i < 3; ++i) add_server({"--tokens", token_file});
  client::load_rig(at(0, "", edit), files.write("arm.rig", kPlanarArm));
  EXPECT_STATUS(elbow(at(1, "", guest)), PERMISSION_DENIED, "limited");
  EXPECT_STATUS(bend_elbow(at(1, "", guest), 1), PERMISSION_DENIED, "limited");
  EXPECT_STATUS(RawWatch(at(1, "", guest), "rig: 'arm'").read(), PERMISSION_DENIED, "limited");
  EXPECT_STATUS(RawDrag(at(1, "", guest), "rig: 'arm'").read(), PERMISSION_DENIED, "limited");
  EXPECT_TRUE(CALL_AT(at(1, "", guest), ListRigs, "").rigs().empty());

  const std::string hash = client::upload_asset(at(1, "", guest), kPlanarArm);
  CALL_AT(at(2, "", guest), LoadRig,
          "rig: 'own' file: 'own.rig' files { name: 'own.rig' hash: '" + hash + "' }");
  EXPECT_EQ(CALL_AT(at(0, "", guest), ListRigs, "").rigs(0).name(), "own");
}

TEST_F(ClusterTest, ServersSpeakTlsToEachOtherAndCheckCertificates) {
  const auto tls_flags = [&](const std::string& name) {
    const std::string certificate = files.path() / (name + ".crt");
    const std::string key = files.path() / (name + ".key");
    run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
         "-nodes", "-subj", "/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key,
         "-out", certificate});
    return std::vector<std::string>{"--tls-cert", certificate, "--tls-key", key};
  };
  const std::vector<std::string> shared = tls_flags("shared");
  std::vector<std::string> other = tls_flags("other");
  const auto connect = [&](Server& server, const std::string& certificate) {
    return server.connect({.ca_file = certificate, .retry_for = {}});
  };
  client::load_rig(connect(add_server(shared), shared[1]), files.write("arm.rig", kPlanarArm));
  EXPECT_EQ(bend_elbow(connect(add_server(shared), shared[1]), 1), 2);
  const auto request = from_text<v1::GetPoseRequest>("rig: 'arm'");
  EXPECT_STATUS(connect(add_server(other), other[1])
                    .call<v1::GetPoseResponse>(request, {.timeout = std::chrono::seconds(2)}),
                UNAVAILABLE, "cannot answer");
  other.insert(other.end(), {"--peer-ca", shared[1]});
  EXPECT_EQ(elbow(connect(add_server(other), other[1])), 1);
}

TEST_F(ClusterTest, AnAddressThatOthersCannotUseSafelyIsRefused) {
  const auto complaint = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--database", database.url()});
    const Finished finished = run_server(flags);
    EXPECT_NE(finished.status, 0);
    return finished.err;
  };
  EXPECT_THAT(complaint({"--listen=127.0.0.1:0", "--advertise=rigs.invalid:7410"}),
              HasSubstr("needs TLS"));
  EXPECT_THAT(complaint({"--listen=127.0.0.1:0", "--advertise=127.0.0.1"}), HasSubstr("HOST:PORT"));
  EXPECT_THAT(complaint({"--listen=127.0.0.1:0", "--advertise=0.0.0.0:1", "--insecure"}),
              HasSubstr("--advertise"));
  EXPECT_THAT(complaint({"--data", files.path()}), HasSubstr("excludes"));
}

TEST_F(ClusterTest, ThePasswordComesFromTheEnvironmentAndIsNeverShown) {
  database.require_password("hunter2");
  Server& server = add_server({"--log-level=debug"}, {{"PGPASSWORD", "hunter2"}});
  server.load("arm", kPlanarArm);
  EXPECT_THAT(server.stop().err, Not(HasSubstr("hunter")));

  std::string url = database.url();
  url.insert(url.find('@'), ":hunter3");
  for (const std::vector<std::string>& words :
       {std::vector<std::string>{"--listen=127.0.0.1:0", "--database", url},
        {"verify", "--database", url},
        {"verify", "--databse", url},
        {"--listen=127.0.0.1:0", "--data", files.path() / "data", url}}) {
    const Finished refused = run_server(words);
    EXPECT_NE(refused.status, 0);
    EXPECT_THAT(refused.out + refused.err, Not(HasSubstr("hunter")));
  }
}

TEST_F(ClusterTest, ADataFolderGoesIntoTheDatabaseAndComesBackAsABackup) {
  Server lone;
  lone.load("arm", kPlanarArm);
  bend_elbow(lone.connect({.user = "ann"}), 1, "once");
  const std::vector<std::string> import = {"import", "--data", lone.data_dir(), "--database",
                                           database.url()};
  EXPECT_THAT(run_server(import).err, HasSubstr("in use"));
  lone.stop();
  EXPECT_THAT(run_server(import).out, HasSubstr("copied (rigs: 1, revisions: 2"));
  EXPECT_THAT(run_server(import).err, HasSubstr("'arm'"));
  EXPECT_THAT(run_server({"verify", "--database", database.url()}).out,
              HasSubstr("sound (rigs: 1"));

  add_server();
  EXPECT_EQ(bend_elbow(at(0), 1, "once"), 2);
  bend_elbow(at(0), 2);
  std::filesystem::remove_all(lone.data_dir());
  const Finished backup = add_server().cli({"backup", lone.data_dir()});
  EXPECT_EQ(backup.status, 0) << backup.err;
  lone.restart();
  const client::Client client = lone.connect({.user = "ann"});
  EXPECT_EQ(elbow(client), 2);
  CALL(Undo, "rig: 'arm'");
  CALL(Undo, "rig: 'arm'");
  EXPECT_EQ(elbow(client), 0);
}

}  // namespace
}  // namespace rigcast::test
