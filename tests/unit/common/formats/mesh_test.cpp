#include <array>
#include <cmath>
#include <numbers>

#include "common/formats/obj/read.h"
#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {
namespace {

constexpr const char* kCollada = R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit name="millimeter" meter="0.001"/><up_axis>Z_UP</up_axis></asset>
<library_images><image id="image"><init_from>../maps/old%20wood.png</init_from></image></library_images>
<library_effects><effect id="effect"><profile_COMMON>
  <newparam sid="surface"><surface type="2D"><init_from>image</init_from></surface></newparam>
  <newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>
  <technique sid="t"><phong><diffuse><color>0 0.5 1 1</color></diffuse></phong></technique>
</profile_COMMON></effect></library_effects>
<library_materials><material id="paint" name="paint"><instance_effect url="#effect"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="a" count="9">0 0 0 1000 0 0 0 2000 3000</float_array>
    <technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
    <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1" material="m"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><scale>1 1 1</scale>
  <instance_geometry url="#g"><bind_material><technique_common>
    <instance_material symbol="m" target="#paint"/></technique_common></bind_material></instance_geometry>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)";

// Counted as positive whichever way a triangle faces, so that any overlap shows.
double surface_area(const Primitive& primitive) {
  const auto corner = [&](std::size_t i) -> Eigen::Vector3d {
    return Eigen::Vector3f(&primitive.positions.at(3 * primitive.indices[i])).cast<double>();
  };
  double area = 0;
  for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
    area += (corner(i + 1) - corner(i)).cross(corner(i + 2) - corner(i)).norm() / 2;
  }
  return area;
}

std::string binary_stl_triangle(std::string header) {
  const std::array<float, 12> facet{0, 0, 1, 0, 0, 0, 4, 0, 0, 0, 5, 0};
  header.resize(84);
  header[80] = 1;
  return header.append(reinterpret_cast<const char*>(facet.data()), sizeof facet).append(2, '\0');
}

TEST(Collada, UnitIsAppliedAndUpAxisIsNot) {
  const Loaded part = load("a.DAE", kCollada);
  EXPECT_THAT(part.primitive("a").positions,
              Pointwise(FloatNear(1e-6), std::vector<float>{0, 0, 0, 1, 0, 0, 0, 2, 3}));
  EXPECT_EQ(part.skeleton.rig->up_axis, UpAxis::kZ);
  EXPECT_EQ(part.material(part.mesh("a").materials.at(0)).color_srgb,
            Eigen::Vector4d(0, 0.5, 1, 1));
}

TEST(Collada, MirroredNodeStillFacesOutward) {
  const Loaded part = load("a.dae", replaced(kCollada, "<scale>1 1 1", "<scale>-1 1 1"));
  EXPECT_FLOAT_EQ(part.primitive("a").positions.at(3), -1);
  EXPECT_THAT(part.primitive("a").indices, ElementsAre(0, 2, 1));
}

TEST(Collada, TextureIsNamedRelativeToTheMesh) {
  const std::string textured =
      replaced(kCollada, "<color>0 0.5 1 1</color>", "<texture texture='sampler' texcoord='uv'/>");
  const Loaded part =
      load("r.rig", "nodes {name: 'n' shapes {mesh {file: 'package://p/meshes/a.dae'}}}",
           {{"package://p/meshes/a.dae", textured}, {"package://p/maps/old wood.png", "pixels"}});
  ASSERT_THAT(part.warnings, IsEmpty());
  EXPECT_EQ(part.material(part.mesh("n").materials.at(0)).texture.image.data->bytes, "pixels");
}

TEST(Collada, OnlyUpAxisSaysWhichWayIsUp) {
  const std::string named = replaced(replaced(kCollada, "Z_UP", " Y_UP "), "<asset>",
                                     "<!-- <up_axis>X_UP --><asset><title>Z_UP</title>");
  EXPECT_EQ(load("a.dae", named).skeleton.rig->up_axis, UpAxis::kY);
}

TEST(Collada, FaultyCamerasLightsAndAnimationsCostNothing) {
  const std::string twins =
      "<node id='v'><instance_camera url='#c'/><instance_light url='#l'/></node>";
  std::string text = replaced(kCollada, "</visual_scene>", twins + twins + "</visual_scene>");
  text = replaced(text, "<library_images>", R"(
    <library_cameras><camera id="c"><optics><technique_common><perspective><xfov>50</xfov>
      <znear>9</znear><zfar>1</zfar></perspective></technique_common></optics></camera></library_cameras>
    <library_lights><light id="l"><technique_common><point/></technique_common></light></library_lights>
    <library_animations><animation><channel source="#none" target="n/x"/></animation></library_animations>
    <library_images>)");
  const Loaded part = load("a.dae", text);
  EXPECT_EQ(part.primitive("a").positions, load("a.dae", kCollada).primitive("a").positions);
  EXPECT_EQ(part.skeleton.rig->up_axis, UpAxis::kZ);
}

TEST(Collada, AControllerThatNothingInstancesCostsNothing) {
  const std::string text = replaced(kCollada, "<library_images>", R"(<library_controllers>
    <controller id="idle"><skin source="#gone"/></controller>
    </library_controllers><library_images>)");
  EXPECT_EQ(load("a.dae", text).primitive("a").positions,
            load("a.dae", kCollada).primitive("a").positions);
}

TEST(Collada, FaceColoursDoNotBleed) {
  std::string text = replaced(kCollada, "<vertices id", R"(
    <source id="c"><float_array id="ca" count="6">1 0 0 0 0 1</float_array><technique_common>
    <accessor source="#ca" count="2" stride="3"><param name="R" type="float"/>
    <param name="G" type="float"/><param name="B" type="float"/></accessor></technique_common></source>
    <vertices id)");
  text = replaced(text, "<p>0 1 2</p>",
                  "<input semantic='COLOR' source='#c' offset='1'/>"
                  "<p>0 0 1 0 2 0  0 1 2 1 1 1  1 0 2 0 0 0</p>");
  const Loaded part = load("a.dae", replaced(text, "triangles count=\"1\"", "triangles count='3'"));
  const Primitive& primitive = part.primitive("a");
  EXPECT_THAT(primitive.indices, ElementsAre(0, 1, 2, 3, 4, 5, 1, 2, 0));
  for (std::size_t vertex = 0; vertex < 6; ++vertex) {
    EXPECT_EQ(primitive.colors.at(4 * vertex), vertex < 3 ? 1 : 0);
  }
}

TEST(Stl, AsciiCornersAreJoined) {
  const auto facet = [](const char* a, const char* b, const char* c) {
    return fmt::format(
        "facet normal 0 0 0\r\nouter loop\r\nvertex {}\r\nvertex {}\r\nvertex "
        "{}\r\nendloop\r\nendfacet\r\n",
        a, b, c);
  };
  const Loaded square = load("a.stl", "solid s\r\n" + facet("0 0 0", "1 0 0", "1 1 0") +
                                          facet("0 0 0", "1 1 0", "0 1 0") + "endsolid s\r\n");
  EXPECT_THAT(square.primitive("a").indices, ElementsAre(0, 1, 2, 0, 2, 3));
  EXPECT_THAT(square.primitive("a").normals, IsEmpty());
  EXPECT_THAT(square.mesh("a").materials, IsEmpty());
}

TEST(Stl, BinaryWithAnyHeaderAndSpareBytes) {
  for (const char* header : {"", "solid part", "solid a\nfacet normal 0 0 1\nouter loop\n"}) {
    for (const std::string& spare : {std::string(), std::string("\r\n"), std::string(200, '\0')}) {
      const Loaded part = load("a.stl", binary_stl_triangle(header) + spare);
      EXPECT_THAT(part.primitive("a").positions, ElementsAre(0, 0, 0, 4, 0, 0, 0, 5, 0));
      EXPECT_THAT(part.warnings, IsEmpty());
    }
  }
}

TEST(Stl, BinaryWhoseCountIsWrong) {
  std::string bytes = binary_stl_triangle("");
  EXPECT_THAT(load("a.stl", bytes + bytes.substr(84, 49) + "x").warnings,
              ElementsAre(HasSubstr("the 50 bytes after the 1 facets")));
  bytes[80] = 0;
  const Loaded streamed = load("a.stl", bytes);
  EXPECT_EQ(surface_area(streamed.primitive("a")), 10);
  EXPECT_THAT(streamed.warnings, ElementsAre(HasSubstr("counts no facets")));
  bytes[80] = 2;
  EXPECT_REFUSED(load("a.stl", bytes), "cut short");
}

TEST(Stl, AsciiWithAnyHeaderAndCase) {
  const std::string facet =
      "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 4 0 0\nvertex 0 +5E0 "
      "0\nendloop\nendfacet\n";
  const std::string upper =
      "SOLID FACET NORMAL NAN 0 0 OUTER LOOP VERTEX 0 0 0 VERTEX 4 0 0 VERTEX 0 5 0 ENDLOOP "
      "ENDFACET ENDSOLID";
  for (const std::string& text :
       {upper, "\xEF\xBB\xBF solid vertex 1 loop\n" + facet + "endsolid\n\x1A",
        "made by hand\n" + facet + "endsolid",
        "solid" + std::string(90, '\0') + "\n" + facet + "endsolid x" + std::string(9, '\0')}) {
    const Loaded part = load("a.stl", text);
    EXPECT_THAT(part.primitive("a").positions, ElementsAre(0, 0, 0, 4, 0, 0, 0, 5, 0)) << text;
    EXPECT_THAT(part.warnings, IsEmpty());
  }
  EXPECT_THAT(load("a.stl", facet).warnings, ElementsAre(HasSubstr("may be cut short")));
  EXPECT_REFUSED(load("a.stl", facet + facet.substr(0, 50)), "cut short");
  EXPECT_REFUSED(load("a.stl", replaced(facet, "4 0", "4,5 0")), "line 4: '4,5' is not a number");
  EXPECT_REFUSED(load("a.stl", replaced(facet, "4 0", "4 000 0")), "line 4: expected vertex");
}

TEST(Ply, KeepsVertexOrderAndColours) {
  const Loaded square = load("a.ply", R"(ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
0 0 0 255 0 0
1 0 0 0 255 0
1 1 0 0 0 255
0 1 0 0 0 0
4 3 2 1 0
)");
  const Primitive& primitive = square.primitive("a");
  EXPECT_THAT(primitive.positions, ElementsAre(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0));
  EXPECT_EQ(primitive.indices.size(), 6);
  EXPECT_THAT(std::vector(primitive.colors.begin(), primitive.colors.begin() + 4),
              ElementsAre(1, 0, 0, 1));
}

TEST(Obj, KeepsTheFilesVertexOrderAndPutsSeamCopiesLast) {
  const Loaded square = load("a.obj",
                             "v 9 9 9\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\n"
                             "g one\nf 4/1 3/1 2/1\ng two\nf -1/1 4/2 2/1\n");
  const Primitive& primitive = square.primitive("a");
  EXPECT_THAT(primitive.positions,
              ElementsAre(9, 9, 9, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0));
  EXPECT_THAT(primitive.indices, ElementsAre(3, 2, 1, 4, 5, 1));
  EXPECT_EQ(primitive.uvs.at(11), 0.75) << "v runs down the image";
  EXPECT_THAT(primitive.colors, IsEmpty());
}

TEST(Obj, KeepsEveryVertexInOrderThroughMaterialsSeamsAndPolygons) {
  const std::string text =
      "mtllib a.mtl\nv 9 9 9\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 3 1 0\nv 2 2 0\n"
      "v 1 1 0\nvn 0 0 1\nvn 0 1 0\nvt 0 0\nvt 1 1\n"
      "usemtl late\nf 3/1/1 6/1/1 7/1/1 8/1/1 4/1/1\nf 3/2/1 6/1/1 9/1/1\n"
      "usemtl early\nf 2//1 3//1 4//1 5//1\nf 2//2 5//1 4//1\n";
  files::Upload upload;
  upload.contents["a.mtl"] = "newmtl early\nnewmtl late\n";
  Sources sources(upload);
  const MeshFile file = read_mesh_file("a.obj", text, sources);

  EXPECT_EQ(file.file_vertex_count, 9);
  ASSERT_THAT(file.file_vertices, ElementsAre(ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 1),
                                              ElementsAre(2, 3, 5, 6, 7, 8, 2)));
  const std::vector<float> lines = read_obj_shape(text).positions;
  for (std::size_t i = 0; i < file.mesh.primitives.size(); ++i) {
    std::vector<float> expected;
    for (const std::uint32_t vertex : file.file_vertices[i]) {
      expected.insert(expected.end(), &lines.at(3 * vertex), &lines.at(3 * vertex) + 3);
    }
    EXPECT_EQ(file.mesh.primitives[i].positions, expected);
  }
}

using Outline = std::vector<std::array<double, 2>>;

std::string polygon_obj(const Outline& outline) {
  std::string text;
  for (const auto& [x, z] : outline) text += fmt::format("v {} 7 {}\n", x, z);
  text += "f";
  for (std::size_t i = 1; i <= outline.size(); ++i) text += fmt::format(" {}", i);
  return text;
}

std::string polygon_ply(const Outline& outline) {
  std::string text = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
      "property float z\nelement face 1\nproperty list int int vertex_indices\nend_header\n",
      outline.size());
  for (const auto& [x, z] : outline) text += fmt::format("{} 7 {}\n", x, z);
  text += std::to_string(outline.size());
  for (std::size_t i = 0; i < outline.size(); ++i) text += fmt::format(" {}", i);
  return text + "\n";
}

TEST(MeshFiles, ConcavePolygonsKeepTheirAreaFromAnyCornerEitherWayRound) {
  Outline star(300);
  for (std::size_t i = 0; i < star.size(); ++i) {
    const double radius = i % 2 == 0 ? 2 : 1;
    const double angle_rad = static_cast<double>(i) * std::numbers::pi / 150;
    star[i] = {radius * std::cos(angle_rad), radius * std::sin(angle_rad)};
  }
  const std::vector<std::pair<Outline, double>> polygons{
      {{{0, 0}, {4, -1}, {3, 0}, {4, 1}}, 3},
      {{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}}, 3},
      {{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8},
      {star, 300 * std::sin(std::numbers::pi / 150)}};
  for (auto [outline, area] : polygons) {
    for (int turn = 0; turn < 20; ++turn) {
      std::ranges::rotate(outline, outline.begin() + 1);
      if (turn == 10) std::ranges::reverse(outline);
      EXPECT_NEAR(surface_area(load("a.obj", polygon_obj(outline)).primitive("a")), area, 1e-4)
          << turn;
      EXPECT_NEAR(surface_area(load("a.ply", polygon_ply(outline)).primitive("a")), area, 1e-4)
          << turn;
    }
  }
}

TEST(Obj, AColourOfOneNumberIsGreyAndNoneIsNotBlack) {
  const auto color = [](const std::string& lines) {
    const Loaded part = load("a.obj", std::string("mtllib a.mtl\nusemtl m\n") + kTriangleObj,
                             {{"a.mtl", "newmtl m\n" + lines}});
    return Eigen::Vector3d(part.material(part.mesh("a").materials.at(0)).color_srgb.head<3>());
  };
  EXPECT_THAT(color("Kd 0.5 # grey"), is_at(0.5, 0.5, 0.5));
  EXPECT_THAT(color("Ns 10"), is_at(0.8, 0.8, 0.8));
}

TEST(Obj, VerticesAloneNeedNoFaces) {
  EXPECT_THAT(read_obj_shape("\xEF\xBB\xBFv 1 2 3 1 0 0\r\nvn 0 0 1\r\n\tv\t4 5 6").positions,
              ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_REFUSED(read_obj_shape("v 1 2 3\nv 1 2\n"), "line 2");
  EXPECT_REFUSED(read_obj_shape("v 1 2 3\nf 1 -2 1\n"), "a face uses vertex -2");
  EXPECT_REFUSED(read_obj_shape("v 1 2 3\nf 1 x 1\n"), "a face uses vertex 0");
}

TEST(Obj, VerticesAndFacesMayHaveCommentsAndContinue) {
  const std::string text =
      "# C:\\models\\\nv 0 0 0# first\nv 1 \\\r\n 0 0\nv 0 1 0\nf 1 2 \\\n -1 # last\n";
  const Loaded part = load("a.obj", text);
  EXPECT_THAT(part.primitive("a").positions, ElementsAre(0, 0, 0, 1, 0, 0, 0, 1, 0));
  EXPECT_THAT(part.primitive("a").indices, ElementsAre(0, 1, 2));
  const ExampleShape shape = read_obj_shape(text);
  EXPECT_EQ(shape.positions, part.primitive("a").positions);
  EXPECT_THAT(shape.edges,
              ElementsAre(testing::Pair(0, 1), testing::Pair(1, 2), testing::Pair(2, 0)));
}

TEST(Obj, MaterialsWithSpacesAndWindowsPaths) {
  const Loaded part =
      load("a.obj",
           "\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nmtllib my lib.mtl sub\\more.mtl\r\n"
           "usemtl dark red\r\nf 1 2 3\r\nusemtl wood\r\nf 3 2 1\r\n",
           {{"my lib.mtl", "newmtl dark red\r\nKd 0.5 0 0\r\nd 0.25\r\n"},
            {"sub/more.mtl", "newmtl wood\nmap_Kd C:\\Users\\me\\old wood.png\n"},
            {"sub/old wood.png", "pixels"}});
  ASSERT_THAT(part.warnings, IsEmpty());
  const auto& names = part.mesh("a").materials;
  EXPECT_EQ(part.material(names.at(0)).color_srgb, Eigen::Vector4d(0.5, 0, 0, 0.25));
  EXPECT_EQ(part.material(names.at(1)).texture.image.data->bytes, "pixels");
}

TEST(Obj, MissingLibraryCostsAWarning) {
  const Loaded part = load("a.obj", std::string("mtllib a.mtl\nusemtl m\n") + kTriangleObj);
  EXPECT_THAT(part.warnings, ElementsAre(HasSubstr("material library 'a.mtl' was not found")));
  EXPECT_EQ(part.primitive("a").indices.size(), 3);
}

TEST(MeshFiles, DamagedMainFileIsAnError) {
  EXPECT_REFUSED(load("a.obj", "v 0 0 0\nv 0,5 0 0\n"), "line 2: '0,5' is not a number");
  EXPECT_REFUSED(load("a.obj", "v 0 0 1.#QNAN\n"), "line 1: '1.#QNAN' is not a number");
  EXPECT_REFUSED(load("a.obj", "v 0 0#0\n"), "line 1: a vertex needs three numbers");
  EXPECT_REFUSED(load("a.obj", "v 0 0 0\nf 1 1 7\n"), "a face uses");
  EXPECT_REFUSED(load("a.obj", "v 0 0 0\n"), "no triangles");
  EXPECT_REFUSED(load("a.stl", "junk"), "not a sound .stl file");
  EXPECT_REFUSED(load("a.stl", ""), "it is empty");
  EXPECT_REFUSED(load("a.stl", "version https://git-lfs.github.com/spec/v1\n"), "git lfs pull");
}

}  // namespace
}  // namespace rigcast::formats
