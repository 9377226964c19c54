#include <cstddef>
#include <vector>

#include "server/api/batching.h"
#include "server/api/handlers/handlers.h"
#include "server/api/paging.h"
#include "server/api/quota.h"
#include "server/operations/styles.h"

namespace rigcast::api {
namespace {

// Each holds its poses in memory and keeps a core busy.
constexpr std::size_t kMaxTrainings = 8;

std::vector<v1::StyleInfo> style_infos(const state::Items& items) {
  std::vector<v1::StyleInfo> infos;
  for (const internal::Item* item : state::items_of(items, internal::Item::kStyle)) {
    infos.push_back(item->style());
  }
  return infos;
}

}  // namespace

void train_style(const Call& call, const v1::TrainStyleRequest& request,
                 const Writer<v1::TrainStyleResponse>& write) {
  static Quota trainings(kMaxTrainings);
  Quota::Reservation reservation(trainings);
  if (!reservation.take(1)) {
    fail(ErrorCode::kResourceExhausted, "{} styles are being trained already; try again shortly",
         kMaxTrainings);
  }
  run_in_background(call.cancelled(), [&](const std::function<bool()>& stopped) {
    write(state::train_style(call.registry(), request, call.user(), write, stopped));
  });
}

void list_styles(const Call& /*call*/, const state::Snapshot& now,
                 const v1::ListStylesRequest& request, v1::ListStylesResponse& response) {
  fill_page_by_name(request, response, style_infos(*now.stored.items), *response.mutable_styles());
}

void delete_style(const Call& call, const v1::DeleteStyleRequest& request,
                  v1::DeleteStyleResponse& response) {
  response.set_revision(
      state::delete_style(call.registry(), request, call.user()).rig().revision());
}

void get_style_map(const Call& /*call*/, const state::Snapshot& now,
                   const v1::GetStyleMapRequest& request, v1::GetStyleMapResponse& response) {
  response = state::map_style(now.stored, request);
}

}  // namespace rigcast::api
