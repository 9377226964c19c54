#include <cstdint>
#include <memory>

#include "rigcast/v1/history_service.grpc.pb.h"
#include "rpc/call.h"
#include "rpc/paging.h"
#include "rpc/services.h"
#include "state/history.h"

namespace rigcast::rpc {
namespace {

void write_history_page(const state::Archive& archive, const state::Snapshot& now,
                        const v1::ListHistoryRequest& request, v1::ListHistoryResponse& response) {
  const std::uint64_t from = request.page_token().empty()
                                 ? now.revision
                                 : read_page_token(now.rig_id, request.page_token());
  Page page(request.page_size());
  archive.walk_back(now, from, [&](const internal::Record& record) {
    if (!page.admit(record.change().ByteSizeLong())) {
      response.set_next_page_token(make_page_token(now.rig_id, record.change().revision()));
      return false;
    }
    *response.add_changes() = record.change();
    return true;
  });
}

class HistoryHandlers final : public Handlers<v1::HistoryService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status ListHistory(grpc::ServerContext* context, const v1::ListHistoryRequest* request,
                           v1::ListHistoryResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      write_history_page(registry().archive(), now, *request, *response);
    });
  }

  grpc::Status Undo(grpc::ServerContext* context, const v1::UndoRequest* request,
                    v1::UndoResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      *response->mutable_change() =
          state::undo(registry(), state::command_of(*request, call.user())).change();
    });
  }

  grpc::Status Redo(grpc::ServerContext* context, const v1::RedoRequest* request,
                    v1::RedoResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      *response->mutable_change() =
          state::redo(registry(), state::command_of(*request, call.user())).change();
    });
  }

  grpc::Status RestoreRevision(grpc::ServerContext* context,
                               const v1::RestoreRevisionRequest* request,
                               v1::RestoreRevisionResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      const state::Command command = state::command_of(*request, call.user());
      *response->mutable_change() =
          state::restore_revision(registry(), command, request->revision()).change();
    });
  }
};

}  // namespace

Service history_service(const Backend& backend) {
  return {v1::HistoryService::service_full_name(), std::make_unique<HistoryHandlers>(backend)};
}

}  // namespace rigcast::rpc
