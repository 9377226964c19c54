#pragma once

#include <span>
#include <vector>

#include "common/mesh/examples/elements.h"

namespace rigcast::mesh_ik {

// For each element, some that touch it: enough to connect them all, in linear space.
class Neighbours {
 public:
  Neighbours(const std::vector<Element>& elements, int points);

  std::span<const int> operator[](int element) const {
    return {all_.data() + starts_[element], all_.data() + starts_[element + 1]};
  }

 private:
  std::vector<int> starts_;  // Into all_, and one more for the end.
  std::vector<int> all_;
};

}  // namespace rigcast::mesh_ik
