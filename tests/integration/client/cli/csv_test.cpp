#include <algorithm>
#include <cmath>
#include <sstream>

#include "tests/integration/client/cli/fixture.h"

namespace rigcast::test {
namespace {

const Words kSolveCsv = {"ik", "arm", "tool", "--csv", "-"};

// The first `columns` numbers of each row below the header.
std::vector<std::vector<double>> leading_numbers(std::string csv, int columns) {
  std::ranges::replace(csv, ',', ' ');
  std::istringstream lines(csv.substr(csv.find('\n') + 1));
  std::vector<std::vector<double>> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    for (double& number : rows.emplace_back(columns)) cells >> number;
  }
  return rows;
}

TEST_F(Cli, ABatchLargerThanOneCallComesBackInOrderAndFeedsFk) {
  constexpr int kRows = 25'000;
  const auto x_of = [](int row) { return 1.5 * std::cos(1.0 * row / kRows); };
  std::string targets = "x,y,z\n";
  for (int row = 0; row < kRows; ++row) targets += std::to_string(x_of(row)) + ",0.7,0\n";
  const std::string answers = out(kSolveCsv, targets);
  EXPECT_THAT(answers.substr(0, 80),
              ::testing::StartsWith("shoulder,elbow,outcome,position_error,rotation_error\n"));

  const auto frames = leading_numbers(out({"fk", "arm", "tool", "--csv", "-"}, answers), 3);
  ASSERT_EQ(std::ssize(frames), kRows);
  for (int row = 0; row < kRows; ++row) ASSERT_THAT(frames[row], is_near(x_of(row), 0.7, 0)) << row;
}

TEST_F(Cli, CsvGivesTheSameAnswersHoweverItWasSaved) {
  const std::string expected = out(kSolveCsv, "x,y,z\n1.5,0.25,0\n-0.5,1.125,0\n");
  ASSERT_EQ(leading_numbers(expected, 2).size(), 2U);
  for (const char* saved : {
           "1.5,0.25,0\n-0.5,1.125,0",
           "\xEF\xBB\xBFX,Y,Z\r\n1.5,0.25,0\r\n\r\n-0.5,1.125,0\r\n,,\r\n",
           "x,y,z\r1.5,0.25,0\r-0.5,1.125,0\r",
           "sep=;\nx;y;z\n1,5;0,25;0\n-0,5;1,125;0\n",
           "x\ty\tz\n1.5\t0.25\t0\n-0.5\t1.125\t0\n",
           "\"x\",\"y\",\"z\"\n\"1,5\",\"0,25\",\"0\"\n\"-0,5\",\"1,125\",\"0\"\n",
           "Targets,,,\n\nz, name, y, x\n0, \"a; b,\nc\", 2.5E-01, +1.5\n0, d, 1.125, -.5\n",
           "tool.x,tool.y,tool.z,\n1.5,0.25,0,\n-0.5,1.125,0,\n",
       }) {
    EXPECT_EQ(out(kSolveCsv, saved), expected) << saved;
  }
}

TEST_F(Cli, UnitsInTheHeaderOrBelowItAreConverted) {
  server.load("cm", R"(metres_per_unit: 0.01
    nodes { name: "slide" joint { prismatic { axis { x: 1 } } } }
    nodes { name: "turn" parent: "slide" joint { revolute {} } })");
  for (const char* saved :
       {"x (m),y [mm],z(in),roll (rad),pitch,Yaw [deg]\n0.25,0,0,0,0,90\n",
        "name;x;y;z;roll;pitch;yaw\n;mm;mm;mm;deg;deg;\u00B0\na;250;0;0;0;0;90\n"}) {
    const auto answer = leading_numbers(out({"ik", "cm", "turn", "--csv", "-"}, saved), 2).at(0);
    EXPECT_NEAR(answer[0], 25, 1e-3) << saved;
    EXPECT_NEAR(answer[1], kPi / 2, 1e-3) << saved;
  }
  const std::string joints = "time,slide,turn\nms,mm,rad\n0,250,1\n";
  const auto frame =
      leading_numbers(out({"fk", "cm", "turn", "--csv", "-", "--degrees"}, joints), 7).at(0);
  EXPECT_NEAR(frame[0], 25, 1e-9);
  EXPECT_NEAR(frame[6], std::cos(0.5), 1e-9);
  out({"stream", "cm", "--keep"}, joints);
  EXPECT_THAT(out({"get", "cm"}), ContainsRegex("slide +25\nturn +1\n"));
  out({"bake", "path", "cm", "slide", "--csv", "-", "--name", "go"},
      "time (ms),x,y,z\n0,0,0,0\n1500,1,0,0\n");
  EXPECT_THAT(out({"clip", "list", "cm"}), ContainsRegex("go +0 +1.5 "));
  EXPECT_THAT(failure({"ik", "cm", "turn", "--csv", "-"}, "x,y,z\nm,m,ell\n1,0,0\n"),
              HasSubstr("column 'z (ell)': the unit 'ell' is unknown"));
}

TEST_F(Cli, DoubtfulCsvIsRefusedWithItsPlace) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"x,y,z\n1,1,0\n1,oops,0\n", "line 3, column 'y': 'oops'"},
      {"1,oops,0\n1,1,0\n", "line 1, column 2"},
      {"x,y,z\n1,,0\n", "line 2, column 'y': the number is missing"},
      {"x,y,z\n1,5,0,25,0\n", "line 2: 5 cells"},
      {"x,y,z\n\"1,250\",1,0\n", "'1,250'"},
      {"x;y;z\n1,5;1.250;0\n", "decimal commas"},
      {"x,y,z\n\"1,1,0\n", "quotation mark"},
      {"x,y,z,qx,qy,qz\n1,1,0,0,0,0\n", "none named 'qw'"},
      {"x,y,z,qx,qy,qz,qw\n1,1,0,0,0,0,0\n", "line 2: the quaternion is all zeros"},
      {"x,y,z,x\n1,1,0,2\n", "two columns"},
      {"x (deg),y,z\n1,1,0\n", "it is not an angle"},
      {"x (mm),y,z\n1,1,0\n", "'mm' cannot be converted"},
      {"7,1,1,0\n", "4 numbers"},
      {"a,b,c\n1,1,0\n", "name them x, y, z"},
      {"x,y,z\n", "no rows"},
      {std::string("\xFF\xFEx\0,\0", 6), "UTF-16"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(failure(kSolveCsv, text), HasSubstr(message)) << text;
  }
}

TEST_F(Cli, ABatchMixesColumnsWithFixedTargetsAndTakesSeeds) {
  const auto turned = leading_numbers(
      out({"ik", "arm", "tool", "--rpy", "0,0,0", "--csv", "-", "--degrees"}, "x,y,z\n1,1,0\n"), 2);
  EXPECT_NEAR(turned.at(0)[1], -90, 0.01);

  const std::string seeds = folder.write("seeds.csv", "elbow,shoulder\n1.4,0.1\n-1.4,1.4\n");
  const auto seeded = leading_numbers(
      out({"ik", "arm", "tool", "--csv", "-", "--seeds", seeds}, "1,1,0\n1,1,0\n"), 2);
  EXPECT_NEAR(seeded.at(0)[1], kPi / 2, 1e-3);
  EXPECT_NEAR(seeded.at(1)[1], -kPi / 2, 1e-3);
}

TEST_F(Cli, ABatchWithAnUnreachedRowSaysSo) {
  const Finished finished = server.cli(kSolveCsv, "1,1,0\n9,0,0\n");
  EXPECT_EQ(finished.status, 3);
  EXPECT_THAT(finished.out, HasSubstr("out of reach,7,"));
  EXPECT_THAT(finished.err, HasSubstr("reached 1 of 2"));
}

TEST_F(Cli, APathReportsWhereItBroke) {
  const Finished finished = server.cli({"ik", "arm", "tool", "--path", "-", "--seed", "elbow=1"},
                                       "x,y,z\n1.54,0.84,0\n1.5,0.85,0\n-0.5,1.5,0\n");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.out, ContainsRegex(",break\n.*,0\n.*,0\n.*,1\n"));
  EXPECT_THAT(finished.err, HasSubstr("1 break, the first at line 4"));
}

}  // namespace
}  // namespace rigcast::test
