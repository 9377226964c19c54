#include "viewer/session/last_styled_drag.h"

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
class LastStyledDrags : public testing::Test {
 protected:
  LastStyledDrags() {
    v1::DragRequest step;
    step.mutable_problem()->add_goals()->set_node("hand");
    *step.mutable_problem()->mutable_style() = styles_named("walk", "limp");
    last_drag.note_step(step);
    v1::DragResponse reply;
    reply.set_revision(4);
    v1::StyleResult& result = *reply.mutable_answer()->mutable_style();
    result.add_latent(1);
    result.add_blend_latent(2);
    result.mutable_map_point()->set_x(0.3);
    last_drag.note_reply(reply);
  }

  void end(bool committed) {
    v1::DragResponse last;
    last.set_ended(true);
    last.set_committed(committed);
    last.set_revision(committed ? 5 : 4);
    last_drag.note_reply(last);
  }

  LastStyledDrag last_drag;
};

TEST_F(LastStyledDrags, LastsUntilTheRevisionAfterItsOwn) {
  last_drag.note_revision(5);
  end(true);
  last_drag.note_revision(5);
  EXPECT_EQ(last_drag.place("walk").value().x(), 0.3);
  EXPECT_FALSE(last_drag.place("limp"));
  last_drag.note_revision(6);
  EXPECT_FALSE(last_drag.place("walk"));
  EXPECT_THAT(last_drag.resumed(styles_named("walk", "")).latent(), IsEmpty());
}

TEST_F(LastStyledDrags, EndsWithACancel) {
  end(false);
  EXPECT_FALSE(last_drag.repeated(styles_named("walk", "limp")));
}

TEST_F(LastStyledDrags, EndsWithAPlainDrag) {
  last_drag.note_step({});
  EXPECT_FALSE(last_drag.place("walk"));
}

TEST_F(LastStyledDrags, GivesEachLatentPointToItsOwnStyleOnly) {
  EXPECT_THAT(last_drag.resumed(styles_named("walk", "limp")).blend_latent(), ElementsAre(2));
  EXPECT_THAT(last_drag.resumed(styles_named("walk", "run")).latent(), ElementsAre(1));
  EXPECT_THAT(last_drag.resumed(styles_named("walk", "run")).blend_latent(), IsEmpty());
  EXPECT_THAT(last_drag.resumed(styles_named("limp", "")).latent(), IsEmpty());

  v1::StyleChoice on_map = styles_named("walk", "");
  on_map.mutable_map_point();
  EXPECT_THAT(last_drag.resumed(on_map).latent(), IsEmpty());
}

TEST_F(LastStyledDrags, RepeatsTheGoalsUnderANewShare) {
  end(true);
  v1::StyleChoice choice = styles_named("walk", "limp");
  choice.set_blend(0.9);
  const v1::SolveIkRequest problem = last_drag.repeated(choice).value().problem();
  EXPECT_EQ(problem.goals().at(0).node(), "hand");
  EXPECT_EQ(problem.style().blend(), 0.9);
  EXPECT_THAT(problem.style().latent(), ElementsAre(1));
}

}  // namespace
}  // namespace rigcast::viewer
