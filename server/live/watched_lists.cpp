#include "server/live/watched_lists.h"

#include <google/protobuf/util/message_differencer.h>

#include <memory>
#include <utility>

namespace rigcast::state {
namespace {

template <class List, class Same>
void replace_if_changed(std::shared_ptr<const List>& list, List fresh, Same same) {
  if (!same(*list, fresh)) list = std::make_shared<const List>(std::move(fresh));
}

}  // namespace

void WatchedLists::fill(DragSet& drags, const std::shared_ptr<const Items>& frame_items,
                        const Snapshot& before, Snapshot& next) {
  next.pins = before.pins;
  next.drags = before.drags;
  next.deformations = before.deformations;
  if (drags.generation() == drag_generation_ && next.stored.structure == before.stored.structure &&
      next.stored.items == before.stored.items && frame_items == frame_items_) {
    return;
  }
  Contents shown = next.stored;
  if (frame_items) shown.items = frame_items;
  const auto same_message = google::protobuf::util::MessageDifferencer::Equals;
  Pins pins = drags.pins(next.stored);
  if (pins_ != pins) replace_if_changed(next.pins, pin_list(pins), same_message);
  replace_if_changed(next.drags, drags.list(), same_message);
  replace_if_changed(next.deformations, drags.deformations(shown), same_shapes);
  frame_items_ = frame_items;
  pins_ = std::move(pins);
  drag_generation_ = drags.generation();
}

}  // namespace rigcast::state
