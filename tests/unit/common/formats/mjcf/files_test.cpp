// Includes, replicas, attached models, mesh files, damaged files and real models.

#include <nlohmann/json.hpp>
#include <random>

#include "common/formats/load_file.h"
#include "tests/support/paths.h"
#include "tests/unit/common/formats/mjcf/snippets.h"

namespace rigcast::formats {
namespace {

constexpr const char* kMjcfCornerObj =
    "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

// A seed of the fuzzer: a file, and maybe a second that it calls part.xml.
Loaded load_mjcf_seed(const std::string& seed) {
  const std::size_t end = std::min(seed.find("\n---\n"), seed.size());
  return load("m.xml", seed.substr(0, end),
              {{"part.xml", seed.substr(std::min(end + 5, seed.size()))}});
}

std::filesystem::path mjcf_seeds() { return test::source_dir() / "tests/fuzz/seeds/mjcf"; }

TEST(MjcfFiles, AnXmlFileIsWhatItsRootSays) {
  EXPECT_THAT(load("a.xml", "<robot name='r'><link name='l'/></robot>").node_names(),
              ElementsAre("l"));
  EXPECT_THAT(load("a.mjcf", mjcf_text("<body name='b'/>")).node_names(), ElementsAre("b"));
  const Loaded collada = load("a.XML", R"(<COLLADA version="1.4.1"><library_geometries>
    <geometry id="g"><mesh><source id="p"><float_array id="f" count="9">0 0 0 1 0 0 0 1 0</float_array>
    <technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/>
    <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices><triangles count="1">
    <input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
    </library_geometries><library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/>
    </node></visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
  EXPECT_EQ(collada.primitive("a").indices.size(), 3);
  EXPECT_REFUSED(load("a.xml", "<package/>"),
                 "outermost element is 'package'; a model's is mujoco");
  EXPECT_REFUSED(load("a.xml", "<mujocoinclude/>"), "load the file that includes it");
  EXPECT_REFUSED(load("a.xml", "<mujoco>\n<worldbody></mujoco>"), "not well-formed");
}

TEST(MjcfFiles, AreLookedForFromTheMainFileAndThenBesideTheOneThatNamesThem) {
  Files files{
      {"sub/a.xml", R"(<mujocoinclude><compiler meshdir="assets"/><asset><mesh file="m.obj"/>
                               </asset><include file="b.xml"/></mujocoinclude>)"},
      {"sub/b.xml",
       mjcf_text("<body name='beside'><geom type='mesh' mesh='m' density='6'/></body>")},
      {"sub/m.obj", kMjcfCornerObj}};
  const std::string main = "<mujoco><include file='sub/a.xml'/></mujoco>";
  const Loaded beside = load("m.xml", main, files);
  EXPECT_EQ(beside.mesh("beside").asset.file, "sub/m.obj");
  EXPECT_NEAR(beside.node("beside").mass_kg, 1, 1e-12);
  EXPECT_THAT(beside.warnings, IsEmpty());

  files["b.xml"] = replaced(files["sub/b.xml"], "beside", "top");
  files["assets/m.obj"] = kMjcfCornerObj;
  EXPECT_EQ(load("m.xml", main, files).mesh("top").asset.file, "assets/m.obj");
  files["b.xml"] = mjcf_text("\n<body pos='1'/>");
  EXPECT_REFUSED(load("m.xml", main, files), "file 'm.xml': in 'b.xml', line 2: <body>");
  EXPECT_REFUSED(load("m.xml", main), "<include>: file 'sub/a.xml' was not found");
}

TEST(MjcfFiles, AMissingMeshCostsOnlyItself) {
  const Loaded model =
      load_mjcf("<body name='b'><geom type='mesh' mesh='m'/><geom size='1' mass='2'/></body>",
                "<asset><mesh file='m.stl'/></asset>");
  EXPECT_EQ(model.node("b").mass_kg, 2);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("masses are incomplete: 'b'"),
                                          HasSubstr("mesh 'm.stl' was not found")));
}

TEST(MjcfFiles, MujocosOwnMeshIsRead) {
  const std::array<std::int32_t, 4> header{4, 0, 0, 0};
  const std::array<float, 12> vertices{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 6};
  const std::string msh =
      std::string(reinterpret_cast<const char*>(header.data()), sizeof header) +
      std::string(reinterpret_cast<const char*>(vertices.data()), sizeof vertices);
  const Loaded model = load_mjcf("<body name='b'><geom type='mesh' mesh='m'/></body>",
                                 "<asset><mesh file='m.msh'/></asset>", {{"m.msh", msh}});
  EXPECT_NEAR(model.node("b").mass_kg, 1000, 1e-9);
  EXPECT_REFUSED(load("m.msh", msh.substr(0, 40)), "shorter than its header says");
}

TEST(MjcfFiles, WorksAsAPart) {
  const Loaded cell = load(
      "cell.rig", R"(parts { name: "p" file: "robots/m.xml" }
    nodes { name: "left" part: "p" transform { translation { y: 1 } } } nodes { name: "right" part: "p" })",
      {{"robots/m.xml",
        mjcf_text("<include file='arm.xml'/>", R"(<asset><mesh file="m.obj"/></asset>
                                  <equality><joint joint1="b" joint2="a"/></equality>)")},
       {"robots/arm.xml", R"(<mujoco><body name="arm" pos="1 0 0"><joint name="a"/><joint name="b"/>
                             <geom type="mesh" mesh="m" rgba="1 0 0 1"/></body></mujoco>)"},
       {"robots/m.obj", kMjcfCornerObj}});
  EXPECT_THAT(cell.position("left/arm"), is_at(1, 1, 0));
  EXPECT_EQ(cell.joint("right/b").mimic->leader, "right/a");
  EXPECT_EQ(cell.primitive("left/arm").indices.size(), 12);
  EXPECT_EQ(cell.material(cell.node("left/arm").shapes[0].material).color_srgb.y(), 0);
  EXPECT_THAT(cell.warnings, IsEmpty());
}

TEST(MjcfCopies, ReplicasAreNumberedAndPlacedAsInMujoco) {
  const Loaded model = load_mjcf(R"(<replicate count="10" sep="-" offset="1 0 0" euler="0 20 40">
    <replicate count="2"><body name="b"><joint name="j"/><joint name="k"/></body></replicate></replicate>)",
                                 "<equality><joint joint1='k' joint2='j'/></equality>");
  EXPECT_TRUE(model.position("b1-03").isApprox(Eigen::Vector3d(1.85287, 1.6276, -0.37362), 1e-5));
  EXPECT_THAT(model.world("b0-03"), is_turned_wxyz(0.43301, 0.43301, 0.25, 0.75));
  EXPECT_EQ(model.joint("k1-09").mimic->leader, "j1-09");
  EXPECT_EQ(model.skeleton.dofs, 20);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(MjcfCopies, AnAttachedModelKeepsItsOwnSettingsEqualitiesAndKeys) {
  const std::string seed = test::read_file(mjcf_seeds() / "copies.txt");
  const Loaded model = load_mjcf_seed(seed);
  EXPECT_THAT(model.position("thumb_tip"),
              is_at(0, 1 + 0.1 * std::cos(0.5), 0.1 + 0.1 * std::sin(0.5)));
  EXPECT_EQ(model.node("f/base-2").parent, "knuckle-2");
  EXPECT_EQ(model.joint("f/b-1").mimic->leader, "f/a-1");
  const std::size_t end = seed.find("\n---\n");
  const Imported imported = import_rig(
      {.contents = {{"m.xml", seed.substr(0, end)}, {"part.xml", seed.substr(end + 5)}}}, "m.xml");
  ASSERT_EQ(imported.named_states.size(), 4);
  EXPECT_EQ(imported.named_states.back().name, "thumb_bent");
  EXPECT_THAT(imported.named_states.back().joints,
              ElementsAre(::testing::Pair("thumb_a", ElementsAre(1))));
}

TEST(MjcfLimits, CyclesAndRepeatedIncludesAreRefused) {
  const Files files{{"a.xml", "<mujoco><include file='m.xml'/></mujoco>"}, {"b.xml", "<mujoco/>"}};
  EXPECT_REFUSED(load_mjcf("<include file='a.xml'/>", "", files), "cycle: m.xml -> a.xml -> m.xml");
  EXPECT_REFUSED(load_mjcf("<body/>", "<asset><model file='m.xml'/></asset>"),
                 "cycle: m.xml -> m.xml");
  EXPECT_REFUSED(load_mjcf("<include file='b.xml'/><include file='b.xml'/>", "", files),
                 "included twice");
}

TEST(MjcfLimits, DeepNestingIsRefused) {
  const auto chain = [](int depth) {
    std::string bodies;
    for (int i = 0; i < depth; ++i) bodies.insert(0, "<body>").append("</body>");
    return bodies;
  };
  EXPECT_EQ(load_mjcf(chain(96)).skeleton.nodes.size(), 96);
  EXPECT_REFUSED(load_mjcf(chain(5000)), "nested more than");
  Files files;
  for (int i = 0; i < 70; ++i) {
    files[fmt::format("{}.xml", i)] =
        fmt::format("<mujoco><include file='{}.xml'/></mujoco>", i + 1);
  }
  EXPECT_REFUSED(load_mjcf("<include file='0.xml'/>", "", files), "nested more than 64 deep");
}

TEST(MjcfLimits, AVastExpansionIsRefusedBeforeItIsMade) {
  EXPECT_REFUSED(
      load_mjcf(R"(<replicate count="1000"><replicate count="1000"><replicate count="1000">
                              <site/></replicate></replicate></replicate>)"),
      "the limit is 500000");
  const auto doubling = [](int next) {
    return mjcf_text("<attach model='n' prefix='a'/><attach model='n' prefix='b'/>",
                     fmt::format("<asset><model name='n' file='{}.xml'/></asset>", next));
  };
  Files files{{"40.xml", mjcf_text("<site/>")}};
  for (int i = 0; i < 40; ++i) files[fmt::format("{}.xml", i)] = doubling(i + 1);
  EXPECT_REFUSED(load("m.xml", doubling(0), files), "the limit is 500000");
}

// Changes a value in quotes, or drops or repeats a line, so that most results are still XML.
std::string mutated_mjcf(std::string text, std::mt19937& random) {
  constexpr std::array kValues{"",        "0",    "-1",   "1e12",    "1e-300",   "0 0 0",
                               "1 2 3 4", "nan",  "a",    "0 0 0 0", "1e12 1 1", "world",
                               "ball",    "free", "mesh", "true"};
  const std::size_t at = random() % text.size();
  const std::size_t line = text.rfind('\n', at) + 1;
  const std::size_t length = text.find('\n', line) - line;
  const std::size_t value = text.find("=\"", at);
  const unsigned kind = random() % 8;
  if (kind == 0) return text.erase(line, length);
  if (kind == 1) return text.insert(line, text.substr(line, length));
  if (kind == 2 || value == std::string::npos)
    return text.replace(at, 1, 1, static_cast<char>(random()));
  return text.replace(value + 2, text.find('"', value + 2) - value - 2,
                      kValues.at(random() % kValues.size()));
}

TEST(MjcfLimits, DamagedFilesLoadOrAreRefused) {
  for (const auto& entry : std::filesystem::directory_iterator(mjcf_seeds())) {
    const std::string seed = test::read_file(entry.path());
    EXPECT_GE(load_mjcf_seed(seed).skeleton.nodes.size(), 2) << entry.path();
    std::mt19937 random(1);
    int loaded = 0;
    constexpr int kTrials = 500;
    for (int trial = 0; trial < kTrials; ++trial) {
      const std::string text = mutated_mjcf(mutated_mjcf(seed, random), random);
      try {
        const Loaded model = load_mjcf_seed(text);
        for (const std::string& node : model.node_names()) {
          ASSERT_TRUE(model.world(node).matrix().allFinite()) << text;
        }
        ++loaded;
      } catch (const Error& error) {
        ASSERT_EQ(error.code(), ErrorCode::kInvalidArgument) << error.what();
      }
    }
    EXPECT_GT(loaded, 0) << entry.path();
    EXPECT_LT(loaded, kTrials) << entry.path();
  }
}

TEST(MjcfReference, RealModelsMatchMujoco) {
  const std::filesystem::path models = test::data_dir().parent_path() / "models";
  if (!std::filesystem::exists(models / "reference"))
    GTEST_SKIP() << "no MJCF models at " << models;
  int checked = 0;
  for (const auto& entry : std::filesystem::directory_iterator(models / "reference")) {
    const auto reference = nlohmann::json::parse(test::read_file(entry.path()));
    const std::string path = reference.at("model");
    if (!path.starts_with("mjcf/")) continue;
    const Loaded model{compile(load_file(models / path).rig)};
    for (const nlohmann::json& sample : reference.at("cases")) {
      const Pose pose = model.pose(sample.value("joints", std::map<std::string, double>()));
      for (const auto& frame : sample.at("world").items()) {
        const auto numbers = frame.value().get<std::vector<double>>();
        const Eigen::Matrix<double, 3, 4, Eigen::RowMajor> wanted(numbers.data());
        EXPECT_LE((model.world(frame.key(), pose).affine() - wanted).cwiseAbs().maxCoeff(), 1e-9)
            << path << ": " << frame.key();
      }
    }
    ++checked;
  }
  EXPECT_GE(checked, 8);
}

TEST(MjcfIncludes, OneThatIsNotSentSaysWhy) {
  EXPECT_REFUSED(load_mjcf("<include file='a.inc'/>"), "rename it to end in .xml");
  const files::Upload upload{.contents = {{"m.xml", mjcf_text("<include file='a.xml'/>")}},
                             .missing = {{"a.xml", {"/here/a.xml (a reason)"}}}};
  EXPECT_REFUSED(import_rig(upload, "m.xml"), "'a.xml' was not sent: /here/a.xml (a reason)");
}

}  // namespace
}  // namespace rigcast::formats
