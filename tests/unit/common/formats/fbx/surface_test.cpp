#include "tests/unit/common/formats/fbx/draft.h"
#include "tests/unit/common/formats/posed_vertices.h"

namespace rigcast::formats {
namespace {

std::string fbx_layer(const std::string& kind, const std::string& mapping,
                      const std::string& data) {
  return "LayerElement" + kind + ": 0 { MappingInformationType: \"" + mapping + "\"\n" + data +
         "}\n";
}

// A cluster that was bound with its bone at `x`, and its mesh at the origin.
int fbx_cluster(FbxDraft& draft, int skin, int bone, double x, const std::vector<double>& points,
                const std::vector<double>& weights) {
  const auto shift = [](double by) {
    return std::vector<double>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, by, 0, 0, 1};
  };
  const int cluster =
      draft.add("Deformer", "c", "Cluster",
                fbx_array("Indexes", points) + fbx_array("Weights", weights) +
                    fbx_array("Transform", shift(-x)) + fbx_array("TransformLink", shift(x)),
                skin);
  draft.connect(bone, cluster);
  return cluster;
}

TEST(FbxMesh, AConcaveFaceKeepsItsArea) {
  for (const std::vector<double>& face :
       {std::vector<double>{0, 1, 2, -4}, {1, 2, 3, -1}, {2, 3, 0, -2}, {3, 0, 1, -3}}) {
    FbxDraft draft;
    draft.add("Geometry", "", "Mesh",
              fbx_array("Vertices", {0, 0, 0, 3, 0, 0, 1, 1, 0, 0, 3, 0}) +
                  fbx_array("PolygonVertexIndex", face),
              draft.model("n"));
    const Loaded model = draft.load();
    const std::vector<Eigen::Vector3d> at = posed_vertices(model);
    const std::vector<std::uint32_t>& corners = model.primitive("n").indices;
    ASSERT_EQ(corners.size(), 6);
    for (const int i : {0, 3}) {
      const Eigen::Vector3d& first = at[corners[i]];
      EXPECT_THAT((at[corners[i + 1]] - first).cross(at[corners[i + 2]] - first), is_at(0, 0, 3));
    }
  }
}

TEST(FbxMesh, LayersAreMappedAndFacesSortedByMaterial) {
  FbxDraft draft;
  const int node = draft.model("n");
  draft.add(
      "Geometry", "g", "Mesh",
      fbx_array("Vertices", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) +
          fbx_array("PolygonVertexIndex", {0, 1, -3, 2, 1, -4, 0, -2}) +
          fbx_layer("Material", "ByPolygon", fbx_array("Materials", {1, 0, 0})) +
          fbx_layer("Normal", "AllSame", "Normals: *3 { a: -1.#IND,0,1 }") +
          fbx_layer("Color", "ByPolygonVertex", fbx_array("Colors", {1, 1, 1, 1})) +
          fbx_layer("UV", "ByVertice",
                    "ReferenceInformationType: \"IndexToDirect\"\n" +
                        fbx_array("UV", {0.5, 0.25, 1, 1}) + fbx_array("UVIndex", {0, 1, -1, 0})),
      node);
  draft.add("Material", "red", "",
            fbx_properties(fbx_property("DiffuseColor", "0.42808228,0,0") +
                           fbx_property("DiffuseFactor", "0.5") + fbx_property("Opacity", "0.25")),
            node);
  draft.add("Material", "plain", "", "", node);
  const Loaded model = draft.load();
  EXPECT_THAT(model.mesh("n").materials, ElementsAre("red", "plain"));
  EXPECT_THAT(model.primitive("n", 1).uvs, ElementsAre(0.5, 0.75, 1, 0, 0, 1));
  EXPECT_THAT(model.primitive("n", 1).normals, ElementsAre(0, 0, 1, 0, 0, 1, 0, 0, 1));
  EXPECT_TRUE(model.material("red").color_srgb.isApprox(Eigen::Vector4d(0.5, 0, 0, 0.25), 1e-6));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("'LayerElementColor'"), HasSubstr("lines")));
}

TEST(FbxMesh, AGeometricTransformMovesOnlyTheMeshAndInstancesShareIt) {
  FbxDraft draft;
  const int first = draft.model("first", fbx_property("GeometricTranslation", "0,0,5") +
                                             fbx_property("GeometricScaling", "2,2,2"));
  draft.connect(draft.triangle(first), draft.model("second", "", first));
  const Loaded model = draft.load();
  EXPECT_THAT(posed_vertices(model).at(1), is_at(2, 0, 5));
  EXPECT_THAT(posed_vertices(model).at(4), is_at(1, 0, 0));
  EXPECT_EQ(model.mesh("first").asset.data, model.mesh("second").asset.data);
}

TEST(FbxSkin, WeightsAreNormalisedAndVerticesWithoutFollowTheMesh) {
  FbxDraft draft;
  const int node = draft.model(
      "n", fbx_property("Lcl Translation", "0,0,9") + fbx_property("GeometricScaling", "2,2,2"));
  const int skin =
      draft.add("Deformer", "", "Skin", "SkinningType: \"Linear\"", draft.triangle(node));
  fbx_cluster(draft, skin, draft.model("still"), 0, {1}, {3});
  fbx_cluster(draft, skin, draft.model("moved", fbx_property("Lcl Translation", "1,4,0")), 1,
              {1, 2}, {1, 0.5});
  EXPECT_THAT(posed_vertices(draft.load()),
              ElementsAre(is_at(0, 0, 9), is_at(2, 1, 0), is_at(0, 6, 0)));

  const auto with = [&](const char* from, const char* to) {
    return load("a.fbx", replaced(draft.text(), from, to));
  };
  EXPECT_REFUSED(with("Linear", "DualQuaternion"), "node 'n': it has dual quaternion skinning");
  EXPECT_REFUSED(with("\"Linear\"", "\"Blend\" BlendWeights: *1 { a: 1 }"), "dual quaternion");
  EXPECT_REFUSED(with("Indexes:", "Mode: \"Additive\" Indexes:"), "link mode is Additive");
  EXPECT_REFUSED(with("\"Skin\"", "\"VertexCacheDeformer\""), "a VertexCacheDeformer");
  EXPECT_REFUSED(with("a: 1,2 ", "a: 1,3 "), "it weights vertex 3, but there are 3");
}

TEST(FbxSkin, ItRestsAsBoundOnlyIfTheSavedPoseIsAFrameOfATake) {
  FbxDraft draft;
  const int bone = draft.model("bone", fbx_property("Lcl Translation", "1,4,0"));
  fbx_cluster(draft, draft.add("Deformer", "", "Skin", "", draft.triangle(draft.model("n"))), bone,
              1, {0, 1, 2}, {1, 1, 1});
  draft.curve(draft.take("other", 0, 1), draft.model("prop"), "Lcl Translation", "X", {0, 1},
              {0, 1});
  EXPECT_THAT(draft.load().position("bone"), is_at(1, 4, 0));

  draft.curve(draft.take("rise", 0, 1), bone, "Lcl Translation", "Y", {0, 1}, {4, 6});
  const Loaded model = draft.load();
  EXPECT_THAT(model.position("bone"), is_at(1, 0, 0));
  EXPECT_THAT(model.position("bone", model.sample("rise", 0.5)), is_at(1, 5, 0));
  EXPECT_THAT(model.position("bone", model.sample("other", 0.5)), is_at(1, 4, 0));
}

TEST(FbxMorphs, AChannelPassesThroughItsShapes) {
  FbxDraft draft;
  const int morphs = draft.add("Deformer", "", "BlendShape", "", draft.triangle(draft.model("n")));
  const auto add_shape = [&](int channel, const char* name, double point, double z) {
    draft.add("Geometry", name, "Shape",
              fbx_array("Indexes", {point}) + fbx_array("Vertices", {0, 0, z}), channel);
  };
  add_shape(draft.add("Deformer", "smile", "BlendShapeChannel", "DeformPercent: 50", morphs), "", 0,
            2);
  const int blink = draft.add("Deformer", "blink", "BlendShapeChannel",
                              fbx_array("FullWeights", {50, 100}), morphs);
  add_shape(blink, "half", 1, 1);
  add_shape(blink, "shut", 1, 5);
  draft.curve(draft.take("t", 0, 1), blink, "DeformPercent", "DeformPercent", {0, 1}, {0, 100});
  const Loaded model = draft.load();
  EXPECT_THAT(model.mesh("n").morph_names, ElementsAre("smile", "half", "shut"));
  EXPECT_THAT(posed_vertices(model), ElementsAre(is_at(0, 0, 1), is_at(1, 0, 0), is_at(0, 1, 0)));
  EXPECT_THAT(posed_vertices(model, model.sample("t", 0.25)).at(1), is_at(1, 0, 0.5));
  EXPECT_THAT(posed_vertices(model, model.sample("t", 0.75)),
              ElementsAre(is_at(0, 0, 1), is_at(1, 0, 3), is_at(0, 1, 0)));
}

struct FbxTextures : ::testing::Test {
  int add_texture(const std::string& slot, const std::string& more = "") {
    return draft.add("Texture", "t", "", "RelativeFilename: \"..\\art\\wood.png\"\n" + more,
                     material, slot);
  }

  FbxDraft draft;
  int node = draft.model("n");
  int geometry = draft.triangle(node, fbx_layer("UV", "AllSame", fbx_array("UV", {0.25, 0.25})));
  int material =
      draft.add("Material", "m", "", fbx_properties(fbx_property("DiffuseColor", "1,0,0")), node);
};

TEST_F(FbxTextures, AFileIsAlsoLookedForBesideTheModel) {
  add_texture("DiffuseColor",
              fbx_properties(fbx_property("Scaling", "2,3,1") + fbx_property("WrapModeV", "1")));
  add_texture("TransparentColor");
  add_texture("SpecularColor");
  const Loaded found = draft.load({{"textures/wood.png", "pixels"}});
  const Material& wood = found.material("m");
  EXPECT_EQ(wood.texture.image.data->bytes, "pixels");
  EXPECT_EQ(wood.color_srgb, Eigen::Vector4d::Ones());
  EXPECT_EQ(wood.texture.sampler.wrap_v, Wrap::kClamp);
  EXPECT_EQ(wood.alpha_mode, AlphaMode::kMask);
  EXPECT_THAT(found.primitive("n").uvs, ElementsAre(0.5, 0.25, 0.5, 0.25, 0.5, 0.25));
  EXPECT_EQ(found.rounds.size(), 1);
  EXPECT_THAT(found.warnings, ElementsAre(HasSubstr("left out: 'SpecularColor'")));

  const Loaded missing = draft.load();
  EXPECT_THAT(missing.warnings, testing::Contains(HasSubstr("'../art/wood.png' was not found")));
  EXPECT_EQ(missing.material("m").color_srgb, Eigen::Vector4d(1, 0, 0, 1));
}

TEST_F(FbxTextures, AnEmbeddedImageServesEveryTextureOfItsFile) {
  add_texture("NormalMap");
  draft.add("Video", "v", "Clip",
            "RelativeFilename: \"..\\art\\wood.png\" Content: ,\n \"cGl4ZQ==\",\n \"bHM=\"",
            add_texture("DiffuseColor"));
  const Loaded model = draft.load();
  EXPECT_THAT(model.rounds, IsEmpty());
  EXPECT_EQ(model.material("m").texture.image.data->bytes, "pixels");
  EXPECT_EQ(model.material("m").normal_texture.image.data, model.material("m").texture.image.data);

  const auto embedding = [&](const std::string& bytes) {
    std::string text = replaced(draft.text(), "\"cGl4ZQ==\",\n \"bHM=\"", '"' + bytes + '"');
    return load("a.fbx", binary_fbx(text));
  };
  const std::string one_pixel_tga("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0abc", 21);
  EXPECT_THAT(embedding(one_pixel_tga).material("m").texture.image.data->bytes,
              testing::StartsWith("\x89PNG"));
  EXPECT_THAT(embedding("DDS data").warnings,
              ElementsAre(HasSubstr("texture 'wood.png' is left out: it is DDS")));
}

}  // namespace
}  // namespace rigcast::formats
