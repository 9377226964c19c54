#include "server/api/handlers/handlers.h"
#include "server/api/paging.h"
#include "server/live/live_rig.h"

namespace rigcast::api {

void update_markers(const Call& call, const v1::UpdateMarkersRequest& request,
                    v1::UpdateMarkersResponse& response) {
  call.registry().with_rig(request.rig(), [&](state::LiveRig& rig) {
    state::stamp(*rig.update_markers(request, call.user()), response);
  });
}

void list_markers(const Call& /*call*/, const state::Snapshot& now,
                  const v1::ListMarkersRequest& request, v1::ListMarkersResponse& response) {
  fill_page_by_name(request, response, now.marker_list->markers(), *response.mutable_markers());
}

void get_marker(const Call& /*call*/, const state::Snapshot& now,
                const v1::GetMarkerRequest& request, v1::GetMarkerResponse& response) {
  const auto found = now.markers->find(request.name());
  if (found == now.markers->end()) {
    fail(ErrorCode::kNotFound, "no marker '{}'; markers go when the server stops", request.name());
  }
  *response.mutable_marker() = *found->second.marker;
  *response.mutable_info() = found->second.info;
}

}  // namespace rigcast::api
