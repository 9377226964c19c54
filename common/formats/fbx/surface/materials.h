#pragma once

#include <Eigen/Core>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/formats/fbx/job.h"
#include "common/model/material.h"

namespace rigcast::formats::fbx {

// How a texture lies on a mesh. A rig's textures have no transforms, so each such placement becomes
// a set of texture coordinates.
struct UvPlacement {
  std::string_view set;  // A name that the mesh lacks means its first set.
  Eigen::Vector2d offset = Eigen::Vector2d::Zero();
  Eigen::Vector2d scale = Eigen::Vector2d::Ones();

  bool operator==(const UvPlacement&) const = default;
};

struct MaterialUse {
  std::string name;                     // In the rig.
  std::vector<UvPlacement> placements;  // By Texture::uv_set.
};

struct Materials {
  std::vector<Material> list;
  std::map<const Object*, MaterialUse> uses;
};

// Nothing while it waits for the files of textures.
std::optional<Materials> read_materials(const std::string& file, Sources& sources, Job& job);

}  // namespace rigcast::formats::fbx
