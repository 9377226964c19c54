#include <cstdint>
#include <memory>
#include <string_view>

#include "logs/logs.h"
#include "rigcast/v1/admin_service.grpc.pb.h"
#include "rpc/call.h"
#include "rpc/services.h"

namespace rigcast::rpc {
namespace {

class AdminHandlers final : public Handlers<v1::AdminService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status WhoAmI(grpc::ServerContext* context, const v1::WhoAmIRequest* /*request*/,
                      v1::WhoAmIResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      response->set_name(call.user());
      response->set_role(call.caller().role == access::Role::kEdit ? v1::ROLE_EDIT : v1::ROLE_VIEW);
      response->set_authenticated(backend().gate.uses_tokens());
      response->set_server_version(RIGCAST_VERSION);
    });
  }

  grpc::Status Backup(grpc::ServerContext* context, const v1::BackupRequest* /*request*/,
                      grpc::ServerWriter<v1::BackupResponse>* writer) override {
    return serve(context, __func__, [&](const Call& call) {
      v1::BackupResponse piece;
      const auto send = [&](std::string_view chunk, std::uint64_t total_size) {
        piece.set_data(chunk.data(), chunk.size());
        piece.set_total_size(total_size);
        if (!writer->Write(piece)) fail(ErrorCode::kCancelled, "the backup was cut off");
      };
      backend().store.backup(send, [&] {
        if (context->IsCancelled()) fail(ErrorCode::kCancelled, "the backup was cut off");
      });
      logs::info("backup sent", {{"user", call.user()}, {"bytes", piece.total_size()}});
    });
  }
};

}  // namespace

Service admin_service(const Backend& backend) {
  return {v1::AdminService::service_full_name(), std::make_unique<AdminHandlers>(backend)};
}

}  // namespace rigcast::rpc
