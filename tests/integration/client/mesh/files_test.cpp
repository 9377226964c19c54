#include <algorithm>

#include "client/transfer.h"
#include "rigcast/v1/kinematics_service.pb.h"
#include "tests/integration/client/mesh/fixture.h"

namespace rigcast::test {
namespace {

class MeshFiles : public Bar {
 protected:
  // Of the first primitive, in the world.
  [[nodiscard]] Vertices drawn(const std::string& rig, const std::string& clip = "",
                               double time_s = 0) const {
    v1::ComputeVerticesRequest request;
    request.set_rig(rig);
    if (!clip.empty()) {
      request.mutable_clip()->set_name(clip);
      request.mutable_clip()->set_time(time_s);
    }
    return vertices_from(connection.call<v1::ComputeVerticesResponse>(request).positions());
  }

  // Runs 'deform' with handles where `wanted` has them, and gives the file that it writes.
  [[nodiscard]] Vertices deformed(const std::string& rig, const std::vector<int>& vertices,
                                  const Vertices& wanted) const {
    Words words = {"deform", rig, "--out", path("out.obj")};
    for (const int i : vertices) {
      words.insert(words.end(), {"--handle", fmt::format("{}={},{},{}", i, wanted(0, i),
                                                         wanted(1, i), wanted(2, i))});
    }
    out(words);
    return vertices_in_obj(path("out.obj"));
  }
};

TEST_F(MeshFiles, DeformWritesVerticesInTheFilesOrder) {
  EXPECT_LT(farthest(deformed("bar", tube.ends(), bent_by(180)), bent_by(180)), 8e-4);
  out({"load", path("out.obj"), "--deformable"});
  EXPECT_EQ(mesh("out").mesh().triangle_count(), examples.triangles.cols());
  EXPECT_EQ(mesh().revision(), 1);
}

TEST_F(MeshFiles, SeamsMaterialsAndUnusedVerticesKeepTheNumbering) {
  folder.write("two.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n");
  folder.write("é seam.OBJ",
               "\xEF\xBB\xBFmtllib two.mtl\r\nv 9 9 9\r\nv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\n"
               "v 0 1 0\r\nvt 0 0\r\nvt 1 1\r\n"
               "usemtl b\r\nf 5/1 2/1 4/1\r\nusemtl a\r\nf 2/2 3/2 4/2\r\n");
  folder.write("poses/fold é.obj", "v 9 9 9\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0.5 0.5 0.7\n");
  out({"load", path("é seam.OBJ"), "--name", "seam", "--example", path("poses/fold é.obj")});
  EXPECT_THAT(mesh("seam").mesh().examples(), ElementsAre("rest", "fold é"));
  const Vertices folded = vertices_in_obj(path("poses/fold é.obj"));
  EXPECT_LT(farthest(deformed("seam", {1, 2, 4}, folded).rightCols(4), folded.rightCols(4)), 1e-7);
  EXPECT_THAT(read_file(path("out.obj")), ::testing::ContainsRegex("f 5/[0-9]+ 2/[0-9]+ 4/"));
}

TEST_F(MeshFiles, BadExamplesAreRefusedByName) {
  folder.write("short.obj", obj_of(examples.rest.leftCols(100)));
  const auto refusal = [&](const Words& flags) {
    Words words = {"load", path("straight.obj")};
    words.insert(words.end(), flags.begin(), flags.end());
    return failure(words);
  };
  EXPECT_THAT(refusal({"--example", path("short.obj")}),
              AllOf(HasSubstr("short.obj"), HasSubstr("100 vertices"), HasSubstr("has 168")));
  EXPECT_THAT(refusal({"--example", path("absent.obj")}), HasSubstr("absent.obj"));
  EXPECT_THAT(refusal({"--example-clip", "Walk"}), HasSubstr("no clips"));
  EXPECT_THAT(refusal({"--example-clip", "Walk=2000000000"}), HasSubstr("examples"));
  EXPECT_THAT(failure({"load", folder.write("bad.rig", R"(nodes { name: "n" shapes {
                         mesh { file: "straight.obj" examples { files: "short.obj" } } } })")}),
              AllOf(HasSubstr("100 vertices"), HasSubstr("has 168")));
  EXPECT_THAT(failure({"load", folder.write("twice.rig", R"(nodes { name: "n"
                         shapes { mesh { file: "straight.obj" examples {} } }
                         shapes { mesh { file: "bent.obj" examples {} } } })")}),
              HasSubstr("a node of its own"));
}

TEST_F(MeshFiles, ExamplesMayCutFacesAnotherWayButNotRenumberVertices) {
  std::string quads = obj_of(bent_by(45));
  std::string recut = quads;
  for (int i = 0; i < examples.triangles.cols(); i += 2) {
    const Eigen::Vector3i first = examples.triangles.col(i).array() + 1;
    const int last = examples.triangles(2, i + 1) + 1;
    quads += fmt::format("f {} {} {} {}\n", first[0], first[1], first[2], last);
    recut += fmt::format("f {0} {1} {3}\nf {1} {2} {3}\n", first[0], first[1], first[2], last);
  }
  out({"load", path("straight.obj"), "--example", folder.write("quads.obj", quads),
       folder.write("recut.obj", recut), "--example", path("bent.obj")});
  EXPECT_THAT(mesh("straight").mesh().examples(), ElementsAre("rest", "quads", "recut", "bent"));
  EXPECT_THAT(
      failure({"load", "--example", path("bent.obj"), path("quads.obj"), path("recut.obj")}),
      HasSubstr("give the model first"));

  Vertices swapped = bent_by(45);
  swapped.col(20).swap(swapped.col(100));
  const mesh_ik::Triangles faces =
      examples.triangles.unaryExpr([](int i) { return i == 20 || i == 100 ? 120 - i : i; });
  EXPECT_THAT(failure({"load", path("bent.obj"), "--example",
                       folder.write("swapped.obj", obj_of(swapped, faces))}),
              AllOf(HasSubstr("swapped.obj"), HasSubstr("another order")));
}

TEST_F(MeshFiles, AnExampleWithoutFacesGetsAWarningIfItLooksRenumbered) {
  const auto warnings = [&](const Vertices& example) {
    const Finished finished = server.cli({"load", path("straight.obj"), "--replace", "--example",
                                          folder.write("bare.obj", obj_of(example))});
    EXPECT_EQ(finished.status, 0);
    return finished.err;
  };
  Vertices example = bent_by(90);
  EXPECT_EQ(warnings(example), "");
  example.col(10).swap(example.col(160));
  EXPECT_THAT(warnings(example), AllOf(HasSubstr("bare.obj"), HasSubstr("another order")));
}

TEST_F(MeshFiles, ReplacingGivesTheFilesShapeOnlyToAMeshThatIsNew) {
  const auto load = [&](const std::string& files, const std::string& weights) {
    const std::string text = fmt::format(
        R"(nodes {{ name: "n" shapes {{ mesh {{ file: "straight.obj" examples {{ files: [{}] }} }} }} }}
           deformations {{ weights: [{}] }})",
        files, weights);
    out({"load", folder.write("own.rig", text), "--replace"});
    return mesh("own").deformation();
  };
  load("'bent.obj'", "0.5, 0.5");
  EXPECT_THAT(load("'bent.obj'", "0, 1").weights(), ElementsAre(0.5, 0.5));
  EXPECT_THAT(load("'bent.obj', 'bent.obj'", "0, 0, 1").weights(), ElementsAre(0, 0, 1));
}

TEST_F(MeshFiles, ANameAloneMovesThatHandle) {
  out({"deform", "bar", "--handle", "root:0-7=0,0,0,0,0,0,1", "--handle", "tip:160=1,0,0",
       "--apply"});
  out({"deform", "bar", "--handle", "root=0,0,0.25", "--apply"});
  const Vertices moved = shape();
  EXPECT_LT(farthest(moved.leftCols(8),
                     examples.rest.leftCols(8).colwise() + Eigen::Vector3d(0, 0, 0.25)),
            1e-6);
  EXPECT_EQ(moved.col(160), Eigen::Vector3d(1, 0, 0));
  EXPECT_THAT(failure({"deform", "bar", "--handle", "tipp=0,0,0"}), HasSubstr("mean 'tip'"));
}

TEST_F(MeshFiles, DeformSaysWhatIsWrong) {
  EXPECT_THAT(failure({"deform", "bar", "--handle", "168=0,0,0"}), HasSubstr("the mesh has 168"));
  EXPECT_THAT(failure({"deform", "bar", "--handle", "-1=0,0,0"}), HasSubstr("from 0 up"));
  EXPECT_THAT(failure({"deform", "bar", "--handle", "3=0,0"}), HasSubstr("X,Y,Z"));
  EXPECT_THAT(failure({"deform", "bar", "--weight", "bend=1"}), HasSubstr("'bent'"));
  EXPECT_THAT(failure({"deform", "bar", "--out", path("a.stl")}), HasSubstr(".obj"));
  EXPECT_THAT(failure({"deform", "bar", "--apply"}), HasSubstr("--handle"));
}

TEST_F(MeshFiles, DeformShowsGroupsAndWeights) {
  out({"deform", "bar", "--handle", "root:0-7=0,0,0,0,0,0,1", "--weight", "bent=0.25", "--apply"});
  EXPECT_THAT(out({"deform", "bar"}),
              AllOf(::testing::ContainsRegex("rest +0.75"), ::testing::ContainsRegex("root +0-7")));
  EXPECT_LT(farthest(shape(), bent_by(22.5)), 2e-4);
  EXPECT_THAT(out({"meshes", "bar"}), HasSubstr("rest, bent"));
}

TEST_F(MeshFiles, AnEditAddsADeformableMesh) {
  server.load("arm", kPlanarArm);
  v1::EditRigRequest request;
  request.set_rig("arm");
  v1::Node& node = *request.add_edits()->mutable_add_node();
  node.set_name("hose");
  v1::Shape::MeshSource& source = *node.add_shapes()->mutable_mesh();
  source.set_file("straight.obj");
  source.mutable_examples()->add_files("bent.obj");
  client::edit_rig(connection, request, folder.path());
  EXPECT_EQ(mesh("arm").mesh().hash(), mesh().mesh().hash());
}

TEST_F(MeshFiles, ExportsHoldTheDeformedShape) {
  apply(ends_at(135));
  out({"export", "bar", path("copy.rig")});
  out({"load", path("copy.rig")});
  EXPECT_THAT(mesh("copy").vertices(), ::testing::ElementsAreArray(mesh().vertices()));
  EXPECT_THAT(mesh("copy").mesh().examples(), ElementsAre("rest", "bent"));

  // Normals split a .glb's vertices, so only their extent compares.
  const auto top_of = [&](const Words& words, const std::string& name) {
    out(words);
    out({"load", path(name + ".glb")});
    return drawn(name).row(1).maxCoeff();
  };
  EXPECT_NEAR(top_of({"export", "bar", path("now.glb")}, "now"), shape().row(1).maxCoeff(), 1e-6);
  EXPECT_NEAR(top_of({"export", "bar", path("rest.glb"), "--rest"}, "rest"), tube.radius, 1e-6);
}

TEST_F(MeshFiles, TheTentacleLoadsWithItsHandles) {
  out({"load", source_dir() / "examples/tentacle/tentacle.rig"});
  EXPECT_EQ(mesh("tentacle").mesh().examples_size(), 6);
  EXPECT_LT((shape("tentacle").col(0) - Eigen::Vector3d(0.36, 0.62, 0)).norm(), 1e-6);
}

TEST_F(MeshFiles, MorphTargetsAreExamples) {
  SKIP_WITHOUT_DATA();
  const std::string file = data_dir() / "gltf/AnimatedMorphCube.glb";
  out({"load", file, "--name", "cube", "--example-morphs"});
  EXPECT_THAT(mesh("cube").mesh().examples(), ElementsAre("rest", "morph_0", "morph_1"));
  out({"load", file, "--name", "morphed"});
  EXPECT_LT(farthest(shape("cube"), drawn("morphed")), 1e-6);
}

TEST_F(MeshFiles, ATimePastTheEndOfAClipGetsAWarning) {
  SKIP_WITHOUT_DATA();
  const Finished load =
      server.cli({"load", data_dir() / "gltf/Fox.glb", "--example-at", "Walk=0.71,12"});
  EXPECT_EQ(load.status, 0);
  EXPECT_THAT(load.err, AllOf(HasSubstr("example at 12 s is its last pose"),
                              ::testing::Not(HasSubstr("at 0.71 s"))));
}

TEST_F(MeshFiles, TheFoxIsPosedWithoutItsSkeleton) {
  SKIP_WITHOUT_DATA();
  const std::string file = data_dir() / "gltf/Fox.glb";
  out({"load", file, "--name", "skinned"});
  EXPECT_THAT(out({"load", file, "--example-at", "Run=0.25", "--example-clip", "Walk=3"}),
              HasSubstr("1 node, 0 joints"));
  EXPECT_THAT(mesh("Fox").mesh().examples(),
              ElementsAre("rest", "Run_0", "Walk_0", "Walk_1", "Walk_2"));
  const Vertices running = drawn("skinned", "Run", 0.25);
  EXPECT_LT(farthest(deformed("Fox", {0, 300, 600, 900, 1200, 1500}, running), running),
            2e-7 * mesh_ik::size_of(running));
}

}  // namespace
}  // namespace rigcast::test
