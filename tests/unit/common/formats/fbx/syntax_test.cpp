#include <cmath>
#include <random>

#include "common/formats/import_clip.h"
#include "tests/support/paths.h"
#include "tests/unit/common/formats/fbx/draft.h"
#include "tests/unit/common/formats/posed_vertices.h"

namespace rigcast::formats {
namespace {

std::string fbx_arm() {
  return test::read_file(test::source_dir() / "tests/fuzz/seeds/fbx/arm.fbx");
}

TEST(FbxSyntax, BinaryAndAsciiAgree) {
  const Loaded ascii = load("a.fbx", fbx_arm());
  EXPECT_EQ(ascii.skeleton.rig->up_axis, UpAxis::kZ);
  EXPECT_DOUBLE_EQ(ascii.skeleton.rig->metres_per_unit, 0.0254);
  EXPECT_THAT(ascii.position("hand"), is_at(0.5, 2.5, 0));
  for (const std::uint32_t version : {7400, 7500}) {
    const Loaded binary = load("a.FBX", binary_fbx(fbx_arm(), version));
    EXPECT_EQ(binary.node_names(), ascii.node_names());
    EXPECT_EQ(posed_vertices(binary, binary.sample("wave", 0.07)),
              posed_vertices(ascii, ascii.sample("wave", 0.07)));
  }
}

TEST(FbxSyntax, AnyLineEndsAndAByteOrderMarkWillDo) {
  for (const char* end : {"\r\n", "\r"}) {
    EXPECT_THAT(load("a.fbx", "\xEF\xBB\xBF" + replaced(fbx_arm(), "\n", end)).position("hand"),
                is_at(0.5, 2.5, 0));
  }
}

TEST(FbxSyntax, FaultsAreNamed) {
  const auto with = [](const char* from, const char* to) {
    return load("a.fbx", replaced(fbx_arm(), from, to));
  };
  EXPECT_REFUSED(load("a.fbx", ""), "it is empty");
  EXPECT_REFUSED(load("a.fbx", "\n\n<html>"), "line 3: '<html>' is not an FBX record");
  EXPECT_REFUSED(load("a.fbx", "version https://git-lfs.github.com/spec/v1"), "git lfs pull");
  EXPECT_REFUSED(with("FBXVersion: 7400", "FBXVersion: 6100"), "it is FBX 6.1");
  EXPECT_REFUSED(with("a: 1,0.5", "a: 1,0,5"), "'Weights': it has 3 numbers, but declares 2");
  EXPECT_REFUSED(with("1.5,0,0\n", "1,5,0,0\n"), "'Lcl Translation' has more than 3 numbers");
  EXPECT_REFUSED(with("2.54", "2,54"), "'UnitScaleFactor' has 2 numbers");
  EXPECT_REFUSED(with("a: 1,0.5", "a: 1,x"), "'x' is not a number");
  EXPECT_REFUSED(with("a: 1,2,3,-1", "a: 1,2,4,-1"), "refers to vertex 4, but there are 4");
  EXPECT_REFUSED(with("d|Z", "Z"), "a curve for 'Z', and not for an axis");
  EXPECT_REFUSED(with("\"OO\",8,4", "\"OO\",8,3"), "a deformer is attached to the node");
  EXPECT_REFUSED(with("Model: 2,", "Model: 1,"), "two of its objects have the identifier 1");
  EXPECT_REFUSED(with("\"OO\",1,0", "\"OO\",1,2"), "their own ancestors");
  EXPECT_REFUSED(with("\"OO\",3,0", "\"OO\",2,3"), "node 'hand' has two parents");
}

TEST(FbxSyntax, AFaultInAMaterialOrABindPoseCostsOnlyThat) {
  EXPECT_THAT(load("a.fbx", replaced(fbx_arm(), "1,0.5,0\n", "1,red,0\n")).warnings,
              ElementsAre(HasSubstr("material 'cloth' is left plain")));
  EXPECT_THAT(load("a.fbx", replaced(fbx_arm(), "0,1.5,0,0,1 }", "0,nan,0,0,1 }")).warnings,
              ElementsAre(HasSubstr("its bind pose is left out")));
}

TEST(FbxSyntax, AFileThatIsCutShortIsRefused) {
  for (const std::string& whole : {fbx_arm(), binary_fbx(fbx_arm())}) {
    // Only the end of the last list may be missing.
    for (std::size_t size = 1; size + 13 < whole.size(); size += 7) {
      EXPECT_THROW(load("a.fbx", whole.substr(0, size)), Error) << size;
    }
  }
}

TEST(FbxSyntax, DeepNestingIsRefused) {
  std::string nested;
  for (int level = 0; level < 100'000; ++level) nested += "A: {";
  EXPECT_REFUSED(load("a.fbx", nested), "nested more than 64 deep");

  std::string binary = binary_fbx("A: 1").substr(0, 27);
  constexpr std::uint32_t kLevels = 1000;
  const std::array<std::uint32_t, 3> head{27 + 14 * kLevels, 0, 0};
  for (std::uint32_t level = 0; level < kLevels; ++level) {
    binary.append(reinterpret_cast<const char*>(head.data()), sizeof head).append("\1A");
  }
  EXPECT_REFUSED(load("a.fbx", binary), "nested more than 64 deep");
}

TEST(FbxSyntax, DataThatExpandsHugelyIsRefused) {
  std::string binary = binary_fbx(fbx_arm());
  const std::size_t count_at = binary.find("Verticesd") + 9;
  EXPECT_REFUSED(load("a.fbx", binary.replace(count_at, 4, "\0\0\0\1", 4)), "more than 100 times");
  EXPECT_REFUSED(load("a.fbx", binary.replace(count_at, 4, "\0\0\0\xF0", 4)), "limit of 1024 MiB");
  EXPECT_REFUSED(load("a.fbx", binary.replace(count_at, 4, "\3\0\0\0", 4)), "data is damaged");
  EXPECT_REFUSED(load("a.fbx", replaced(fbx_arm(), "*12", "*4000000000")), "too short");
}

TEST(FbxSyntax, ACurveThatWouldNeedEndlessKeysIsRefused) {
  FbxDraft draft;
  draft.curve(draft.take("spin", 0, 0), draft.model("top"), "Lcl Rotation", "Z", {0, 1e5},
              {0, 1e9});
  EXPECT_REFUSED(draft.load(), "take 'spin': its meshes and takes would expand");
}

TEST(FbxSyntax, MutatedFilesLoadOrAreRefused) {
  std::mt19937 random(7);
  constexpr std::string_view kMarks = "0123456789-.,:{}*\"e ";
  int loaded = 0;
  for (const std::string& seed : {fbx_arm(), binary_fbx(fbx_arm())}) {
    for (int trial = 0; trial < 1000; ++trial) {
      std::string bytes = seed;
      for (int change = 0; change <= trial % 3; ++change) {
        bytes[random() % bytes.size()] =
            trial % 2 == 0 ? kMarks[random() % kMarks.size()] : static_cast<char>(random());
      }
      try {
        const Loaded model = load("a.fbx", bytes);
        const Pose pose = model.skeleton.clips.empty()
                              ? model.skeleton.rest_pose
                              : model.sample(model.skeleton.clips[0].name, 0.1);
        for (const Eigen::Vector3d& vertex : posed_vertices(model, pose)) {
          ASSERT_TRUE(vertex.allFinite()) << "trial " << trial;
        }
        ++loaded;
      } catch (const Error& error) {
        EXPECT_NE(error.code(), ErrorCode::kInternal) << error.what();
      }
    }
  }
  EXPECT_GT(loaded, 200);
  EXPECT_LT(loaded, 1800);
}

TEST(FbxSyntax, ItServesAsAPartAndAsAClip) {
  const Loaded whole = load("a.rig", "parts {name: 'p' file: 'b.fbx'} nodes {name: 'n' part: 'p'}",
                            {{"b.fbx", fbx_arm()}});
  EXPECT_THAT(whole.position("n/hand"), is_at(0.5, 2.5, 0));

  const Loaded arm = load("a.fbx", fbx_arm());
  const Imported source = import_clip({.contents = {{"b.fbx", fbx_arm()}}}, "b.fbx", arm.skeleton);
  const FittedClip clip = fit_clip(source.rig, "", arm.skeleton);
  EXPECT_THAT(clip.warnings, IsEmpty());
  EXPECT_EQ(time_span_s(clip.motion).upper, 0.25);
}

}  // namespace
}  // namespace rigcast::formats
