#pragma once

#include <Eigen/Geometry>
#include <array>
#include <vector>

#include "common/formats/gltf/document.h"

// A rig's textures have no transforms. Each way in which a glTF material places its textures
// becomes a set of texture coordinates instead, with any KHR_texture_transform applied.
namespace rigcast::formats {

struct GltfUvSet {
  int tex_coord = 0;  // The n of the attribute TEXCOORD_n.
  Eigen::Affine2d image_from_mesh = Eigen::Affine2d::Identity();
};

struct GltfTextureUse {
  int index = -1;       // Of one of the file's textures, or -1 for none.
  unsigned uv_set = 0;  // Into GltfTextureUses::uv_sets.
};

struct GltfTextureUses {
  std::array<GltfTextureUse, 5> textures;  // In the order of textures_of().
  std::vector<GltfUvSet> uv_sets;          // Each once, in the order of first use.
};

GltfTextureUses gltf_texture_uses(const tinygltf::Material& material);

// The sets that a primitive gets: those that its material uses, then its other ones while there is
// room.
std::vector<GltfUvSet> gltf_uv_sets(const tinygltf::Model& model,
                                    const tinygltf::Primitive& primitive);

}  // namespace rigcast::formats
