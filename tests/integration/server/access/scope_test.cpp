// Walks every method, and every field of its request, so that a token that is limited to one rig
// cannot come to see another through something new.

#include <gmock/gmock.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <regex>
#include <set>

#include "client/transfer.h"
#include "rigcast/v1/collision_service.pb.h"
#include "server/api/methods.h"
#include "tests/harness/rigs.h"
#include "tests/integration/server/access/guarded_server.h"

namespace rigcast::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Field = google::protobuf::FieldDescriptor;
using FieldPath = std::vector<const Field*>;

// The ways from a message to strings whose names hold this word, nearest first.
std::vector<FieldPath> paths_to(const google::protobuf::Descriptor& root, const std::string& word) {
  const std::regex pattern("(.*_)?" + word + "(e?s)?(_.*)?");
  std::vector<FieldPath> found;
  std::vector<FieldPath> ways = {{}};
  for (std::size_t next = 0; next < ways.size(); ++next) {
    const auto& type = ways[next].empty() ? root : *ways[next].back()->message_type();
    for (int i = 0; i < type.field_count(); ++i) {
      const Field* field = type.field(i);
      FieldPath path = ways[next];
      if (std::ranges::count(path, field) > 0) continue;
      path.push_back(field);
      if (field->message_type() != nullptr) {
        ways.push_back(path);
      } else if (field->cpp_type() == Field::CPPTYPE_STRING &&
                 std::regex_match(field->name(), pattern)) {
        found.push_back(path);
      }
    }
  }
  return found;
}

void set_at(api::Message& root, const FieldPath& path, const std::string& text) {
  api::Message* message = &root;
  for (const Field* field : path) {
    const google::protobuf::Reflection& values = *message->GetReflection();
    if (field->message_type() != nullptr) {
      message = field->is_repeated() ? values.AddMessage(message, field)
                                     : values.MutableMessage(message, field);
    } else if (field->is_repeated()) {
      values.AddString(message, field, text);
    } else {
      values.SetString(message, field, text);
    }
  }
}

// Empty but for the rig's name, if it has a place for one.
std::unique_ptr<api::Message> request_naming(const api::Method& method, const std::string& rig) {
  std::unique_ptr<api::Message> request = method.new_request();
  const std::vector<FieldPath> paths = paths_to(*request->GetDescriptor(), "rig");
  if (!paths.empty()) set_at(*request, paths.front(), rig);
  return request;
}

struct Heard {
  grpc::StatusCode code;
  std::string all;  // The responses, and the status message.
};

// Sends one request, which suits every kind of method. A watch is left after its first state.
Heard exchange(const client::Client& client, const api::Method& method,
               const api::Message& request) {
  grpc::CompletionQueue queue;
  const auto next = [&] {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  };
  const auto context = client.new_context();
  context->set_deadline(std::chrono::system_clock::now() + kPatience);
  const auto call =
      grpc::GenericStub(client.channel()).PrepareCall(context.get(), method.path(), &queue);
  call->StartCall(&queue);
  next();
  const grpc::Slice bytes(request.SerializeAsString());
  call->WriteLast(grpc::ByteBuffer(&bytes, 1), {}, &queue);
  next();
  std::string all;
  grpc::ByteBuffer reply;
  for (call->Read(&reply, &queue); next(); call->Read(&reply, &queue)) {
    grpc::Slice whole;
    if (reply.DumpToSingleSlice(&whole).ok()) all.append(whole.begin(), whole.end());
    if (method.rule().method == "WatchRig") context->TryCancel();
  }
  grpc::Status status;
  call->Finish(&status, &queue);
  next();
  return {status.error_code(), all + status.error_message()};
}

// The guest may see "plan", and "plans", which is not loaded. "planet" is a typo away from both.
class LimitedToken : public GuardedServer {
 protected:
  void SetUp() override {
    load(owner, "plan", kPlanarArm);
    files.write("part.obj", kTriangle);
    structure = load(owner, "planet", kRigWithMesh).rig().structure_hash();
    v1::Rig description;
    ASSERT_TRUE(description.ParseFromString(client::download_asset(owner, structure)));
    mesh = description.nodes(0).shapes(0).mesh().hash();
    ASSERT_EQ(mesh.size(), 64);
  }

  v1::LoadRigResponse load(const client::Client& client, const std::string& rig,
                           std::string_view text) const {
    v1::LoadRigRequest request;
    request.set_rig(rig);
    request.set_replace(true);
    return client::load_rig(client, files.write("model.rig", text), request);
  }

  [[nodiscard]] std::string limited_token() const {
    const std::string line =
        token_command({"create", "guest", "--role=edit", "--rig=plan", "--rig=plans"}).out;
    return line.substr(0, line.find('\n'));
  }

  static constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  static constexpr std::string_view kRigWithMesh =
      "nodes { name: 'base' shapes { mesh { file: 'part.obj' } } }";

  TempDir files;
  const client::Client owner = server.connect({.token = edit_token});
  const client::Client guest = server.connect({.token = limited_token()});
  std::string structure;
  std::string mesh;
};

#define EXPECT_DENIED(statement)                                                                   \
  EXPECT_THAT([&] { (void)(statement); }, ::testing::Throws<client::RpcError>(::testing::Property( \
                                              &client::RpcError::code, grpc::PERMISSION_DENIED)))

TEST_F(LimitedToken, NoFieldOfAnyMethodMayNameAnotherRigOrItsAssets) {
  const std::map<std::string, std::pair<std::string, std::string>> real_and_absent = {
      {"rig", {"planet", "absent"}}, {"hash", {mesh, std::string(64, '0')}}};
  std::set<std::string> tried;
  for (const api::Method& method : api::methods()) {
    for (const auto& [word, names] : real_and_absent) {
      for (const FieldPath& path : paths_to(*method.descriptor().input_type(), word)) {
        SCOPED_TRACE(method.path() + " " + path.back()->full_name());
        tried.insert(path.back()->full_name());
        const auto answer_to = [&](const std::string& name) {
          const auto request = request_naming(method, "plan");
          set_at(*request, path, name);
          const Heard heard = exchange(guest, method, *request);
          EXPECT_EQ(heard.code, grpc::PERMISSION_DENIED);
          return std::regex_replace(heard.all, std::regex(name), "");
        };
        EXPECT_EQ(answer_to(names.first), answer_to(names.second));
      }
    }
  }
  EXPECT_THAT(tried, ::testing::IsSupersetOf(
                         {"rigcast.v1.AddClipRequest.source_rig", "rigcast.v1.SolveIkRequest.rig",
                          "rigcast.v1.SourceFile.hash", "rigcast.v1.Clip.hash",
                          "rigcast.v1.Texture.hash", "rigcast.v1.DownloadAssetRequest.hash"}));
}

TEST_F(LimitedToken, OnlyAFewMethodsAnswerWithoutARigsName) {
  std::vector<std::string> answering;
  for (const api::Method& method : api::methods()) {
    if (exchange(guest, method, *method.new_request()).code != grpc::PERMISSION_DENIED) {
      answering.emplace_back(method.rule().method);
    }
  }
  EXPECT_THAT(answering,
              ::testing::UnorderedElementsAre("WhoAmI", "ListRigs", "ListShares", "RevokeShare",
                                              "UploadAsset", "DownloadAsset"));
}

TEST_F(LimitedToken, NoAnswerOfAnyMethodTellsOfAnotherRig) {
  for (const api::Method& method : api::methods()) {
    for (const char* rig : {"plan", "plans", ""}) {
      SCOPED_TRACE(method.path() + " '" + rig + "'");
      const Heard heard = exchange(guest, method, *request_naming(method, rig));
      EXPECT_THAT(heard.all, Not(::testing::AnyOf(HasSubstr("planet"), HasSubstr(structure),
                                                  HasSubstr(mesh))));
      const bool has_place = !paths_to(*method.descriptor().input_type(), "rig").empty();
      if (has_place && *rig != '\0') {
        EXPECT_NE(heard.code, grpc::PERMISSION_DENIED);
      }
    }
    // With neither of its rigs loaded, the nearest name to both is the hidden one.
    if (method.rule().method == "DeleteRig") {
      for (const api::Method& other : api::methods()) {
        EXPECT_THAT(exchange(guest, other, *request_naming(other, "plan")).all,
                    Not(HasSubstr("planet")))
            << other.path();
      }
      load(owner, "plan", kPlanarArm);
    }
  }
  const auto rigs = guest.call<v1::ListRigsResponse>(v1::ListRigsRequest()).rigs();
  ASSERT_EQ(rigs.size(), 1);
  EXPECT_EQ(rigs[0].name(), "plan");
}

TEST_F(LimitedToken, AFileIsNoWayRound) {
  const std::string by_hash = "nodes { name: 'base' shapes { mesh { hash: '" + mesh + "' } } }";
  EXPECT_DENIED(load(guest, "plan", by_hash));
  EXPECT_DENIED(client::download_asset(guest, mesh));
  EXPECT_DENIED(client::load_rig(guest, files.write("planet.rig", kPlanarArm)));
  EXPECT_EQ(load(owner, "plan", by_hash).rig().name(), "plan");
  EXPECT_EQ(client::download_asset(guest, mesh), client::download_asset(owner, mesh));
}

TEST_F(LimitedToken, MayUseItsOwnUploadsAndItsRigsAssets) {
  const std::string others = client::upload_asset(owner, "someone else's");
  EXPECT_DENIED(client::download_asset(guest, others));
  EXPECT_EQ(client::download_asset(guest, client::upload_asset(guest, "mine")), "mine");

  const std::string first = load(guest, "plan", kRigWithMesh).rig().structure_hash();
  v1::CheckCollisionsRequest check;
  check.set_rig("plan");
  check.mutable_collisions()->add_obstacles()->mutable_shape()->mutable_mesh()->set_hash(mesh);
  EXPECT_NO_THROW(guest.call<v1::CheckCollisionsResponse>(check));

  // A viewer may be a step behind.
  load(guest, "plan", kPlanarArm);
  EXPECT_NE(client::download_asset(guest, first), "");
  EXPECT_NE(client::download_asset(guest, mesh), "");
}

TEST_F(LimitedToken, IsListedWithItsLimitsAndOthersAsBefore) {
  EXPECT_NE(token_command({"create", "late", "--role=view", "--expires=0d"}).status, 0);
  EXPECT_NE(token_command({"create", "vague", "--role=view", "--rig", ""}).status, 0);
  EXPECT_EQ(token_command({"create", "brief", "--role=view", "--expires=2h"}).status, 0);
  EXPECT_THAT(token_command({"list"}).out,
              ::testing::MatchesRegex("view\twall\nedit\tdesk\nedit\tguest\trig plan\trig plans\n"
                                      "view\tbrief\texpires [-0-9]+T[:0-9]+Z\n"));
}

}  // namespace
}  // namespace rigcast::test
