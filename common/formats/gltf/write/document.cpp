#include "common/formats/gltf/write/document.h"

#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <sstream>

#include "common/base/error.h"

namespace rigcast::formats {
namespace {

constexpr double kNegligibleShear = 1e-9;

int gltf_element_type(int width) {
  switch (width) {
    case 1:
      return TINYGLTF_TYPE_SCALAR;
    case 2:
      return TINYGLTF_TYPE_VEC2;
    case 3:
      return TINYGLTF_TYPE_VEC3;
    case 4:
      return TINYGLTF_TYPE_VEC4;
    default:
      return TINYGLTF_TYPE_MAT4;
  }
}

}  // namespace

SplitTransform split_transform(const Eigen::Affine3d& transform, bool moving) {
  const Trs whole = decompose(transform);
  if (compose(whole).linear().isApprox(transform.linear(), kNegligibleShear)) {
    const bool even = whole.scale.isConstant(whole.scale.x(), kNegligibleShear);
    return !moving || even ? SplitTransform{.inner = whole} : SplitTransform{.outer = whole};
  }
  // Any linear map is a turn, a scale along the axes, and another turn.
  const Eigen::JacobiSVD<Eigen::Matrix3d> svd(transform.linear(),
                                              Eigen::ComputeFullU | Eigen::ComputeFullV);
  Eigen::Matrix3d u = svd.matrixU();
  Eigen::Matrix3d v = svd.matrixV();
  Eigen::Vector3d scale = svd.singularValues();
  for (Eigen::Matrix3d* turn : {&u, &v}) {
    if (turn->determinant() > 0) continue;
    turn->col(2) *= -1;
    scale.z() *= -1;
  }
  return {.outer = Trs{transform.translation(), Eigen::Quaterniond(u).normalized(), scale},
          .inner = {.rotation = Eigen::Quaterniond(v).conjugate().normalized()}};
}

GlbDocument::GlbDocument(ExportJob& job) : extras(job), job_(job) {
  model.asset.version = "2.0";
  model.asset.generator = "rigcast";
  const Rig& rig = *job.skeleton.rig;
  model.asset.copyright = rig.copyright;
  extras.add("", rig.extras, "the file");
  extras.add("/asset", rig.asset_extras, "the asset");
  extras.add("/scenes/0", rig.scene_extras, "the scene");
  model.defaultScene = append(model.scenes, {});
  model.buffers.emplace_back();
  for (const SkeletonNode& node : job.skeleton.nodes) node_names_.reserve(node.name);
}

int GlbDocument::add_node(const std::string& name, int parent, const Trs& parent_from_node) {
  const auto& [t, q, s] = parent_from_node;
  tinygltf::Node node;
  node.name = name;
  if (!t.isZero(0)) node.translation = {t.x(), t.y(), t.z()};
  if (!q.vec().isZero(0)) {
    const Eigen::Vector4d unit = q.coeffs().normalized().cwiseMax(-1).cwiseMin(1);
    node.rotation = {unit[0], unit[1], unit[2], unit[3]};
  }
  if (!s.isOnes(1e-14)) node.scale = {s.x(), s.y(), s.z()};
  const int index = append(model.nodes, std::move(node));
  (parent < 0 ? model.scenes.front().nodes : model.nodes[parent].children).push_back(index);
  return index;
}

int GlbDocument::add_helper(const std::string& name, int parent, const Trs& parent_from_node) {
  return add_node(node_names_.take(name), parent, parent_from_node);
}

int GlbDocument::add_view(std::span<const std::byte> bytes, int target) {
  std::vector<unsigned char>& data = model.buffers.front().data;
  job_.check(data.size() + bytes.size());
  data.resize((data.size() + 3) / 4 * 4);
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = bytes.size();
  view.target = target;
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  data.insert(data.end(), first, first + bytes.size());
  return append(model.bufferViews, std::move(view));
}

int GlbDocument::add_accessor(int view, int component_type, int width, std::size_t numbers) {
  // It is made in place, since tinygltf leaves members unset that a move would read.
  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = view;
  accessor.componentType = component_type;
  accessor.type = gltf_element_type(width);
  accessor.count = numbers / width;
  return static_cast<int>(model.accessors.size()) - 1;
}

int GlbDocument::add_floats(std::span<const float> numbers, int width, Use use) {
  const bool vertices = use == Use::kVertices || use == Use::kBoundedVertices;
  const int view = add_view(std::as_bytes(numbers), vertices ? TINYGLTF_TARGET_ARRAY_BUFFER : 0);
  const int index = add_accessor(view, TINYGLTF_COMPONENT_TYPE_FLOAT, width, numbers.size());
  if (use == Use::kBounded || use == Use::kBoundedVertices) {
    std::vector<double>& lower = model.accessors[index].minValues;
    std::vector<double>& upper = model.accessors[index].maxValues;
    lower.assign(width, kUnbounded);
    upper.assign(width, -kUnbounded);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      lower[i % width] = std::min<double>(lower[i % width], numbers[i]);
      upper[i % width] = std::max<double>(upper[i % width], numbers[i]);
    }
  }
  return index;
}

int GlbDocument::add_joint_indices(std::span<const std::uint16_t> indices) {
  return add_accessor(add_view(std::as_bytes(indices), TINYGLTF_TARGET_ARRAY_BUFFER),
                      TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 4, indices.size());
}

int GlbDocument::add_triangle_indices(std::span<const std::uint32_t> indices) {
  return add_accessor(add_view(std::as_bytes(indices), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER),
                      TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 1, indices.size());
}

std::string GlbDocument::serialize() && {
  if (model.buffers.front().data.empty()) model.buffers.clear();
  std::ostringstream stream;
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, /*prettyPrint=*/false,
                                                   /*writeBinary=*/true)) {
    fail(ErrorCode::kInternal, "tinygltf could not write the file");
  }
  std::string glb = std::move(stream).str();
  extras.insert_into(glb);
  return glb;
}

}  // namespace rigcast::formats
