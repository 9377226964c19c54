#include <cstdint>

#include "server/api/handlers/handlers.h"
#include "server/api/paging.h"
#include "server/operations/history.h"

namespace rigcast::api {

void list_history(const Call& call, const state::Snapshot& now,
                  const v1::ListHistoryRequest& request, v1::ListHistoryResponse& response) {
  const std::uint64_t from = request.page_token().empty()
                                 ? now.revision
                                 : read_page_token(now.rig_id, request.page_token());
  Page page(request.page_size());
  call.registry().archive().walk_back(now, from, [&](const internal::Record& record) {
    if (!page.admit(record.change().ByteSizeLong())) {
      response.set_next_page_token(make_page_token(now.rig_id, record.change().revision()));
      return false;
    }
    *response.add_changes() = record.change();
    return true;
  });
}

void undo(const Call& call, const v1::UndoRequest& request, v1::UndoResponse& response) {
  const state::Command command = state::command_of(request, call.user());
  *response.mutable_change() = state::undo(call.registry(), command).change();
}

void redo(const Call& call, const v1::RedoRequest& request, v1::RedoResponse& response) {
  const state::Command command = state::command_of(request, call.user());
  *response.mutable_change() = state::redo(call.registry(), command).change();
}

void restore_revision(const Call& call, const v1::RestoreRevisionRequest& request,
                      v1::RestoreRevisionResponse& response) {
  const state::Command command = state::command_of(request, call.user());
  if (request.last_sound() && request.revision() != 0)
    refuse("give a revision or last_sound, not both");
  const state::Receipt receipt =
      request.last_sound() ? state::restore_last_sound(call.registry(), command)
                           : state::restore_revision(call.registry(), command, request.revision());
  *response.mutable_change() = receipt.change();
}

}  // namespace rigcast::api
