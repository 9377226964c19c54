#include "viewer/session/last_styled_drag.h"

#include <utility>

namespace rigcast::viewer {

void LastStyledDrag::note_step(const v1::DragRequest& step) {
  step_ = step;
  if (!step.problem().has_style()) answered_.Clear();
}

void LastStyledDrag::note_reply(const v1::DragResponse& reply) {
  // A drag in progress is about to make a revision, which the watch may tell of first.
  last_revision_ = reply.revision() + (reply.ended() ? 0 : 1);
  if (reply.ended()) {
    if (!reply.committed()) answered_.Clear();
  } else if (reply.answer().has_style()) {
    answered_ = step_.problem().style();
    result_ = reply.answer().style();
  }
}

void LastStyledDrag::note_revision(std::uint64_t revision) {
  if (revision > last_revision_) answered_.Clear();
}

v1::StyleChoice LastStyledDrag::resumed(v1::StyleChoice choice) const {
  choice.clear_latent();
  choice.clear_blend_latent();
  if (answered_.name().empty() || choice.name() != answered_.name()) return choice;
  if (!choice.has_map_point()) *choice.mutable_latent() = result_.latent();
  if (choice.blend_name() == answered_.blend_name()) {
    *choice.mutable_blend_latent() = result_.blend_latent();
  }
  return choice;
}

std::optional<v1::MapPoint> LastStyledDrag::place(const std::string& style) const {
  if (style.empty() || style != answered_.name()) return std::nullopt;
  return result_.map_point();
}

std::optional<v1::DragRequest> LastStyledDrag::repeated(const v1::StyleChoice& choice) const {
  if (!place(choice.name())) return std::nullopt;
  v1::DragRequest step = step_;
  v1::StyleChoice style = choice;
  if (step_.problem().style().has_map_point()) {
    *style.mutable_map_point() = step_.problem().style().map_point();
  }
  *step.mutable_problem()->mutable_style() = resumed(std::move(style));
  return step;
}

}  // namespace rigcast::viewer
