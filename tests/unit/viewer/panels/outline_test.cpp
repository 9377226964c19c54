#include "viewer/panels/hierarchy/outline.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace rigcast::viewer::panels {
namespace {

using testing::ElementsAre;

Outline outline_of(std::vector<Node> nodes, Outline outline = {}) {
  outline.follow(std::make_shared<const Skeleton>(compile({.graph = {std::move(nodes)}})));
  return outline;
}

std::vector<Node> small_body() {
  return {{.name = "Hips"},
          {.name = "Arm", .parent = "Hips", .joint = Joint{.name = "shoulder"}},
          {.name = "кисть", .parent = "Arm"},
          {.name = "Leg", .parent = "Hips"}};
}

TEST(Outline, FoldsASubtreeUntilOneOfItsNodesIsRevealed) {
  Outline outline = outline_of(small_body());
  outline.toggle_fold(1);
  EXPECT_THAT(outline.rows(), ElementsAre(0, 1, 3));
  EXPECT_EQ(outline.reveal(3), 2);
  EXPECT_EQ(outline.reveal(2), 2);
  EXPECT_THAT(outline.rows(), ElementsAre(0, 1, 2, 3));
}

TEST(Outline, SearchesNodesAndJointsEvenUnderAFold) {
  Outline outline = outline_of(small_body());
  outline.toggle_fold(0);
  outline.search("lEG");
  EXPECT_THAT(outline.rows(), ElementsAre(3));
  EXPECT_EQ(outline.reveal(0), -1);
  outline.search("should");
  EXPECT_THAT(outline.rows(), ElementsAre(1));
  outline.search("ист");
  EXPECT_THAT(outline.rows(), ElementsAre(2));
  outline.search("");
  EXPECT_THAT(outline.rows(), ElementsAre(0));
}

TEST(Outline, KeepsFoldsByNameWhenTheRigIsEdited) {
  Outline outline = outline_of(small_body());
  outline.toggle_fold(1);
  std::vector<Node> edited = small_body();
  edited.insert(edited.begin(), {.name = "Floor"});
  EXPECT_THAT(outline_of(edited, outline).rows(), ElementsAre(0, 1, 2, 4));
}

TEST(Outline, ListsAChainOfTenThousand) {
  std::vector<Node> chain{{.name = "n0"}};
  for (int i = 1; i < 10'000; ++i) {
    chain.push_back(
        {.name = std::string("n").append(std::to_string(i)), .parent = chain.back().name});
  }
  Outline outline = outline_of(chain);
  EXPECT_EQ(outline.depth(9999), 9999);
  outline.search("n999");
  EXPECT_EQ(outline.rows().size(), 11U);
}

}  // namespace
}  // namespace rigcast::viewer::panels
