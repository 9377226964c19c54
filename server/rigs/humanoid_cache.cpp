#include "server/rigs/humanoid_cache.h"

#include "common/base/error.h"
#include "common/humanoid/anatomy.h"

namespace rigcast::state {

const humanoid::Recognition& HumanoidCache::recognition() {
  const std::lock_guard lock(mutex_);
  if (!recognition_) recognition_ = humanoid::recognise(skeleton_);
  return *recognition_;
}

std::shared_ptr<const ik::Anatomy> HumanoidCache::anatomy() {
  const humanoid::Body& found = body();
  const std::lock_guard lock(mutex_);
  if (!anatomy_) anatomy_ = std::make_shared<const ik::Anatomy>(humanoid::make_anatomy(found));
  return anatomy_;
}

void require_sound_corrections(const Skeleton& skeleton) {
  if (skeleton.rig->bones.empty()) return;
  const humanoid::Recognition found = humanoid::recognise(skeleton);
  if (!found.body) refuse("the bone map makes no body: {}", found.reason);
}

}  // namespace rigcast::state
