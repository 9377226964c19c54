#include "common/files/locate.h"
#include "common/formats/table/format.h"
#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {
namespace {

TEST(FormatTable, EveryRowIsSoundAndFoundByItsExtension) {
  for (const Format& format : all_formats()) {
    const std::string name = "a" + std::string(format.extension);
    SCOPED_TRACE(name);
    EXPECT_EQ(&format_of_file(name), &format);
    EXPECT_TRUE(!format.model_is_mesh || format.read_model != nullptr);
    EXPECT_TRUE(format.read_example == nullptr || format.read_mesh != nullptr);
    // A mesh is named by a model, so clients must be willing to send it.
    EXPECT_TRUE((format.read_mesh == nullptr && !format.model_is_mesh) ||
                files::is_known_type(name));
  }
}

TEST(FormatTable, AnUnknownTypeIsToldTheKnownOnes) {
  EXPECT_REFUSED(load("a.txt", "x"), "a model's name ends in .rig, .urdf, ");
  EXPECT_REFUSED(load("a", "x"), ", and a clip's may end in .csv");
  EXPECT_REFUSED(load("a.CSV", "x"), "rigcast clip add");
  const Loaded rig =
      load("a.rig", "nodes {name: 'n' shapes {mesh {file: 'b.bvh'}}}", {{"b.bvh", "x"}});
  EXPECT_THAT(rig.warnings,
              ElementsAre(HasSubstr("a mesh's name ends in .gltf, .glb, .vrm, .fbx, .stl")));
}

}  // namespace
}  // namespace rigcast::formats
