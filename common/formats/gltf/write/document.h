#pragma once

#include <tiny_gltf.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/formats/gltf/write/extras.h"
#include "common/formats/reading/unique_names.h"
#include "common/formats/writing/job.h"
#include "common/model/rotation.h"

namespace rigcast::formats {

// A transform as glTF can hold it: outer * inner. There is an outer only if one will not do.
struct SplitTransform {
  std::optional<Trs> outer;
  Trs inner;
};

// With `moving`, the inner scales every way alike, so that a joint's motion can be folded into it.
SplitTransform split_transform(const Eigen::Affine3d& transform, bool moving);

// A glTF model being built, with its one buffer. Each add function returns an index.
class GlbDocument {
 public:
  explicit GlbDocument(ExportJob& job);

  tinygltf::Model model;
  GlbExtras extras;

  // `parent` is -1 for a root of the scene.
  int add_node(const std::string& name, int parent, const Trs& parent_from_node);
  // A node that the rig does not have. Its name is changed if need be to keep clear of the rig's.
  int add_helper(const std::string& name, int parent, const Trs& parent_from_node);

  int add_view(std::span<const std::byte> bytes, int target = 0);

  enum class Use { kPlain, kBounded, kVertices, kBoundedVertices };
  // `width` numbers make an element: 1 to 4, or 16.
  int add_floats(std::span<const float> numbers, int width, Use use = Use::kPlain);
  int add_joint_indices(std::span<const std::uint16_t> indices);
  int add_triangle_indices(std::span<const std::uint32_t> indices);

  std::string serialize() &&;

 private:
  int add_accessor(int view, int component_type, int width, std::size_t numbers);

  ExportJob& job_;
  formats::UniqueNames node_names_;
};

// Appends an item, and returns its index.
template <class Item>
int append(std::vector<Item>& items, Item item) {
  items.push_back(std::move(item));
  return static_cast<int>(items.size()) - 1;
}

}  // namespace rigcast::formats
