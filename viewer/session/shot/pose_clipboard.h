#pragma once

#include <memory>
#include <vector>

#include "viewer/session/session.h"

namespace rigcast::viewer {

// A copy of the pose at and below the selection or, with nothing selected, of all of it.
class PoseClipboard {
 public:
  explicit PoseClipboard(Session& session) : session_(session) {}

  void copy();
  [[nodiscard]] bool has_copy() const { return skeleton_ != nullptr; }
  // It goes to the joints of the same names. Mirrored, it goes to their twins on the other side.
  void paste(bool mirrored);

 private:
  void write_mirrored(v1::UpdatePoseRequest& request) const;

  Session& session_;
  std::shared_ptr<const Skeleton> skeleton_;
  Pose pose_;
  std::vector<int> subtrees_;
};

}  // namespace rigcast::viewer
