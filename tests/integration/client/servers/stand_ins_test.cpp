// What real servers cannot be made to do on cue.

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/grpcpp.h>

#include <atomic>
#include <mutex>

#include "client/drag.h"
#include "rigcast/v1/cluster_service.grpc.pb.h"
#include "rigcast/v1/pose_service.grpc.pb.h"
#include "rigcast/v1/share_service.grpc.pb.h"
#include "rigcast/v1/status.pb.h"
#include "tests/integration/client/servers/fixture.h"

namespace rigcast::test {
namespace {

grpc::Status database_fault() {
  v1::StatusDetails details;
  details.add_details()->PackFrom(v1::ServerFault());
  return {grpc::UNAVAILABLE, "the database is away", details.SerializeAsString()};
}

// Serves one service, and counts all other calls, which are health checks.
template <class Service>
class StandIn : grpc::CallbackGenericService {
 public:
  explicit StandIn(Service& service)
      : server_(grpc::ServerBuilder()
                    .AddListeningPort(port.address(), grpc::InsecureServerCredentials())
                    .RegisterService(&service)
                    .RegisterCallbackGenericService(this)
                    .BuildAndStart()) {}

  const ReservedPort port;
  std::atomic<int> health_checks = 0;

 private:
  grpc::ServerGenericBidiReactor* CreateReactor(grpc::GenericCallbackServerContext* call) override {
    ++health_checks;
    return grpc::CallbackGenericService::CreateReactor(call);
  }

  const std::unique_ptr<grpc::Server> server_;
};

// Two addresses of one service.
template <class Service>
struct StandInPair {
  Service service;
  StandIn<Service> one{service};
  StandIn<Service> other{service};
  client::Client connection{{.server = one.port.address() + "," + other.port.address(),
                             .retry_for = std::chrono::hours(1)}};
};

class ScriptedPoses : public v1::PoseService::Service {
 public:
  grpc::Status UpdatePose(grpc::ServerContext* /*context*/, const v1::UpdatePoseRequest* request,
                          v1::UpdatePoseResponse* /*response*/) override {
    const std::lock_guard lock(mutex);
    request_ids.push_back(request->request_id());
    return answer();
  }

  grpc::Status Drag(grpc::ServerContext* /*context*/,
                    grpc::ServerReaderWriter<v1::DragResponse, v1::DragRequest>* stream) override {
    v1::DragRequest step;
    stream->Read(&step);
    const std::lock_guard lock(mutex);
    first_steps.push_back(step.step());
    return answer();
  }

  std::mutex mutex;
  std::function<grpc::Status()> answer = database_fault;
  std::vector<std::string> request_ids;
  std::vector<std::uint64_t> first_steps;
};

TEST(StandIns, AFaultSendsTheSameRequestToEachOtherServerOnce) {
  StandInPair<ScriptedPoses> pair;
  const auto change = [&] { pair.connection.call<v1::UpdatePoseResponse>(bending_elbow(1)); };
  EXPECT_THAT(change, fails_with(grpc::UNAVAILABLE,
                                 fmt::format("{} (the database is away), {} (the database is away)",
                                             pair.one.port.address(), pair.other.port.address())));
  ASSERT_EQ(pair.service.request_ids.size(), 2U);
  EXPECT_NE(pair.service.request_ids[0], "");
  EXPECT_EQ(pair.service.request_ids[0], pair.service.request_ids[1]);

  const std::string faulty = pair.connection.current_server();
  pair.service.answer = [&] {
    return pair.service.request_ids.size() == 3 ? database_fault() : grpc::Status::OK;
  };
  change();
  EXPECT_NE(pair.connection.current_server(), faulty);
}

TEST(StandIns, ADragSendsNoStepUntilAServerHasAnswered) {
  StandInPair<ScriptedPoses> pair;
  client::Drag drag(pair.connection, "arm");
  v1::DragRequest step;
  step.set_step(7);
  drag.move(step);
  EXPECT_THAT([&] { drag.finish(); }, fails_with(grpc::UNAVAILABLE, "the database is away"));
  EXPECT_THAT(pair.service.first_steps, ::testing::ElementsAre(0, 0));
}

TEST(StandIns, ACallThatTheOnlyServerCancelsIsSentAgain) {
  StandInPair<ScriptedPoses> pair;
  pair.service.answer = [&] {
    return pair.service.request_ids.size() == 1 ? grpc::Status::CANCELLED : grpc::Status::OK;
  };
  client::Client({.server = pair.one.port.address()})
      .call<v1::UpdatePoseResponse>(bending_elbow(1));
  ASSERT_EQ(pair.service.request_ids.size(), 2U);
  EXPECT_EQ(pair.service.request_ids[0], pair.service.request_ids[1]);
}

TEST(StandIns, ARefusalIsNotTakenElsewhere) {
  StandInPair<ScriptedPoses> pair;
  pair.service.answer = [] { return grpc::Status(grpc::ABORTED, "too late"); };
  EXPECT_THAT([&] { pair.connection.call<v1::UpdatePoseResponse>(bending_elbow(1)); },
              fails_with(grpc::ABORTED, "too late"));
  EXPECT_EQ(pair.service.request_ids.size(), 1U);
}

TEST(StandIns, ALongCallOnALiveServerIsLeftAlone) {
  StandInPair<ScriptedPoses> pair;
  pair.service.answer = [&] {
    EXPECT_TRUE(wait_until([&] { return pair.one.health_checks + pair.other.health_checks >= 3; }));
    return grpc::Status::OK;
  };
  pair.connection.call<v1::UpdatePoseResponse>(bending_elbow(1));
  EXPECT_EQ(pair.service.request_ids.size(), 1U);
}

// The first server that is asked has a fault. The link is the host that the next was given.
class HostEcho : public v1::ShareService::Service {
 public:
  grpc::Status CreateShare(grpc::ServerContext* /*context*/, const v1::CreateShareRequest* request,
                           v1::CreateShareResponse* response) override {
    hosts.push_back(request->host());
    response->set_link(request->host());
    return hosts.size() == 1 ? database_fault() : grpc::Status::OK;
  }

  std::vector<std::string> hosts;
};

TEST(StandIns, ALinkNamesTheHostThatAnswered) {
  StandInPair<HostEcho> pair;
  const std::string& other = pair.other.port.address();
  const std::string list = pair.one.port.address() + ",localhost" + other.substr(other.find(':'));
  const Finished finished = run({program_path("rigcast"), "share", "arm", "--server", list});
  ASSERT_THAT(pair.service.hosts, ::testing::UnorderedElementsAre("127.0.0.1", "localhost"));
  EXPECT_EQ(finished.out, pair.service.hosts[1] + "\n");
}

class FixedCluster : public v1::ClusterService::Service {
 public:
  grpc::Status ListServers(grpc::ServerContext* /*context*/,
                           const v1::ListServersRequest* /*request*/,
                           v1::ListServersResponse* response) override {
    *response = reply;
    return grpc::Status::OK;
  }

  v1::ListServersResponse reply;
};

TEST(StandIns, TheServersCommandSaysWhatTheDatabaseSurvives) {
  FixedCluster cluster;
  const StandIn stand_in(cluster);
  const auto notes_with = [&](int synchronous, int asynchronous) {
    cluster.reply.mutable_database()->set_synchronous_standbys(synchronous);
    cluster.reply.mutable_database()->set_asynchronous_standbys(asynchronous);
    return run({program_path("rigcast"), "servers", "--server", stand_in.port.address()}).err;
  };
  EXPECT_THAT(notes_with(0, 0), ::testing::StartsWith("rigcast: the database has no standby"));
  EXPECT_THAT(notes_with(0, 2), HasSubstr("warning: the database has only asynchronous standbys"));
  EXPECT_EQ(notes_with(1, 1), "");
}

}  // namespace
}  // namespace rigcast::test
