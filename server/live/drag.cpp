#include "server/live/drag.h"

#include <utility>

#include "common/base/error.h"
#include "server/live/live_rig.h"

namespace rigcast::state {

Drag::Drag(Registry& registry, std::string rig, const std::string& user)
    : name_(std::move(rig)),
      rig_(registry.obtain(name_)),
      id_(in_context("rig", name_, [&] { return rig_->begin_drag(user); })) {}

v1::DragResponse Drag::step(v1::DragRequest request, const ik::Cancelled& cancelled) {
  return in_context("rig", name_,
                    [&] { return rig_->step_drag(id_, std::move(request), cancelled); });
}

v1::DragResponse Drag::commit() {
  return in_context("rig", name_, [&] { return rig_->commit_drag(id_); });
}

v1::DragResponse Drag::cancel() { return rig_->cancel_drag(id_); }

}  // namespace rigcast::state
