#pragma once

#include <cstdint>
#include <optional>

#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::viewer {

// The user's last styled drag, for as long as the rig is as that drag left it. The next one goes on
// from there without a jump, and the map can show where the pose lies.
class LastStyledDrag {
 public:
  // Call these for every drag. A drag without a style, or a later revision, clears what is kept.
  void note_step(const v1::DragRequest& step);
  void note_reply(const v1::DragResponse& reply);
  void note_revision(std::uint64_t revision);

  // The choice, with a latent point to start from for each of its styles that the last drag used.
  [[nodiscard]] v1::StyleChoice resumed(v1::StyleChoice choice) const;

  // Where the pose lies on this style's map, if that is known.
  [[nodiscard]] std::optional<v1::MapPoint> place(const std::string& style) const;

  // The last step again under another choice. Unset unless their first style is the same.
  [[nodiscard]] std::optional<v1::DragRequest> repeated(const v1::StyleChoice& choice) const;

 private:
  v1::DragRequest step_;
  v1::StyleChoice answered_;  // The styles that `result_` is of. Without a name if there is none.
  v1::StyleResult result_;
  std::uint64_t last_revision_ = 0;
};

}  // namespace rigcast::viewer
