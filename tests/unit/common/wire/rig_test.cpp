#include <gtest/gtest.h>

#include "common/kinematics/fk.h"
#include "common/wire/assets.h"
#include "common/wire/rig_text.h"
#include "tests/support/errors.h"
#include "tests/support/paths.h"
#include "tests/support/random_rig.h"

namespace rigcast::wire {
namespace {

TEST(RigText, RandomRigsSurviveTextAndBinaryBitForBit) {
  test::Random random(1);
  for (int round = 0; round < 40; ++round) {
    const Rig rig = test::random_rig(random, {.affine = true});
    const Rig back = decode_structure(encode_structure(parse_rig_text(print_rig_text(rig))));
    EXPECT_EQ(encode_structure(back), encode_structure(rig));

    const Skeleton before = compile(rig);
    const Skeleton after = compile(back);
    const Pose pose = test::random_pose(random, before);
    for (int node = 0; node < std::ssize(before.nodes); ++node) {
      EXPECT_EQ(world_from_node(after, pose, node).matrix(),
                world_from_node(before, pose, node).matrix());
    }
  }
}

TEST(RigText, EveryExampleCompilesAndSurvivesPrinting) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(test::source_dir() / "examples")) {
    if (file.path().extension() != ".rig") continue;
    SCOPED_TRACE(file.path().string());
    const Rig rig = parse_rig_text(test::read_file(file));
    EXPECT_GT(compile(rig).dofs, 0);
    EXPECT_EQ(encode_structure(parse_rig_text(print_rig_text(rig))), encode_structure(rig));
    ++count;
  }
  EXPECT_GE(count, 7);
}

TEST(RigText, ErrorsGiveTheCauseAndThePlace) {
  EXPECT_REFUSED(parse_rig_text("nodes {\n  nme: 'a'\n}"), "line 2, column");
  EXPECT_REFUSED(parse_rig_text("version: 3 springs { stiffness: 1 }"), "format version 3");
  EXPECT_REFUSED(parse_rig_text("nodes { name: 'a' joint {} }"), "node 'a': a joint needs a kind");
  EXPECT_REFUSED(parse_rig_text("nodes { name: 'a' shapes { cylinder { radius: 1 } } }"),
                 "a cylinder needs a radius and a length");
  EXPECT_REFUSED(parse_rig_text("nodes { name: 'a' transform { translation { x: nan } } }"),
                 "the translation holds nan");
  EXPECT_REFUSED(
      parse_rig_text("nodes { transform { matrix: [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1] } }"),
      "column after column");
}

TEST(Assets, AreStoredOnceAndDecodedOnce) {
  const Mesh triangle{{{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}}}};
  const auto shape = [&] {
    return Shape{MeshShape{.asset = {.data = std::make_shared<const Mesh>(triangle)}}};
  };
  Rig rig{.graph = {.nodes = {{.name = "a", .shapes = {shape(), shape()}}}}};
  const Blobs blobs = seal(rig);
  ASSERT_EQ(blobs.size(), 1);
  EXPECT_THAT(asset_hashes(rig), testing::ElementsAre(content_hash(blobs.begin()->second)));
  EXPECT_TRUE(seal(rig).empty());

  AssetCache cache;
  int fetches = 0;
  std::array copies{decode_structure(encode_structure(rig)),
                    decode_structure(encode_structure(rig))};
  for (Rig& copy : copies) {
    cache.attach(copy, [&](const std::string& hash) {
      ++fetches;
      return blobs.at(hash);
    });
  }
  EXPECT_EQ(fetches, 1);
  const auto& mesh = std::get<MeshShape>(copies[1].graph.nodes[0].shapes[1].geometry);
  EXPECT_EQ(mesh.asset.data->primitives[0].positions, triangle.primitives[0].positions);
}

TEST(Assets, AreNamedBySha256) {
  EXPECT_EQ(content_hash("abc"),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace
}  // namespace rigcast::wire
