// Every method, through a server that owns no rig, against the same calls to a lone server.

#include <google/protobuf/util/message_differencer.h>
#include <grpcpp/generic/generic_stub.h>

#include <algorithm>
#include <set>

#include "client/transfer.h"
#include "rigcast/v1/asset_service.pb.h"
#include "rigcast/v1/share_service.pb.h"
#include "server/api/methods.h"
#include "tests/integration/cluster/fixture.h"

namespace rigcast::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::util::MessageDifferencer;
using Responses = std::vector<std::unique_ptr<api::Message>>;

struct Step {
  std::string method;
  std::string request;
};

// Each step must succeed. In a request, $ stands for the hash or the id in the last answer to have
// one. NOLINTNEXTLINE(readability-function-size): it is one table.
std::vector<Step> every_method_script() {
  const std::string hand =
      "rig: 'man' goals { node: 'left_hand' pose { position { x: 0.3 y: 1.1 z: 0.2 } } }";
  const std::string bend = "joints { key: 'left_knee' value { value: 0.4 } }";
  const std::string tip =
      "rig: 'tentacle' problem { node: 'tentacle' keep_handles: true "
      "handles { name: 'tip' vertices: 0 position { x: 0.3 y: 0.6 } } }";
  return {
      {"WhoAmI", ""},
      {"ListServers", ""},
      {"UploadAsset", "data: 'some bytes'"},
      {"DownloadAsset", "hash: '$'"},
      {"LoadRig", "rig: 'man' replace: true description { nodes { name: 'base' } }"},
      {"Undo", "rig: 'man'"},
      {"Redo", "rig: 'man'"},
      {"RestoreRevision", "rig: 'man' revision: 1"},
      {"EditRig", "rig: 'man' edits { add_node { name: 'hat' parent: 'head' } }"},
      {"DescribeRig", "rig: 'man'"},
      {"UpdatePose", "rig: 'man' " + bend},
      {"GetPose", "rig: 'man'"},
      {"SaveNamedPose", "rig: 'man' name: 'bent'"},
      {"ListNamedPoses", "rig: 'man'"},
      {"ApplyIk", "problem { " + hand + " }"},
      {"GetPose", "rig: 'man' named_pose: 'bent'"},
      {"ApplyNamedPose", "rig: 'man' name: 'bent'"},
      {"DeleteNamedPose", "rig: 'man' name: 'bent'"},
      {"UpdatePins",
       "rig: 'man' set { name: 'foot' goal { node: 'left_foot' pose { position { x: 0.1 y: 0.2 } } "
       "} }"},
      {"ListPins", "rig: 'man'"},
      {"Drag", "rig: 'man' step: 1 problem { " + hand + " }"},
      {"UpdatePins", "rig: 'man' clear: true"},
      {"StreamJointStates", "rig: 'man' names: 'right_knee' positions: 0.3 keep: true"},
      {"ComputeFk", "rig: 'man' with_center_of_mass: false"},
      {"BatchComputeFk", "rig: 'man' joint_names: 'left_knee' values: [0.1, 0.2]"},
      {"SolveIk", hand},
      {"BatchSolveIk", "problem { " + hand + " } targets: [0.3, 1.1, 0.2, 0.3, 1.2, 0.2]"},
      {"SolveIkPath", "problem { " + hand + " } targets: [0.3, 1.1, 0.2, 0.3, 1.2, 0.2]"},
      {"CheckCollisions", "rig: 'man' collisions {}"},
      {"BatchCheckCollisions", "rig: 'man' joint_names: 'left_knee' values: 0.1 collisions {}"},
      {"CheckClip", "rig: 'man' clip: 'wave' collisions {}"},
      {"ListExclusions", "rig: 'man'"},
      {"PlanMotion", "rig: 'arm' goal { key: 'elbow' value { value: 1 } } collisions {}"},
      {"GetGrips", "rig: 'man'"},
      {"PlanGrab", "rig: 'man' node: 'left_hand'"},
      {"GetBoneMap", "rig: 'man'"},
      {"MirrorPose", "rig: 'man'"},
      {"ComputeRetargetedPose", "rig: 'man' source_rig: 'twin' " + bend},
      {"ApplyRetargetedPose", "pose { rig: 'man' source_rig: 'twin' " + bend + " }"},
      {"AddClip",
       "rig: 'man' name: 'borrowed' source_rig: 'twin' source_clip: 'wave' retarget: true"},
      {"CreateClip",
       "rig: 'man' name: 'kick' tracks { joint: 'left_knee' times: [0, 1] values: [0, 1] }"},
      {"EditClip", "rig: 'man' clip: 'kick' edits { set_keys { time: 2 joints: 'left_knee' } }"},
      {"ListKeys", "rig: 'man' clip: 'kick'"},
      {"BakeClip", "rig: 'man' name: 'baked' clip { clip: 'kick' } fps: 5"},
      {"DeleteClip", "rig: 'man' clip: 'kick'"},
      {"ListClips", "rig: 'man'"},
      {"TrainStyle", "rig: 'man' name: 'stroll' clips { name: 'walk' } iterations: 3"},
      {"ListStyles", "rig: 'man'"},
      {"GetStyleMap", "rig: 'man' name: 'stroll' resolution: 8"},
      {"SolveIk", hand + " style { name: 'stroll' }"},
      {"DeleteStyle", "rig: 'man' name: 'stroll'"},
      {"UpdateMarkers", "rig: 'man' set { name: 'note' label { text: 'here' } }"},
      {"ListMarkers", "rig: 'man'"},
      {"GetMarker", "rig: 'man' name: 'note'"},
      {"Play", "rig: 'man' clip: 'walk' paused: true"},
      {"UpdatePlayback", "rig: 'man' time: 0.25"},
      {"GetPlayback", "rig: 'man'"},
      {"GetPose", "rig: 'man'"},
      {"WatchRig", "rig: 'man'"},
      {"StopPlayback", "rig: 'man'"},
      {"StartRecording", "rig: 'man' name: 'take'"},
      {"StopRecording", "rig: 'man' discard: true"},
      {"ExportRig", "rig: 'man' format: EXPORT_FORMAT_GLB"},
      {"ListHistory", "rig: 'man'"},
      {"ListMeshes", "rig: 'tentacle'"},
      {"SolveMesh", tip},
      {"ApplyMesh", tip},
      {"GetMesh", "rig: 'tentacle' node: 'tentacle'"},
      {"ComputeVertices", "rig: 'tentacle' node: 'tentacle'"},
      {"ResetMesh", "rig: 'tentacle' node: 'tentacle'"},
      {"CreateShare", "rig: 'man' name: 'bo'"},
      {"ListShares", ""},
      {"RevokeShare", "id: '$'"},
      {"DeleteRig", "rig: 'twin'"},
      {"ListRigs", ""},
      {"VerifyStorage", ""},
      {"Backup", ""},
  };
}

// Passes over what cannot be the same on two servers: times, and whatever is drawn at random.
struct IgnoreChance final : MessageDifferencer::IgnoreCriteria {
  bool IsIgnored(const api::Message& message, const api::Message& /*other*/,
                 const FieldDescriptor* field,
                 const std::vector<MessageDifferencer::SpecificField>& /*parents*/) override {
    const std::string& name = field->name();
    const bool is_of_share =
        message.GetDescriptor()->file()->name().ends_with("share_service.proto");
    return name == "rig_id" || name == "seconds" ||
           field->full_name().ends_with("MarkerInfo.version") ||
           (field->message_type() != nullptr && field->message_type()->name() == "Timestamp") ||
           (is_of_share && (name == "id" || name == "token" || name == "link"));
  }
};

// Plays the script to one server.
class ScriptPlayer {
 public:
  explicit ScriptPlayer(client::Client client) : client_(std::move(client)) {}

  // One request suits every kind of method. A watch is left after its first state.
  Responses play(const api::Method& method, std::string text) {
    if (const auto place = text.find('$'); place != std::string::npos)
      text.replace(place, 1, last_name_);
    const std::unique_ptr<api::Message> request = method.new_request();
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, request.get()));
    const auto context = client_.new_context();
    context->set_deadline(std::chrono::system_clock::now() + kPatience);
    const auto call = grpc::TemplatedGenericStub<api::Message, api::Message>(client_.channel())
                          .PrepareCall(context.get(), method.path(), &queue_);
    call->StartCall(this);
    completes();
    call->WriteLast(*request, {}, this);
    completes();
    const bool is_watch = method.rule().method == "WatchRig";
    Responses responses;
    while (responses.empty() || !is_watch) {
      std::unique_ptr<api::Message> response = method.new_response();
      call->Read(response.get(), this);
      if (!completes()) break;
      note_name(*response);
      responses.push_back(std::move(response));
    }
    if (is_watch && !responses.empty()) context->TryCancel();
    grpc::Status status;
    call->Finish(&status, this);
    completes();
    EXPECT_EQ(status.error_code(), is_watch ? grpc::CANCELLED : grpc::OK) << status.error_message();
    return responses;
  }

 private:
  bool completes() {
    void* tag = nullptr;
    bool ok = false;
    return queue_.Next(&tag, &ok) && ok;
  }

  void note_name(const api::Message& response) {
    if (const auto* upload = dynamic_cast<const v1::UploadAssetResponse*>(&response))
      last_name_ = upload->hash();
    if (const auto* made = dynamic_cast<const v1::CreateShareResponse*>(&response))
      last_name_ = made->share().id();
  }

  client::Client client_;
  grpc::CompletionQueue queue_;
  std::string last_name_;
};

void load_script_rigs(const client::Client& client, const TempDir& folder) {
  const std::filesystem::path examples = source_dir() / "examples";
  for (const auto& [name, file] :
       {std::pair("man", examples / "humanoid.rig"), std::pair("twin", examples / "humanoid.rig"),
        std::pair("tentacle", examples / "tentacle/tentacle.rig"),
        std::pair("arm", folder.write("arm.rig", kPlanarArm))}) {
    v1::LoadRigRequest request;
    request.set_rig(name);
    client::load_rig(client, file, request);
  }
}

TEST(EveryMethodScript, LeavesNoMethodOut) {
  std::set<std::string> played;
  for (const Step& step : every_method_script()) played.insert(step.method);
  // Another test holds this table to the API's descriptors.
  for (const api::Method& method : api::methods())
    EXPECT_THAT(played, ::testing::Contains(method.descriptor().name()));
}

TEST_F(ClusterTest, EveryMethodAnswersThroughAnotherServerAsALoneServerDoes) {
  if (RIGCAST_HAS_PAGE == 0) GTEST_SKIP() << "the server was built without the page, for shares";
  const std::string token = token_command({"create", "desk", "--role=edit"});
  const std::vector<std::string> flags = {"--tokens", token_file, "--web=127.0.0.1:0"};
  const Server lone(flags);
  add_server(flags);
  add_server(flags);
  load_script_rigs(lone.connect({.token = token}), files);
  load_script_rigs(at(0, "", token), files);

  ScriptPlayer alone(lone.connect({.token = token}));
  ScriptPlayer elsewhere(at(1, "", token));
  const std::set<std::string> about_the_store = {"ListServers", "Backup"};
  for (const Step& step : every_method_script()) {
    SCOPED_TRACE(step.method + " " + step.request);
    const api::Method& method = *std::ranges::find(
        api::methods(), step.method, [](const auto& row) { return row.descriptor().name(); });
    const Responses expected = alone.play(method, step.request);
    const Responses got = elsewhere.play(method, step.request);
    ASSERT_FALSE(expected.empty() || got.empty());
    if (about_the_store.contains(step.method)) continue;
    std::string report;
    MessageDifferencer differencer;
    differencer.AddIgnoreCriteria(new IgnoreChance);
    differencer.set_report_ignores(false);
    differencer.ReportDifferencesToString(&report);
    EXPECT_TRUE(differencer.Compare(*expected.back(), *got.back())) << report;
  }
  for (const char* rig : {"man", "tentacle", "arm"})
    EXPECT_EQ(owner_of(at(1, "", token), rig), servers[0]->address());
}

}  // namespace
}  // namespace rigcast::test
