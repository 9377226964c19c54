#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "rigcast/v1/style_service.grpc.pb.h"
#include "rpc/batching.h"
#include "rpc/call.h"
#include "rpc/paging.h"
#include "rpc/services.h"
#include "rpc/share.h"
#include "state/styles.h"

namespace rigcast::rpc {
namespace {

// Each holds its poses in memory and keeps a core busy.
constexpr std::size_t kMaxTrainings = 8;

void admit_training(Share& place) {
  if (place.take(1) <= kMaxTrainings) return;
  fail(ErrorCode::kResourceExhausted, "{} styles are being trained already; try again shortly",
       kMaxTrainings);
}

std::vector<v1::StyleInfo> style_infos(const state::Items& items) {
  std::vector<v1::StyleInfo> infos;
  for (const internal::Item* item : state::items_of(items, internal::Item::kStyle)) {
    infos.push_back(item->style());
  }
  return infos;
}

class StyleHandlers final : public Handlers<v1::StyleService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status TrainStyle(grpc::ServerContext* context, const v1::TrainStyleRequest* request,
                          grpc::ServerWriter<v1::TrainStyleResponse>* writer) override {
    return serve(context, __func__, [&](const Call& call) {
      Share place(trainings_);
      admit_training(place);
      const auto report = [&](const v1::TrainStyleResponse& progress) { writer->Write(progress); };
      run_behind(call.cancelled(), [&](const std::function<bool()>& stopped) {
        report(state::train_style(registry(), *request, call.user(), report, stopped));
      });
    });
  }

  grpc::Status ListStyles(grpc::ServerContext* context, const v1::ListStylesRequest* request,
                          v1::ListStylesResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      fill_page_by_name(*request, *response, style_infos(*now.stored.items),
                        *response->mutable_styles());
    });
  }

  grpc::Status DeleteStyle(grpc::ServerContext* context, const v1::DeleteStyleRequest* request,
                           v1::DeleteStyleResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      response->set_revision(
          state::delete_style(registry(), *request, call.user()).rig().revision());
    });
  }

  grpc::Status GetStyleMap(grpc::ServerContext* context, const v1::GetStyleMapRequest* request,
                           v1::GetStyleMapResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      *response = state::map_style(now.stored, *request);
    });
  }

 private:
  std::atomic<std::size_t> trainings_ = 0;
};

}  // namespace

Service style_service(const Backend& backend) {
  return {v1::StyleService::service_full_name(), std::make_unique<StyleHandlers>(backend)};
}

}  // namespace rigcast::rpc
