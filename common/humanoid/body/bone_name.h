#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "common/humanoid/body/bone_map.h"

namespace rigcast::humanoid {

// A node's name without what varies between tools: prefix, case, separators, numbers and the way
// that the side is written. "mixamorig:LeftForeArm", "DEF-forearm.L" and "Bip01 L Forearm" are
// alike.
class BoneName {
 public:
  explicit BoneName(std::string_view name);

  // Which of the words it ends with, on that side, counted from 0. -1 if it ends with none.
  [[nodiscard]] int match(Side side, std::initializer_list<std::string_view> words) const;
  // The same for a bone that has no side.
  [[nodiscard]] bool ends_with(std::string_view word) const { return letters_.ends_with(word); }
  [[nodiscard]] bool contains(std::string_view word) const {
    return letters_.find(word) != std::string::npos;
  }
  [[nodiscard]] std::optional<Side> side() const { return side_; }
  // The digit that follows "finger", or -1.
  [[nodiscard]] int finger_number() const { return finger_number_; }

 private:
  std::string letters_;  // In lower case, without the side.
  std::optional<Side> side_;
  int finger_number_ = -1;
};

}  // namespace rigcast::humanoid
