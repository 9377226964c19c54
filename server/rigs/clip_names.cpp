#include "server/rigs/clip_names.h"

#include "common/base/error.h"
#include "common/model/validate.h"

namespace rigcast::state {

int own_clip(const Skeleton& skeleton, const std::string& name) {
  const int index = skeleton.clip_index.at(name);
  if (index >= std::ssize(skeleton.rig->graph.clips)) {
    fail(ErrorCode::kFailedPrecondition,
         "clip '{}' comes with a part and cannot be changed; copy it to a clip of the rig's own",
         name);
  }
  return index;
}

void require_clip_name(const Skeleton& skeleton, const std::string& name, bool replace) {
  require_name(name, "clip");
  if (skeleton.clip_index.find(name) < 0) return;
  if (!replace) {
    fail(ErrorCode::kAlreadyExists,
         "there is already a clip '{}'; replace it or choose another name", name);
  }
  own_clip(skeleton, name);
}

}  // namespace rigcast::state
