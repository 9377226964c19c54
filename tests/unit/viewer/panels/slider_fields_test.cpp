#include "viewer/panels/joints/slider_fields.h"

#include <gmock/gmock.h>

namespace rigcast::viewer::panels {
namespace {

TEST(SliderFields, MorphsCarryTheirNamesOrElseTheirNumbers) {
  Rig rig;
  rig.graph.nodes = {{.name = "face",
                      .joint = Joint{.kind = JointKind::kCharacter,
                                     .rest = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0}},
                      .shapes = {{MeshShape{.asset = {.file = "face.rigmesh"},
                                            .morph_names = {"smile", "", "blink"}}}}}};
  const Skeleton skeleton = compile(rig);
  std::vector<std::string> labels;
  for (const SliderField& field :
       read_slider_fields(skeleton, skeleton.joints[0], skeleton.rest_pose)) {
    if (field.unit == SliderField::kWeight) labels.push_back(field.label);
  }
  EXPECT_THAT(labels, testing::ElementsAre("smile", "Morph 2", "blink", "Morph 4"));
}

}  // namespace
}  // namespace rigcast::viewer::panels
