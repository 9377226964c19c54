// Real models, against poses worked out by Pinocchio and three.js.

#include <nlohmann/json.hpp>

#include "common/formats/load_file.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/skinning.h"
#include "tests/support/paths.h"
#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {
namespace {

Loaded load_data(const std::string& model) {
  Imported imported = load_file(test::data_dir() / model);
  return {compile(std::move(imported.rig)), imported.warnings};
}

void expect_frames(const Loaded& model, const Pose& pose, const nlohmann::json& frames,
                   double tolerance) {
  for (const auto& frame : frames.items()) {
    const auto numbers = frame.value().get<std::vector<double>>();
    const Eigen::Matrix<double, 3, 4, Eigen::RowMajor> expected(numbers.data());
    const Eigen::Matrix<double, 3, 4> error = model.world(frame.key(), pose).affine() - expected;
    const double scale = std::max(1.0, expected.leftCols<3>().cwiseAbs().maxCoeff());
    EXPECT_LE(error.leftCols<3>().cwiseAbs().maxCoeff(), tolerance * scale) << frame.key();
    EXPECT_LE(error.col(3).norm(), tolerance * model.skeleton.size) << frame.key();
  }
}

void expect_vertices(const Loaded& model, const Pose& pose, const nlohmann::json& vertices,
                     double tolerance) {
  const Skeleton& skeleton = model.skeleton;
  const auto node = std::ranges::find_if(skeleton.nodes, [](auto& each) { return each.skin >= 0; });
  ASSERT_NE(node, skeleton.nodes.end());
  std::vector<Eigen::Affine3d> frames;
  forward_kinematics(skeleton, pose, frames);
  const auto actual = world_vertices(skeleton, pose, frames, skeleton.node_index.at(node->name),
                                     node->source->shapes.at(0), model.primitive(node->name));
  for (const auto& vertex : vertices.items()) {
    const Eigen::Vector3d expected(vertex.value().get<std::vector<double>>().data());
    EXPECT_LE((actual.at(std::stoul(vertex.key())) - expected).norm(), tolerance * skeleton.size)
        << "vertex " << vertex.key();
  }
}

// Returns how many models it checked.
int check_references(const std::string& folder) {
  int models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::data_dir() / "reference")) {
    const auto reference = nlohmann::json::parse(test::read_file(entry.path()));
    const std::string path = reference.at("model");
    if (!path.starts_with(folder)) continue;
    SCOPED_TRACE(path);
    ++models;
    // three.js works in floats, and does not normalise SimpleSkin's three-digit quaternions.
    const double three_js = path.ends_with("SimpleSkin.gltf") ? 1e-3 : 1e-5;
    const double tolerance = folder == "urdf" ? 1e-9 : three_js;
    const Loaded model = load_data(path);
    for (const nlohmann::json& sample : reference.at("cases")) {
      const Pose pose = sample.contains("clip")
                            ? model.sample(sample.at("clip"), sample.at("time"))
                            : model.pose(sample.value("joints", std::map<std::string, double>()));
      expect_frames(model, pose, sample.at("world"), tolerance);
      if (sample.contains("vertices")) expect_vertices(model, pose, sample["vertices"], tolerance);
    }
    if (path.find("kinematics_only") == std::string::npos) {
      EXPECT_THAT(model.warnings, IsEmpty());
    }
    const bool z_up = folder == "urdf" || path.starts_with("bvh/other/");
    EXPECT_EQ(model.skeleton.rig->up_axis, z_up ? UpAxis::kZ : UpAxis::kY);
  }
  return models;
}

TEST(Reference, Urdf) {
  SKIP_WITHOUT_DATA();
  EXPECT_GE(check_references("urdf"), 8);
}

TEST(Reference, Gltf) {
  SKIP_WITHOUT_DATA();
  EXPECT_GE(check_references("gltf"), 11);
}

TEST(Reference, Bvh) {
  SKIP_WITHOUT_DATA();
  EXPECT_GE(check_references("bvh"), 13);
}

TEST(Reference, MotionRootsOfSkins) {
  SKIP_WITHOUT_DATA();
  EXPECT_TRUE(load_data("gltf/Fox.glb").joint("b_Hip_01").motion_root);
  EXPECT_TRUE(load_data("gltf/CesiumMan.glb").joint("Skeleton_torso_joint_1").motion_root);
}

}  // namespace
}  // namespace rigcast::formats
