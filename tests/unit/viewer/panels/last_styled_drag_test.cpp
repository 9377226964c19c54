#include "session/style_trail.h"

#include <gmock/gmock.h>

namespace rigcast::viewer {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

v1::StyleChoice styles_named(const std::string& name, const std::string& blend_name) {
  v1::StyleChoice choice;
  choice.set_name(name);
  choice.set_blend_name(blend_name);
  return choice;
}

// A drag of the hand in a blend of two styles, at revision 4, that has been answered.
class StyleTrails : public testing::Test {
 protected:
  StyleTrails() {
    v1::DragRequest step;
    step.mutable_problem()->add_goals()->set_node("hand");
    *step.mutable_problem()->mutable_style() = styles_named("walk", "limp");
    trail.note_step(step);
    v1::DragResponse reply;
    reply.set_revision(4);
    v1::StyleResult& result = *reply.mutable_answer()->mutable_style();
    result.add_latent(1);
    result.add_blend_latent(2);
    result.mutable_map_point()->set_x(0.3);
    trail.note_reply(reply);
  }

  void end(bool committed) {
    v1::DragResponse last;
    last.set_ended(true);
    last.set_committed(committed);
    last.set_revision(committed ? 5 : 4);
    trail.note_reply(last);
  }

  StyleTrail trail;
};

TEST_F(StyleTrails, LastsUntilTheRevisionAfterItsOwn) {
  trail.note_revision(5);
  end(true);
  trail.note_revision(5);
  EXPECT_EQ(trail.place("walk").value().x(), 0.3);
  EXPECT_FALSE(trail.place("limp"));
  trail.note_revision(6);
  EXPECT_FALSE(trail.place("walk"));
  EXPECT_THAT(trail.resumed(styles_named("walk", "")).latent(), IsEmpty());
}

TEST_F(StyleTrails, EndsWithACancel) {
  end(false);
  EXPECT_FALSE(trail.repeated(styles_named("walk", "limp")));
}

TEST_F(StyleTrails, EndsWithAPlainDrag) {
  trail.note_step({});
  EXPECT_FALSE(trail.place("walk"));
}

TEST_F(StyleTrails, GivesEachLatentPointToItsOwnStyleOnly) {
  EXPECT_THAT(trail.resumed(styles_named("walk", "limp")).blend_latent(), ElementsAre(2));
  EXPECT_THAT(trail.resumed(styles_named("walk", "run")).latent(), ElementsAre(1));
  EXPECT_THAT(trail.resumed(styles_named("walk", "run")).blend_latent(), IsEmpty());
  EXPECT_THAT(trail.resumed(styles_named("limp", "")).latent(), IsEmpty());

  v1::StyleChoice on_map = styles_named("walk", "");
  on_map.mutable_map_point();
  EXPECT_THAT(trail.resumed(on_map).latent(), IsEmpty());
}

TEST_F(StyleTrails, RepeatsTheGoalsUnderANewShare) {
  end(true);
  v1::StyleChoice choice = styles_named("walk", "limp");
  choice.set_blend(0.9);
  const v1::SolveIkRequest problem = trail.repeated(choice).value().problem();
  EXPECT_EQ(problem.goals().at(0).node(), "hand");
  EXPECT_EQ(problem.style().blend(), 0.9);
  EXPECT_THAT(problem.style().latent(), ElementsAre(1));
}

}  // namespace
}  // namespace rigcast::viewer
