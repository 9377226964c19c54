#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "common/files/locate.h"
#include "common/wire/assets.h"
#include "tests/support/paths.h"
#include "tests/unit/common/formats/export/round_trip.h"

// Round trips of whole files: the examples, and real models where they are at hand.
namespace rigcast::formats {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> models_in(const fs::path& folder, const std::set<std::string>& extensions) {
  std::set<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (extensions.contains(files::extension_of(entry.path().string()))) paths.insert(entry.path());
  }
  EXPECT_FALSE(paths.empty()) << folder;
  return paths;
}

// But for the names of its assets' files.
std::string content_of(Rig rig) {
  wire::seal(rig);
  for_each_asset(rig, [](auto& asset) { asset.file.clear(); });
  return wire::encode_structure(rig);
}

void expect_rig_survives(const PosedRig& model) {
  const PosedRig copy = load_back(export_rig(model.skeleton, model.pose, {.extension = ".rig"}));
  EXPECT_TRUE(content_of(*model.skeleton.rig) == content_of(*copy.skeleton.rig));
  EXPECT_THAT(copy.pose, testing::Pointwise(testing::DoubleNear(1e-14), model.pose));
}

bool has_only_meshes(const Skeleton& skeleton) {
  return std::ranges::all_of(skeleton.nodes, [](const SkeletonNode& node) {
    return std::ranges::all_of(node.source->shapes, [](const Shape& shape) {
      return shape.collision || std::holds_alternative<MeshShape>(shape.geometry);
    });
  });
}

void expect_same_vertices(const PosedRig& model, const PosedRig& copy, const Likeness& likeness) {
  const std::vector<Eigen::Vector3d> wanted = mesh_vertices(model);
  const std::vector<Eigen::Vector3d> found = mesh_vertices(copy);
  ASSERT_EQ(found.size(), wanted.size());
  // Shapes may come in another order, so it compares the sums of their coordinates' powers.
  Eigen::Array3d first = Eigen::Array3d::Zero();
  Eigen::Array3d second = Eigen::Array3d::Zero();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Eigen::Array3d a =
        (likeness.copy_from_original * wanted[i]).array() / model.skeleton.size;
    const Eigen::Array3d b = found[i].array() / model.skeleton.size;
    first += a - b;
    second += a.square() - b.square();
  }
  EXPECT_LE(first.abs().maxCoeff(), 1e-6 * static_cast<double>(wanted.size()));
  EXPECT_LE(second.abs().maxCoeff(), 1e-6 * static_cast<double>(wanted.size()));
}

void expect_glb_survives(const PosedRig& model) {
  const PosedRig copy = load_back(export_rig(model.skeleton, model.pose, {.extension = ".glb"}));
  const Likeness likeness = y_up_metres(model.skeleton);
  EXPECT_LE(pose_error(model, copy, likeness), 1e-9);
  if (has_only_meshes(model.skeleton)) expect_same_vertices(model, copy, likeness);
  for (const SkeletonClip& clip : model.skeleton.clips) {
    const auto error = [&](Moments moments) {
      return clip_error(model.skeleton, copy.skeleton, clip.name, clip.name, moments, likeness);
    };
    const bool curved =
        std::ranges::any_of(clip.source->motion.data->tracks, [](const Track& track) {
          return track.interpolation == Interpolation::kSmooth || track.channel == Channel::kValues;
        });
    EXPECT_LE(error(Moments::kKeys), 1e-5) << clip.name;
    EXPECT_LE(error(Moments::kBetweenKeys), curved ? 1e-4 : 1e-5) << clip.name;
  }
}

void expect_all_survive(const fs::path& folder, const std::set<std::string>& extensions) {
  for (const fs::path& path : models_in(folder, extensions)) {
    SCOPED_TRACE(path.string());
    const PosedRig model = disturbed(load_posed(path));
    expect_rig_survives(model);
    expect_glb_survives(model);
  }
}

TEST(ExportModels, ExamplesSurviveRigAndGlb) {
  expect_all_survive(test::source_dir() / "examples", {".rig"});
}

TEST(ExportModels, UrdfsSurviveRigAndGlb) {
  SKIP_WITHOUT_DATA();
  expect_all_survive(test::data_dir() / "urdf", {".urdf"});
}

TEST(ExportModels, GltfsSurviveRigAndGlb) {
  SKIP_WITHOUT_DATA();
  expect_all_survive(test::data_dir() / "gltf", {".glb", ".gltf"});
}

TEST(ExportModels, BvhsSurviveRigAndGlb) {
  SKIP_WITHOUT_DATA();
  expect_all_survive(test::data_dir() / "bvh", {".bvh"});
}

TEST(ExportModels, BvhsSurviveBvh) {
  SKIP_WITHOUT_DATA();
  for (const fs::path& path : models_in(test::data_dir() / "bvh", {".bvh"})) {
    SCOPED_TRACE(path.string());
    const PosedRig model = load_posed(path);
    const Exported exported = export_rig(model.skeleton, model.pose, {.extension = ".bvh"});
    EXPECT_THAT(exported.warnings, testing::IsEmpty());
    const PosedRig copy = load_back(exported);
    EXPECT_LE(pose_error(model, copy), 1e-6);
    for (const Moments moments : {Moments::kKeys, Moments::kBetweenKeys}) {
      EXPECT_LE(clip_error(model.skeleton, copy.skeleton, "0", "0", moments), 1e-6);
    }
    const auto times_s = [](const PosedRig& rig) {
      return rig.skeleton.clips.at(0).source->motion.data->tracks.at(0).times_s;
    };
    EXPECT_THAT(times_s(copy), testing::Pointwise(testing::DoubleNear(1e-9), times_s(model)));
  }
}

}  // namespace
}  // namespace rigcast::formats
