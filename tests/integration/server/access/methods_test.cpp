// Walks every method in the API's descriptors, so that a new one cannot be left open.

#include <gmock/gmock.h>
#include <google/protobuf/descriptor.pb.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <map>
#include <set>

#include "rigcast/v1/admin_service.pb.h"
#include "server/api/methods.h"
#include "tests/integration/server/access/guarded_server.h"

namespace rigcast::test {
namespace {

// The full path of each method, by its name.
std::map<std::string, std::string> api_methods() {
  const TempDir folder;
  const auto protos = source_dir() / "proto";
  const auto output = folder.path() / "api";
  std::vector<std::string> command = {RIGCAST_PROTOC, "-I", protos, "-o", output};
  for (const auto& entry : std::filesystem::directory_iterator(protos / "rigcast/v1")) {
    if (entry.path().extension() == ".proto") command.push_back(entry.path());
  }
  const Finished protoc = run(command);
  EXPECT_EQ(protoc.status, 0) << protoc.err;
  google::protobuf::FileDescriptorSet files;
  EXPECT_TRUE(files.ParseFromString(read_file(output)));
  std::map<std::string, std::string> methods;
  for (const auto& file : files.file()) {
    for (const auto& service : file.service()) {
      for (const auto& method : service.method()) {
        const std::string path = "/" + file.package() + "." + service.name() + "/" + method.name();
        EXPECT_TRUE(methods.emplace(method.name(), path).second) << path << " repeats a name";
      }
    }
  }
  EXPECT_TRUE(methods.contains("UpdatePose"));
  return methods;
}

// Sends one empty message, which suits every kind of method, and reads to the end.
grpc::StatusCode call_with_nothing(const client::Client& client, const std::string& path) {
  grpc::CompletionQueue queue;
  const auto next = [&] {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  };
  const auto context = client.new_context();
  context->set_deadline(std::chrono::system_clock::now() + kPatience);
  const auto call = grpc::GenericStub(client.channel()).PrepareCall(context.get(), path, &queue);
  call->StartCall(&queue);
  next();
  const grpc::Slice empty;
  call->WriteLast(grpc::ByteBuffer(&empty, 1), {}, &queue);
  next();
  grpc::ByteBuffer reply;
  do {
    call->Read(&reply, &queue);
  } while (next());
  grpc::Status status;
  call->Finish(&status, &queue);
  next();
  return status.error_code();
}

TEST(MethodTable, HasOneRowForEachMethodAndNoOther) {
  std::multiset<std::string> listed;
  for (const api::Method& method : api::methods()) listed.insert(method.path());
  for (const auto& [name, path] : api_methods()) {
    EXPECT_EQ(listed.erase(path), 1) << path << " needs one row in server/api/methods.cpp";
  }
  EXPECT_THAT(listed, ::testing::IsEmpty());
}

TEST(MethodTable, RefusesARowThatDoesNotMatchItsDescriptor) {
  api::Unary<v1::BackupRequest, v1::BackupResponse>* unary = nullptr;
  api::ServerStreaming<v1::BackupRequest, v1::BackupResponse>* streaming = nullptr;
  api::ServerStreaming<v1::WhoAmIRequest, v1::BackupResponse>* other_request = nullptr;
  api::ServerStreaming<v1::BackupRequest, v1::WhoAmIResponse>* other_response = nullptr;
  const access::Role role = access::Role::kEdit;
  EXPECT_EQ(api::Method("AdminService.Backup", role, streaming).path(),
            "/rigcast.v1.AdminService/Backup");
  EXPECT_THROW(api::Method("AdminService.Restore", role, streaming), std::logic_error);
  EXPECT_THROW(api::Method("AdminService.Backup", role, unary), std::logic_error);
  EXPECT_THROW(api::Method("AdminService.Backup", role, other_request), std::logic_error);
  EXPECT_THROW(api::Method("AdminService.Backup", role, other_response), std::logic_error);
}

TEST_F(GuardedServer, EveryMethodRefusesStrangers) {
  for (const std::string& token : {std::string(), view_token + "0"}) {
    const client::Client stranger = server.connect({.token = token, .user = "desk"});
    for (const auto& [name, path] : api_methods()) {
      EXPECT_EQ(call_with_nothing(stranger, path), grpc::UNAUTHENTICATED) << path;
    }
  }
}

TEST_F(GuardedServer, EveryMethodHoldsTokensToTheirRole) {
  const client::Client viewer = server.connect({.token = view_token});
  const client::Client editor = server.connect({.token = edit_token});
  const auto let_in = ::testing::AnyOf(grpc::OK, grpc::INVALID_ARGUMENT, grpc::NOT_FOUND);
  for (const api::Method& method : api::methods()) {
    const std::string& path = method.path();
    EXPECT_THAT(call_with_nothing(editor, path), let_in) << path;
    if (method.rule().least_role == access::Role::kView) {
      EXPECT_THAT(call_with_nothing(viewer, path), let_in) << path;
    } else {
      EXPECT_EQ(call_with_nothing(viewer, path), grpc::PERMISSION_DENIED) << path;
    }
  }
}

// A second opinion on the table, from the API's naming.
TEST(MethodTable, ViewersMayOnlyCallMethodsNamedAsReads) {
  for (const api::Method& method : api::methods()) {
    const access::Rule rule = method.rule();
    if (rule.least_role == access::Role::kView) {
      EXPECT_THAT(std::string(rule.method),
                  ::testing::ContainsRegex("^(Batch)?(Check|Compute|Describe|Download|Export|Get|"
                                           "List|Plan|Solve|Watch|WhoAmI)"));
    }
  }
}

}  // namespace
}  // namespace rigcast::test
