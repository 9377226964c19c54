#include <gmock/gmock.h>

#include <numbers>

#include "common/animation/sampling.h"
#include "common/formats/import_clip.h"
#include "tests/support/errors.h"
#include "tests/unit/common/formats/export/round_trip.h"

namespace rigcast::formats {
namespace {

formats::Imported import_csv(const Skeleton& skeleton, const std::string& text) {
  return import_clip({.contents = {{"take.CSV", text}}}, "take.CSV", skeleton);
}

Skeleton with_csv_clip(const Skeleton& skeleton, const std::string& text) {
  Rig rig = *skeleton.rig;
  rig.graph.clips = {{"take",
                      {.data = std::make_shared<const Motion>(
                           fit_clip(import_csv(skeleton, text).rig, "", skeleton).motion)}}};
  return compile(rig);
}

class CsvClip : public testing::Test {
 protected:
  [[nodiscard]] std::vector<Track> tracks(const std::string& text) const {
    return with_csv_clip(arm_.skeleton, text).clips.at(0).source->motion.data->tracks;
  }

  PosedRig arm_ = posed_from_text(R"(
    nodes { name: "elbow" joint { revolute { limits { lower: -2 upper: 2 } } } }
    nodes { name: "twin" joint { revolute {} mimic { leader: "elbow" } } }
    nodes { name: "body" joint { free {} rest { translation { z: 7 } } } })");
};

TEST(ExportCsv, LinearClipsOfEveryKindOfJointComeBackExactly) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    test::Random random(seed);
    const Skeleton skeleton =
        compile(with_random_clip(test::random_rig(random), random, Interpolation::kLinear));
    const Exported exported =
        export_rig(skeleton, skeleton.rest_pose, {.extension = ".csv", .degrees = seed % 2 == 1});
    EXPECT_THAT(exported.warnings, testing::IsEmpty());
    const Skeleton copy = with_csv_clip(skeleton, exported.files.back().bytes);
    EXPECT_LE(clip_error(skeleton, copy, "random", "take", Moments::kBetweenKeys), 1e-12) << seed;
  }
}

TEST(ExportCsv, CurvesAreSampledWithAWarning) {
  test::Random random(1);
  const Skeleton skeleton =
      compile(with_random_clip(test::random_rig(random), random, Interpolation::kSmooth));
  const Exported exported = export_rig(skeleton, skeleton.rest_pose, {.extension = ".csv"});
  EXPECT_THAT(exported.warnings, testing::ElementsAre(testing::HasSubstr("sampled")));
  const Skeleton copy = with_csv_clip(skeleton, exported.files.back().bytes);
  EXPECT_LE(clip_error(skeleton, copy, "random", "take", Moments::kKeys), 1e-12);
  EXPECT_LE(clip_error(skeleton, copy, "random", "take", Moments::kBetweenKeys), 1e-2);
}

TEST(ExportCsv, NamesStayTextInASpreadsheetAndComeBack) {
  const PosedRig rig = disturbed(posed_from_text(R"rig(
    nodes { name: "=SUM(A1)" joint { prismatic {} } }
    nodes { name: "7" joint { prismatic {} } }
    nodes { name: "'7" joint { prismatic {} } }
    nodes { name: "time" joint { prismatic {} } }
    nodes { name: "a, \"b\"" joint { prismatic {} } })rig"));
  const std::string text = export_rig(rig.skeleton, rig.pose, {.extension = ".csv"}).files[0].bytes;
  EXPECT_THAT(text, testing::StartsWith("time,'=SUM(A1),'7,''7,'time,\"a, \"\"b\"\"\"\n0,"));
  const Skeleton copy = with_csv_clip(rig.skeleton, text);
  Pose pose = copy.rest_pose;
  sample_clip(copy.clips.at(0), 0, pose);
  EXPECT_EQ(pose, rig.pose);
}

TEST_F(CsvClip, IsReadAsSpreadsheetsSaveIt) {
  for (const char* text :
       {"time,elbow\n0,0.5\n1.5,-1",
        "\xEF\xBB\xBF\"Time (s)\",\"elbow [rad]\"\r\n0,0.5\r\n\r\n1.5,-1\r\n,\r\n",
        "Take one;\nELBOW;TIME\n0,5;0\n-1;1,5\n", "time\telbow\r0\t5E-01\r1.5\t-1\r"}) {
    SCOPED_TRACE(text);
    const std::vector<Track> read = tracks(text);
    ASSERT_EQ(read.size(), 1);
    EXPECT_THAT(read[0].times_s, testing::ElementsAre(0, 1.5));
    EXPECT_THAT(read[0].values, testing::ElementsAre(0.5, -1));
  }
}

TEST_F(CsvClip, TakesDegreesByHeadingAndLeavesUnlistedNumbersAtRest) {
  const std::vector<Track> read = tracks("time,elbow (deg),body.x\n0,90,3\n");
  ASSERT_EQ(read.size(), 2);
  EXPECT_DOUBLE_EQ(read[0].values.at(0), std::numbers::pi / 2);
  EXPECT_THAT(read[1].values, testing::ElementsAre(3, 0, 7));
}

TEST_F(CsvClip, ConvertsTheUnitsOfItsHeaderOrOfARowBelowIt) {
  EXPECT_REFUSED(tracks("time,body.x (mm)\n0,1\n"), "so 'mm' cannot be converted");
  Rig in_centimetres = *arm_.skeleton.rig;
  in_centimetres.metres_per_unit = 0.01;
  arm_.skeleton = compile(in_centimetres);
  for (const char* text : {"Time [ms],elbow(\u00B0),body.x (mm)\n500,90,30\n",
                           "ms,deg,mm\ntime,elbow,body.x\n500,90,30\n",
                           "Take one\ntime;elbow;body.x\nms;[deg];MM\n500;90;30\n"}) {
    const std::vector<Track> read = tracks(text);
    ASSERT_EQ(read.size(), 2);
    EXPECT_THAT(read[0].times_s, testing::ElementsAre(0.5));
    EXPECT_DOUBLE_EQ(read[0].values.at(0), std::numbers::pi / 2);
    EXPECT_DOUBLE_EQ(read[1].values.at(0), 3);
  }
  EXPECT_REFUSED(tracks("time,elbow\ns,gon\n0,1\n"), "the unit 'gon' is unknown");
  EXPECT_REFUSED(tracks("time (frames),elbow\n0,1\n"), "the unit 'frames' is unknown");
}

TEST_F(CsvClip, WarnsOfWhatLooksLikeDegrees) {
  EXPECT_THAT(import_csv(arm_.skeleton, "time,elbow\n0,90\n").warnings,
              testing::ElementsAre(testing::HasSubstr("angles are radians unless")));
}

TEST_F(CsvClip, BadTablesAreRefusedByName) {
  EXPECT_REFUSED(tracks("time,elbw\n0,1\n"), "did you mean 'elbow'");
  EXPECT_REFUSED(tracks("time,twin\n0,1\n"), "give 'elbow' instead");
  EXPECT_REFUSED(tracks("time,body\n0,1\n"), "such as 'body.x'");
  EXPECT_REFUSED(tracks("time,body.qx\n0,1\n"), "needs all of the columns");
  EXPECT_REFUSED(tracks("time,body.x (deg)\n0,1\n"), "not an angle");
  EXPECT_REFUSED(tracks("time,elbow,elbow (deg)\n0,1,1\n"), "twice");
  EXPECT_REFUSED(tracks("0,1\n1,2\n"), "needs a header");
  EXPECT_REFUSED(tracks("time,elbow\n1,0\n1,1\n"), "line 3, column 'time': times must increase");
  EXPECT_REFUSED(tracks("time,elbow\nnan,0\n"), "line 2, column 'time'");
  EXPECT_REFUSED(tracks("time,elbow\n0,1\n1,\n"), "line 3, column 'elbow': the number is missing");
  EXPECT_REFUSED(tracks("time,body.qx,body.qy,body.qz,body.qw\n0,0,0,0,0\n"), "zero quaternion");
  EXPECT_REFUSED(import_rig({.contents = {{"a.csv", "time"}}}, "a.csv"), "clip add");
}

}  // namespace
}  // namespace rigcast::formats
