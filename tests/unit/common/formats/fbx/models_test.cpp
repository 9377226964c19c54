// Real files, against the meshes that their authoring tools exported.

#include "common/formats/load_file.h"
#include "common/humanoid/body/recognise.h"
#include "tests/support/paths.h"
#include "tests/unit/common/formats/posed_vertices.h"

namespace rigcast::formats {
namespace {

struct FbxModels : ::testing::Test {
  void SetUp() override {
    if (!std::filesystem::exists(folder / "fbx")) GTEST_SKIP() << "no models at " << folder;
  }

  [[nodiscard]] Loaded open(const std::string& name) const {
    Imported imported = load_file(folder / name);
    return {compile(std::move(imported.rig)), imported.warnings};
  }

  // The farthest that a point of either cloud is from the other, as a share of the second's size.
  static double unlikeness(const std::vector<Eigen::Vector3d>& a,
                           const std::vector<Eigen::Vector3d>& b) {
    std::vector<double> nearest(a.size() + b.size(), kUnbounded);
    Eigen::AlignedBox3d box;
    for (std::size_t j = 0; j < b.size(); ++j) {
      box.extend(b[j]);
      for (std::size_t i = 0; i < a.size(); ++i) {
        const double squared = (a[i] - b[j]).squaredNorm();
        for (const std::size_t k : {i, a.size() + j}) nearest[k] = std::min(nearest[k], squared);
      }
    }
    return std::sqrt(std::ranges::max(nearest)) / box.sizes().maxCoeff();
  }

  std::filesystem::path folder = test::data_dir() / "../models";
};

TEST_F(FbxModels, MeshesAgreeWithTheirAuthoringTools) {
  const auto expect = [&](const std::string& name, const std::string& mesh, double time_s) {
    const Loaded model = open("fbx/ufbx/" + name + ".fbx");
    const Pose pose = model.sample(model.skeleton.clips.at(0).name, time_s);
    EXPECT_LT(
        unlikeness(posed_vertices(model, pose), posed_vertices(open("fbx/ufbx/" + mesh + ".obj"))),
        1e-4)
        << name << " at " << time_s;
  };
  expect("maya_kenney_character_7700_binary", "maya_kenney_character_4", 4.0 / 24);
  expect("maya_kenney_character_7700_binary", "maya_kenney_character_9", 9.0 / 24);
  expect("maya_game_sausage_7500_binary_wiggle", "maya_game_sausage_wiggle_10", 10.0 / 24);
  expect("maya_game_sausage_7500_ascii_wiggle", "maya_game_sausage_wiggle_10", 10.0 / 24);
  expect("maya_child_pivots_7700_ascii", "maya_child_pivots_12", 0.5);
  expect("maya_split_pivot_7700_binary", "maya_split_pivot_12", 0.5);
  expect("max_transformed_skin_7500_binary", "max_transformed_skin_15", 0.5);
  expect("motionbuilder_sausage_rrss_7700_binary", "motionbuilder_sausage_rrss_24", 1);
}

TEST_F(FbxModels, ACharacterAgreesWithItsGltfTwin) {
  const Loaded fbx = open("fbx/mannequin_mixamo_names.fbx");
  const Loaded gltf = open("gltf/mannequin_mixamo_names.glb");
  const auto expect_alike = [&](const Pose& ours, const Pose& theirs, double within_m) {
    for (const std::string& name : gltf.node_names()) {
      if (!name.starts_with("mixamorig:")) continue;
      const Eigen::Vector3d in_metres =
          fbx.position(name, ours) * fbx.skeleton.rig->metres_per_unit;
      EXPECT_LT((in_metres - gltf.position(name, theirs)).norm(), within_m) << name;
    }
  };
  expect_alike({}, {}, 1e-5);
  ASSERT_EQ(fbx.skeleton.clips.size(), 2);
  // Blender thinned the curves as it wrote them, which moves some joints by nearly 4 mm.
  for (const std::string clip : {"Dance_Loop", "Walk_Loop"}) {
    expect_alike(fbx.sample("Rig|" + clip + "_Rig", 0.5), gltf.sample(clip, 0.5), 4e-3);
  }
}

TEST_F(FbxModels, CharactersAndCapturesAreHumanoids) {
  for (const char* name : {"fbx/mannequin_mixamo_names.fbx", "fbx/cmu_91_48.fbx",
                           "fbx/ufbx/maya_kenney_character_7700_binary.fbx"}) {
    const Loaded model = open(name);
    const humanoid::Recognition found = humanoid::recognise(model.skeleton);
    EXPECT_TRUE(found.body) << name << ": " << found.reason;
  }
}

}  // namespace
}  // namespace rigcast::formats
