#include "viewer/panels/widgets/names.h"

#include <gtest/gtest.h>

#include "viewer/session/shared_prefix.h"

namespace rigcast::viewer::panels {
namespace {

std::string cut_to(std::string_view name, int bytes) {
  return shortened(name, static_cast<float>(bytes), 6, Cut::kName,
                   [](std::string_view words) { return static_cast<float>(words.size()); });
}

std::string prefix_of(const std::vector<std::string>& names) {
  Rig rig;
  for (const std::string& name : names) rig.graph.nodes.push_back({.name = name});
  return shared_prefix(compile(rig));
}

TEST(Names, ACutNeverMakesLeftAndRightAlike) {
  for (int bytes = 6; bytes < 26; ++bytes) {
    const std::string left = cut_to("mixamorig:LeftHandMiddle3", bytes);
    EXPECT_NE(left, cut_to("mixamorig:RightHandMiddle3", bytes));
    EXPECT_LE(std::ssize(left), bytes);
  }
}

TEST(Names, OnlyAPrefixThatSaysNothingIsDropped) {
  EXPECT_EQ(prefix_of({"Armature", "rig:a", "rig:b", "rig:c", "rig:d", "rig:e", "rig:f"}), "rig:");
  EXPECT_EQ(prefix_of({"a", "rig:a", "rig:b", "rig:c", "rig:d", "rig:e", "rig:f"}), "");
  EXPECT_EQ(prefix_of({"left_a", "left_b", "left_c", "left_d", "left_e", "left_f"}), "");
}

}  // namespace
}  // namespace rigcast::viewer::panels
