// Calls over the WebSocket.

#include <list>
#include <set>

#include "client/transfer.h"
#include "rigcast/v1/admin_service.pb.h"
#include "rigcast/v1/asset_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "rigcast/v1/watch_service.pb.h"
#include "tests/integration/server/web/web_server.h"

namespace rigcast::test {
namespace {

using ::testing::HasSubstr;

template <class Request>
Request about_arm() {
  Request request;
  request.set_rig("arm");
  return request;
}

// Returns once its first state has come.
std::uint32_t watch_arm(WebClient& socket, std::uint32_t credits = 0) {
  auto request = about_arm<v1::WatchRigRequest>();
  request.set_credits(credits);
  const std::uint32_t call = socket.begin("WatchService/WatchRig", request);
  EXPECT_EQ(socket.read<v1::WatchRigResponse>(call).snapshot().name(), "arm");
  return call;
}

v1::DragRequest elbow_step(std::uint64_t step, double angle_rad) {
  auto request = about_arm<v1::DragRequest>();
  request.set_step(step);
  (*request.mutable_joints())["elbow"].set_value(angle_rad);
  return request;
}

int status_of_whoami(WebClient& socket) {
  return socket.finish(socket.begin("AdminService/WhoAmI", v1::WhoAmIRequest())).status.code();
}

// Reads until just so many users watch.
void await_audience(WebClient& socket, std::uint32_t watch, int users) {
  while (socket.read<v1::WatchRigResponse>(watch).presence().users_size() != users) {
  }
}

TEST_F(WebServer, AnswersAndRefusesCallsAsGrpcDoes) {
  start({"--log-level=debug"});
  WebClient socket(web, {.user = "ana"});
  v1::GetPoseRequest misspelt;
  misspelt.set_rig("arn");
  v1::UploadAssetRequest not_text;
  not_text.set_data("\xff");
  const auto good = socket.begin("PoseService/GetPose", about_arm<v1::GetPoseRequest>());
  const auto bad = socket.begin("PoseService/GetPose", misspelt);
  const auto garbled = socket.begin("PoseService/GetPose", not_text);
  const auto unknown = socket.begin("PoseService/Levitate", misspelt);

  EXPECT_EQ(socket.finish(unknown).status.code(), grpc::UNIMPLEMENTED);
  EXPECT_EQ(socket.finish(garbled).status.code(), grpc::INVALID_ARGUMENT);
  const WebOutcome refused = socket.finish(bad);
  EXPECT_EQ(refused.status.code(), grpc::NOT_FOUND);
  EXPECT_THAT(refused.status.message(), HasSubstr("did you mean 'arm'"));
  EXPECT_THAT(refused.responses, ::testing::IsEmpty());
  EXPECT_TRUE(socket.read<v1::GetPoseResponse>(good).joints().contains("elbow"));
  EXPECT_THAT(server->process().err(),
              HasSubstr(R"(method="GetPose" status="NOT_FOUND" user="ana" peer="ipv4:127.0.0.1:)"));
}

TEST_F(WebServer, CarriesAnUploadAndADownload) {
  start();
  WebClient socket(web);
  std::string whole;
  const auto upload = socket.begin("AssetService/UploadAsset", v1::UploadAssetRequest());
  for (const char letter : std::string_view("abcde")) {
    v1::UploadAssetRequest chunk;
    chunk.set_data(std::string(1 << 20, letter));
    socket.send(upload, chunk);
    whole += chunk.data();
  }
  // The handler waits for more, and the socket goes on.
  EXPECT_EQ(status_of_whoami(socket), grpc::OK);
  socket.half_close(upload);
  v1::DownloadAssetRequest request;
  request.set_hash(socket.read<v1::UploadAssetResponse>(upload).hash());
  EXPECT_TRUE(client::download_asset(server->connect(), request.hash()) == whole);

  const WebOutcome download = socket.finish(socket.begin("AssetService/DownloadAsset", request));
  EXPECT_EQ(download.status.code(), grpc::OK);
  std::string received;
  for (const std::string& bytes : download.responses) {
    v1::DownloadAssetResponse piece;
    ASSERT_TRUE(piece.ParseFromString(bytes));
    received += piece.data();
  }
  EXPECT_TRUE(received == whole);

  const auto abandoned = socket.begin("AssetService/UploadAsset", v1::UploadAssetRequest());
  socket.cancel(abandoned);
  EXPECT_EQ(socket.finish(abandoned).status.code(), grpc::CANCELLED);
  socket.half_close(abandoned);
  EXPECT_EQ(status_of_whoami(socket), grpc::OK);
}

TEST_F(WebServer, ADragIsStoredAndAPacedWatchSkipsToItsEnd) {
  start();
  WebClient socket(web, {.user = "ana"});
  const auto watch = watch_arm(socket, /*credits=*/1);
  const auto drag = socket.begin("PoseService/Drag", elbow_step(1, 0.1));
  for (std::uint64_t step = 1; step < 5; ++step) {
    EXPECT_EQ(socket.read<v1::DragResponse>(drag).step(), step);
    socket.send(drag, elbow_step(step + 1, 0.25));
  }
  socket.half_close(drag);
  EXPECT_EQ(socket.finish(drag).status.code(), grpc::OK);
  const auto stored = server->connect().call<v1::GetPoseResponse>(about_arm<v1::GetPoseRequest>());
  EXPECT_EQ(stored.joints().at("elbow").value(), 0.25);
  EXPECT_THAT(server->cli({"history", "arm"}).out, HasSubstr("ana"));

  v1::WatchRigRequest credit;
  credit.set_credits(1);
  socket.send(watch, credit);
  EXPECT_EQ(socket.read<v1::WatchRigResponse>(watch).sequence(), stored.sequence());
  socket.cancel(watch);
  EXPECT_EQ(socket.finish(watch).status.code(), grpc::CANCELLED);
}

TEST_F(WebServer, HoldsCallsToTheirTokenAndEndsThemWithIt) {
  const std::string wall = create_token({"wall", "--role=view"});
  start({"--tokens", token_file});
  WebClient stranger(web, {.token = wall + "0"});
  EXPECT_EQ(status_of_whoami(stranger), grpc::UNAUTHENTICATED);
  stranger.send_message(std::string(65 << 10, 'a'));
  EXPECT_EQ(stranger.await_close(), 1009);

  WebClient viewer(web, {.token = wall});
  EXPECT_EQ(viewer.finish(viewer.begin("PoseService/Drag", elbow_step(1, 1))).status.code(),
            grpc::PERMISSION_DENIED);
  const auto watch = watch_arm(viewer);
  run({program_path("rigcast-server"), "token", "revoke", "wall", "--tokens", token_file});
  EXPECT_EQ(viewer.finish(watch).status.code(), grpc::CANCELLED);
  EXPECT_EQ(status_of_whoami(viewer), grpc::UNAUTHENTICATED);
}

TEST_F(WebServer, AMalformedFrameEndsOnlyItsOwnConnection) {
  start();
  WebClient bystander(web);
  const auto watch = watch_arm(bystander);
  v1::ClientFrame hello;
  hello.mutable_hello();
  v1::ClientFrame never_begun;
  never_begun.set_call(7);
  v1::ClientFrame number_reused;
  number_reused.set_call(1);
  number_reused.set_method("/rigcast.v1.AdminService/WhoAmI");
  for (const std::string& bytes :
       {std::string("\xff\xff"), std::string(), hello.SerializeAsString(),
        never_begun.SerializeAsString(), number_reused.SerializeAsString()}) {
    WebClient socket(web);
    watch_arm(socket);
    socket.send_message(bytes);
    EXPECT_EQ(socket.await_close(), 1002);
  }
  WebClient texting(web);
  texting.send_message("hello", WebClient::kText);
  EXPECT_EQ(texting.await_close(), 1002);
  WebClient rude(web, {.says_hello = false});
  rude.send_frame(number_reused);
  EXPECT_EQ(rude.await_close(), 1002);
  WebClient unmasked(web);
  unmasked.link().write("\x82\x01x");
  EXPECT_EQ(unmasked.await_close(), 1002);

  ASSERT_EQ(server->cli({"set", "arm", "elbow=1"}).status, 0);
  while (bystander.read<v1::WatchRigResponse>(watch).revision() < 2) {
  }
}

TEST_F(WebServer, AMessageThatIsTooLargeIsRefusedByItsLengthAlone) {
  start();
  WebClient wordy(web, {.user = std::string(5 << 10, 'a')});
  EXPECT_EQ(wordy.await_close(), 1009);
  WebClient socket(web);
  // A masked binary frame of 65 MiB, without its payload.
  socket.link().write({"\x82\xff\0\0\0\0\x04\x10\0\0mask", 14});
  EXPECT_EQ(socket.await_close(), 1009);
}

TEST_F(WebServer, ASocketHasALimitOfOpenCalls) {
  start();
  WebClient socket(web);
  std::uint32_t last = 0;
  for (int i = 0; i < 100; ++i) last = watch_arm(socket, /*credits=*/1);
  EXPECT_EQ(status_of_whoami(socket), grpc::RESOURCE_EXHAUSTED);
  socket.cancel(last);
  socket.finish(last);
  EXPECT_EQ(status_of_whoami(socket), grpc::OK);
}

TEST_F(WebServer, StreamsOfBothTransportsCountAgainstOneLimit) {
  start({"--max-streams=2"});
  WebClient socket(web);
  const auto watch = watch_arm(socket);
  const auto other = server->start_cli({"watch", "arm", "--json"});
  ASSERT_TRUE(other->wait_for_output("revision"));

  const auto third = socket.begin("WatchService/WatchRig", about_arm<v1::WatchRigRequest>());
  EXPECT_EQ(socket.finish(third).status.code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(server->cli({"watch", "arm"}).err, HasSubstr("limit of 2 open watches"));
  socket.cancel(watch);
  socket.finish(watch);
  watch_arm(socket);
}

TEST_F(WebServer, DropsAPeerThatAnswersNoPingAndKeepsOneThatDoes) {
  start({"--peer-timeout=3"});
  WebClient nameless(web, {.says_hello = false});
  WebClient dead(web, {.user = "dead"});
  WebClient alive(web, {.user = "alive"});
  const auto watch = watch_arm(alive);
  watch_arm(dead);
  await_audience(alive, watch, 2);
  await_audience(alive, watch, 1);
  EXPECT_EQ(status_of_whoami(alive), grpc::OK);
  EXPECT_EQ(dead.await_close(), 0);
  EXPECT_EQ(nameless.await_close(), 0);
}

TEST_F(WebServer, DropsAPeerThatTalksButReadsNothing) {
  start({"--peer-timeout=3"});
  v1::DownloadAssetRequest request;
  request.set_hash(client::upload_asset(server->connect(), std::string(2 << 20, 'a')));
  WebClient stalled(web, {.user = "stalled"});
  const auto watch = watch_arm(stalled);
  // More than the buffers of a connection hold.
  for (int i = 0; i < 32; ++i) stalled.begin("AssetService/DownloadAsset", request);
  EXPECT_TRUE(wait_until([&] {
    stalled.send(watch, v1::WatchRigRequest());
    WebClient visitor(web);
    const auto look = visitor.begin("WatchService/WatchRig", about_arm<v1::WatchRigRequest>());
    return visitor.read<v1::WatchRigResponse>(look).presence().users_size() == 1;
  }));
}

TEST_F(WebServer, DropsAPeerWithoutAGoodTokenThoughItAnswersPings) {
  const std::string wall = create_token({"wall", "--role=view"});
  start({"--tokens", token_file, "--peer-timeout=1"});
  WebClient stranger(web, {.token = "wrong"});
  EXPECT_EQ(stranger.await_close(), 0);
  WebClient revoked(web, {.token = wall});
  run({program_path("rigcast-server"), "token", "revoke", "wall", "--tokens", token_file});
  EXPECT_EQ(revoked.await_close(), 0);
}

TEST_F(WebServer, TakesNoLargeMessageOnceItsTokenIsRevoked) {
  const std::string wall = create_token({"wall", "--role=view"});
  start({"--tokens", token_file});
  WebClient socket(web, {.token = wall});
  EXPECT_EQ(status_of_whoami(socket), grpc::OK);
  run({program_path("rigcast-server"), "token", "revoke", "wall", "--tokens", token_file});
  socket.send_message(std::string(1 << 20, 'a'));
  EXPECT_EQ(socket.await_close(), 1009);
}

TEST_F(WebServer, UnfinishedMessagesShareOneQuota) {
  start();
  const std::string mebibyte(1 << 20, 'a');
  std::list<WebClient> sockets;
  for (int i = 0; i < 5; ++i) {
    HttpLink& link = sockets.emplace_back(web).link();
    // A masked binary frame of 52 MiB, which is not its message's last. Four fit, and five do not.
    link.write({"\x02\xff\0\0\0\0\x03\x40\0\0mask", 14});
    for (int sent = 0; sent < 52; ++sent) link.write(mebibyte);
  }
  ASSERT_TRUE(wait_until([&] {
    return server->process().err().find("too many large requests") != std::string::npos;
  }));
  std::multiset<int> codes;
  for (WebClient& socket : sockets) {
    socket.send_message("\x03\xe8", WebClient::kClose);
    codes.insert(socket.await_close());
  }
  EXPECT_THAT(codes, ::testing::ElementsAre(1000, 1000, 1000, 1000, 1013));
}

TEST_F(WebServer, RefusesALargeFrameOfManyFieldsUnparsed) {
  start();
  WebClient socket(web);
  v1::ClientFrame frame;
  frame.set_call(watch_arm(socket));
  const std::string field = frame.SerializeAsString();
  std::string repeated;
  while (repeated.size() < 100'000) repeated += field;
  socket.send_message(repeated);
  EXPECT_EQ(socket.await_close(), 1002);
}

TEST_F(WebServer, SessionsTakeOnlyRequestsThatAreQuickToParse) {
  start();
  WebClient socket(web);
  // With the name's tag and length, each request is just over its limit.
  v1::WatchRigRequest watch;
  watch.set_rig(std::string(64 << 10, 'a'));
  EXPECT_THAT(socket.finish(socket.begin("WatchService/WatchRig", watch)).status.message(),
              HasSubstr("at most 64 KiB"));
  v1::DragRequest step;
  step.set_rig(std::string(4 << 20, 'a'));
  const WebOutcome drag = socket.finish(socket.begin("PoseService/Drag", step));
  EXPECT_EQ(drag.status.code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(drag.status.message(), HasSubstr("at most 4096 KiB"));
  watch_arm(socket);
}

TEST_F(WebServer, OneTokenTakesOnlyItsOwnWorkersAndItsSmallCallsWaitForThem) {
  const std::string desk = create_token({"desk", "--role=edit"});
  const std::string guest = create_token({"guest", "--role=edit"});
  start({"--tokens", token_file, "--peer-timeout=600"});
  WebClient greedy(web, {.token = guest});
  const auto upload = [&] {
    return greedy.begin("AssetService/UploadAsset", v1::UploadAssetRequest());
  };
  const auto first = upload();
  for (int i = 1; i < 64; ++i) upload();
  std::vector<std::uint32_t> waiting(30);
  for (auto& call : waiting) call = greedy.begin("AdminService/WhoAmI", v1::WhoAmIRequest());
  EXPECT_EQ(greedy.finish(upload()).status.code(), grpc::RESOURCE_EXHAUSTED);

  WebClient other(web, {.token = desk});
  EXPECT_EQ(status_of_whoami(other), grpc::OK);
  greedy.cancel(first);
  for (const auto call : waiting) EXPECT_EQ(greedy.finish(call).status.code(), grpc::OK);
}

TEST_F(WebServer, EndsAnUploadThatSendsNothing) {
  start({"--peer-timeout=2"});
  WebClient socket(web);
  const WebOutcome idle =
      socket.finish(socket.begin("AssetService/UploadAsset", v1::UploadAssetRequest()));
  EXPECT_EQ(idle.status.code(), grpc::CANCELLED);
  EXPECT_THAT(idle.status.message(), HasSubstr("took too long"));
}

TEST_F(WebServer, EndsItsCallsInGoodOrderWhenItStops) {
  start();
  WebClient socket(web);
  const HttpLink idle(web);
  const auto upload = socket.begin("AssetService/UploadAsset", v1::UploadAssetRequest());
  const auto watch = watch_arm(socket);
  const auto drag = socket.begin("PoseService/Drag", elbow_step(1, 0.5));
  socket.read<v1::DragResponse>(drag);

  EXPECT_EQ(server->stop().status, 0);
  for (const std::uint32_t call : {watch, drag, upload}) {
    EXPECT_EQ(socket.finish(call).status.code(), grpc::UNAVAILABLE);
  }
  EXPECT_EQ(socket.await_close(), 1001);
  server->restart();
  const auto stored = server->connect().call<v1::GetPoseResponse>(about_arm<v1::GetPoseRequest>());
  EXPECT_EQ(stored.joints().at("elbow").value(), 0.5);
}

}  // namespace
}  // namespace rigcast::test
