#include "viewer/session/widget_drag.h"

#include <string>

namespace rigcast::viewer {
namespace {

v1::DragResponse last_message(client::Drag& done) {
  try {
    return done.finish();
  } catch (const client::RpcError&) {
    v1::DragResponse cancelled;
    cancelled.set_ended(true);
    return cancelled;
  }
}

}  // namespace

void WidgetDrag::move(const Session& session, v1::DragRequest step) {
  if (!held_) held_ = std::make_shared<client::Drag>(session.client(), session.rig(), on_change_);
  held_->move(session.with_avoidance(std::move(step)));
}

void WidgetDrag::end(Session& session, bool keep) {
  if (!held_) return;
  if (keep) {
    held_->commit();
  } else {
    held_->cancel();
  }
  ending_ = held_;
  session.run([drag = std::move(held_)](const client::Client&, const client::CallOptions&) {
    drag->finish();
    return std::string();
  });
}

std::vector<v1::DragResponse> WidgetDrag::take_replies() {
  std::vector<v1::DragResponse> replies;
  const auto add_latest = [&](const std::shared_ptr<client::Drag>& drag) {
    if (auto reply = drag ? drag->latest() : std::nullopt) replies.push_back(std::move(*reply));
  };
  // Asked first, so that no reply can slip in between the latest and the last.
  const bool ended = ending_ && ending_->done();
  add_latest(ending_);
  if (ended) replies.push_back(last_message(*std::exchange(ending_, nullptr)));
  add_latest(held_);
  return replies;
}

}  // namespace rigcast::viewer
