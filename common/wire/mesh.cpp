#include "common/base/error.h"
#include "common/wire/rig_text.h"
#include "rigcast/v1/shape.pb.h"

namespace rigcast::wire {
namespace {

template <class Number>
void store_array(const std::vector<Number>& numbers, google::protobuf::RepeatedField<Number>* out) {
  out->Add(numbers.begin(), numbers.end());
}

template <class Number>
std::vector<Number> load_array(const google::protobuf::RepeatedField<Number>& numbers) {
  return {numbers.begin(), numbers.end()};
}

}  // namespace

std::string encode_mesh(const Mesh& mesh) {
  v1::Mesh message;
  for (const Primitive& primitive : mesh.primitives) {
    v1::Mesh::Primitive& out = *message.add_primitives();
    store_array(primitive.positions, out.mutable_positions());
    store_array(primitive.normals, out.mutable_normals());
    store_array(primitive.uvs, out.mutable_uvs());
    store_array(primitive.colors, out.mutable_colors());
    store_array(primitive.indices, out.mutable_indices());
    out.set_influences(primitive.influences);
    store_array(primitive.skin_joints, out.mutable_skin_joints());
    store_array(primitive.skin_weights, out.mutable_skin_weights());
    for (const MorphTarget& target : primitive.morph_targets) {
      v1::Mesh::MorphTarget& written = *out.add_morph_targets();
      store_array(target.positions, written.mutable_positions());
      store_array(target.normals, written.mutable_normals());
      store_array(target.tangents, written.mutable_tangents());
    }
    store_array(primitive.file_vertices, out.mutable_file_vertices());
    store_array(primitive.tangents, out.mutable_tangents());
    for (const std::vector<float>& uvs : primitive.more_uvs) {
      store_array(uvs, out.add_more_uvs()->mutable_uvs());
    }
    out.set_extras(primitive.extras);
  }
  for (const MeshExample& example : mesh.examples) {
    v1::Mesh::Example& out = *message.add_examples();
    out.set_name(example.name);
    store_array(example.positions, out.mutable_positions());
  }
  return message.SerializeAsString();
}

Mesh decode_mesh(std::string_view bytes) {
  v1::Mesh message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    refuse("the asset is not a Mesh message");
  }
  Mesh mesh;
  for (const v1::Mesh::Primitive& given : message.primitives()) {
    Primitive& primitive =
        mesh.primitives.emplace_back(Primitive{.positions = load_array(given.positions()),
                                               .normals = load_array(given.normals()),
                                               .uvs = load_array(given.uvs()),
                                               .colors = load_array(given.colors()),
                                               .indices = load_array(given.indices()),
                                               .influences = static_cast<int>(given.influences()),
                                               .skin_joints = load_array(given.skin_joints()),
                                               .skin_weights = load_array(given.skin_weights())});
    for (const v1::Mesh::MorphTarget& target : given.morph_targets()) {
      primitive.morph_targets.push_back({load_array(target.positions()),
                                         load_array(target.normals()),
                                         load_array(target.tangents())});
    }
    primitive.file_vertices = load_array(given.file_vertices());
    primitive.tangents = load_array(given.tangents());
    for (const v1::Mesh::UvSet& set : given.more_uvs()) {
      primitive.more_uvs.push_back(load_array(set.uvs()));
    }
    primitive.extras = given.extras();
  }
  for (const v1::Mesh::Example& example : message.examples()) {
    mesh.examples.push_back({example.name(), load_array(example.positions())});
  }
  validate(mesh);
  return mesh;
}

}  // namespace rigcast::wire
