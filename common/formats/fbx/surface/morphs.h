#pragma once

#include <string>
#include <vector>

#include "common/formats/fbx/motion/take.h"
#include "common/formats/fbx/surface/mesh.h"

namespace rigcast::formats::fbx {

// A slider that passes through one shape, or through several in turn. Each is a morph target.
struct MorphChannel {
  const Object* object = nullptr;
  double saved_percent = 0;
  std::vector<double> full_percents;  // Where each shape has its full weight, in rising order.
};

struct Morphs {
  std::vector<MorphChannel> channels;
  std::vector<std::string> names;  // Of the targets, channel after channel.

  // The weights of the targets at a time of a take. A take without drivers gives those saved.
  [[nodiscard]] Eigen::VectorXd weights(const Take& take, double time_s) const;
  [[nodiscard]] std::vector<const Driver*> drivers(const Take& take) const;
};

// Gives the surface its morph targets.
Morphs read_morphs(const Object& geometry, Surface& surface, Job& job);

}  // namespace rigcast::formats::fbx
