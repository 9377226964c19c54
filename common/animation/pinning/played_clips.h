#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "common/animation/blending.h"

namespace rigcast {

// A skeleton's clips as they play: with their pins solved into keys. Playback, FK, videos and
// exports all sample these, so they cannot disagree. Each is solved when it is first asked for.
// Thread-safe.
class PlayedClips {
 public:
  // The skeleton must outlive it, and its clips must have their data.
  explicit PlayedClips(const Skeleton& skeleton) : skeleton_(skeleton) {}

  // A clip without pins is the skeleton's own.
  const SkeletonClip& at(int index);
  const SkeletonClip& named(const std::string& name) { return at(skeleton_.clip_index.at(name)); }
  ClipLookup lookup() {
    return [this](int index) -> const SkeletonClip& { return at(index); };
  }

 private:
  struct Played {
    Clip clip;
    SkeletonClip bound;
  };

  const Skeleton& skeleton_;
  std::mutex mutex_;
  std::map<int, Played> played_;
};

}  // namespace rigcast
