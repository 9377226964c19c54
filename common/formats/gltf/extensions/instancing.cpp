#include "common/formats/gltf/extensions/instancing.h"

#include <utility>

#include "common/model/limits.h"
#include "common/model/rotation.h"

namespace rigcast::formats {
namespace {

int instance_accessor(const tinygltf::Value& attributes, const std::string& name) {
  const tinygltf::Value& index = attributes.Get(name);
  if (!index.IsInt()) refuse("the {} of its instances must be an accessor's index", name);
  return index.GetNumberAsInt();
}

// Empty if the instances have no such attribute.
std::vector<double> instance_numbers(const tinygltf::Model& model,
                                     const tinygltf::Value& attributes, const std::string& name,
                                     int width, std::size_t count) {
  if (!attributes.Has(name)) return {};
  std::vector<double> numbers =
      read_gltf_accessor(model, instance_accessor(attributes, name), width);
  if (numbers.size() != count * width) {
    refuse("{} has {} elements for {} instances", name, numbers.size() / width, count);
  }
  return numbers;
}

}  // namespace

std::vector<Shape> gltf_instances(const tinygltf::Model& model, const tinygltf::Node& node,
                                  MeshShape mesh, std::size_t& room) {
  const auto found = node.extensions.find("EXT_mesh_gpu_instancing");
  if (found == node.extensions.end() || !found->second.Has("attributes") ||
      found->second.Get("attributes").Keys().empty()) {
    return {Shape{std::move(mesh)}};
  }
  if (node.skin >= 0) refuse("it has both a skin and instances, which glTF gives no meaning");
  const tinygltf::Value& attributes = found->second.Get("attributes");
  const int any = instance_accessor(attributes, attributes.Keys().front());
  const std::size_t count = gltf_item(model.accessors, any, "accessor").count;
  if (count > room / mesh.materials.size()) {
    refuse("its instances are more than the limit of {} shapes", kMaxShapes);
  }
  room -= count * mesh.materials.size();

  const std::vector<double> moves = instance_numbers(model, attributes, "TRANSLATION", 3, count);
  const std::vector<double> turns = instance_numbers(model, attributes, "ROTATION", 4, count);
  const std::vector<double> scales = instance_numbers(model, attributes, "SCALE", 3, count);
  std::vector<Shape> shapes;
  shapes.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    Trs trs;
    if (!moves.empty()) trs.translation = Eigen::Vector3d(&moves[3 * i]);
    if (!turns.empty()) trs.rotation = unit_quaternion(Eigen::Quaterniond(&turns[4 * i]));
    if (!scales.empty()) trs.scale = Eigen::Vector3d(&scales[3 * i]);
    shapes.push_back({mesh, compose(trs)});
    // These may be long, and the first instance speaks for all.
    mesh.extras.clear();
    mesh.morph_names.clear();
  }
  return shapes;
}

}  // namespace rigcast::formats
