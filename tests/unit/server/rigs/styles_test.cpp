#include "server/operations/styles.h"

#include <cmath>

#include "server/live/drag.h"
#include "server/operations/clips.h"
#include "server/operations/history.h"
#include "server/operations/posing.h"
#include "server/operations/rigs.h"
#include "server/operations/training_poses.h"
#include "server/rigs/problems.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

// In the style "mirror", the right arm does what the left does.
class StoredStyles : public StateTest {
 protected:
  StoredStyles() {
    for (int i = 0; i < 12; ++i) {
      const double lift = 0.1 * i;
      set({{"left0", -lift}, {"left1", -0.3 - lift}, {"right0", lift}, {"right1", 0.3 + lift}});
      save_pose(std::to_string(i));
    }
    request.set_rig("body");
    request.set_name("mirror");
    request.set_all_named_poses(true);
  }

  v1::TrainStyleResponse train() { return train_style(*registry, request, "ann"); }

  // Runs `interruption` once, when training has begun.
  v1::TrainStyleResponse train_despite(std::function<void()> interruption) {
    return train_style(*registry, request, "ann", [&](const v1::TrainStyleResponse&) {
      if (interruption) std::exchange(interruption, {})();
    });
  }

  // Where the style has the left hand, at this lift.
  static v1::DragRequest lift_left_hand(double lift) {
    Eigen::Vector3d hand(-1, 1, 0);
    for (const double angle : {lift, 0.3 + 2 * lift, 0.8 + 2 * lift}) {
      hand += Eigen::Vector3d(-std::cos(angle), std::sin(angle), 0);
    }
    v1::DragRequest step;
    *step.mutable_problem()->add_goals() = reach("left_hand", hand);
    step.mutable_problem()->mutable_style()->set_name("mirror");
    return step;
  }

  v1::ApplyIkResponse apply_lift(double lift) {
    v1::ApplyIkRequest apply;
    *apply.mutable_problem() = lift_left_hand(lift).problem();
    apply.mutable_problem()->set_rig("body");
    return apply_ik(*registry, apply, "ann");
  }

  void forget() {
    v1::DeleteStyleRequest deletion;
    deletion.set_rig("body");
    deletion.set_name("mirror");
    delete_style(*registry, deletion, "ann");
  }

  v1::TrainStyleRequest request;
};

TEST_F(StoredStyles, OutliveCollectionWhileHistoryNeedsThemAndNoLonger) {
  const std::string hash = train().style().hash();
  forget();
  store->collect();
  restart();
  EXPECT_FAILS(apply_lift(0.45), kNotFound, "no style 'mirror'");
  undo(*registry, {"body", "ann"});
  apply_lift(0.45);
  EXPECT_NEAR(stored("right0"), 0.45, 0.05);

  delete_rig(*registry, {"body", "ann"});
  store->collect();
  EXPECT_FALSE(store->asset_size(hash));
}

TEST_F(StoredStyles, PoseTheJointsThatAnEditOrReplacementLeaves) {
  train();
  edit({"", RemoveNode{"right1"}});
  apply_lift(0.45);
  EXPECT_NEAR(stored("right0"), 0.45, 0.05);

  Rig stranger;
  stranger.graph.nodes.emplace_back().name = "left_hand";
  load("body", stranger, true);
  EXPECT_FAILS(apply_lift(0.45), kFailedPrecondition, "style 'mirror'");

  load("body", two_armed_body(), true);
  apply_lift(0.75);
  EXPECT_NEAR(stored("right1"), 1.05, 0.05);
}

TEST_F(StoredStyles, KeepChangesThatWereMadeDuringTraining) {
  const auto trained = train_despite([&] { set({{"spine", 0.5}}, "bob"); });
  EXPECT_EQ(trained.revision(), now()->revision);
  EXPECT_EQ(stored("spine"), 0.5);
}

TEST_F(StoredStyles, AreNotGivenToARigThatChangedUnderThem) {
  request.set_expected_revision(now()->revision);
  EXPECT_FAILS(train_despite([&] { set({{"spine", 0.5}}); }), kAborted, "revision");
  request.clear_expected_revision();
  const auto swap_rig = [&] {
    delete_rig(*registry, {"body", "bob"});
    load("body", two_armed_body());
  };
  EXPECT_FAILS(train_despite(swap_rig), kAborted, "loaded again");
  EXPECT_TRUE(now()->stored.items->empty());
}

TEST_F(StoredStyles, AreTrainedOnceForOneRequestId) {
  request.set_request_id("once");
  const auto first = train();
  const auto again = train_despite([] { ADD_FAILURE() << "it trained again"; });
  EXPECT_EQ(again.SerializeAsString(), first.SerializeAsString());
  EXPECT_EQ(now()->revision, first.revision());
}

TEST_F(StoredStyles, MoveTheWholeBodySmoothlyInADragAndHonourPins) {
  train();
  const auto before = now();
  Drag drag(*registry, "body", "ann");
  for (int i = 0; i <= 40; ++i) {
    const double lift = 0.2 + 0.02 * i;
    const v1::DragResponse reply = drag.step(lift_left_hand(lift));
    EXPECT_EQ(reply.answer().outcome(), v1::OUTCOME_REACHED);
    EXPECT_TRUE(reply.answer().style().has_map_point());
    EXPECT_NEAR(shown("right0"), lift, 0.05);
  }
  const v1::Goal held = reach("right_hand", position("right_hand"));
  pin(held);
  drag.step(lift_left_hand(0.5));
  EXPECT_LT(miss(held), kReached);
  drag.cancel();
  EXPECT_EQ(*now()->pose, *before->pose);
}

TEST_F(StoredStyles, FollowADragAcrossTheirMapWithLockedJointsStill) {
  train();
  v1::GetStyleMapRequest asked;
  asked.set_name("mirror");
  const v1::GetStyleMapResponse map = map_style(now()->stored, asked);
  const double locked = stored("left2");

  Drag drag(*registry, "body", "ann");
  v1::DragRequest step;
  step.mutable_problem()->mutable_style()->set_name("mirror");
  (*step.mutable_problem()->mutable_joint_settings())["left2"].set_locked(true);
  std::vector<double> lifts;
  for (const v1::MapPoint& example : map.examples()) {
    *step.mutable_problem()->mutable_style()->mutable_map_point() = example;
    drag.step(step);
    EXPECT_NEAR(shown("left0"), -lifts.emplace_back(shown("right0")), 0.02);
  }
  EXPECT_GT(std::ranges::max(lifts) - std::ranges::min(lifts), 1);
  EXPECT_TRUE(drag.commit().committed());
  EXPECT_EQ(stored("left2"), locked);
}

TEST_F(StoredStyles, StopADragWhenTheyAreDeleted) {
  train();
  const auto before = now();
  Drag drag(*registry, "body", "ann");
  drag.step(lift_left_hand(0.3));
  forget();
  EXPECT_EQ(*now()->pose, *before->pose);
  EXPECT_FAILS(drag.step(lift_left_hand(0.4)), kAborted, "no style 'mirror'");
}

TEST_F(StoredStyles, SampleSparseClipsDenselyAndEndlessOnesThinly) {
  const auto poses_of_clip = [&](double length_s) {
    v1::CreateClipRequest clip;
    clip.set_rig("body");
    clip.set_name("turn");
    clip.set_replace(true);
    v1::Track& track = *clip.add_tracks();
    track.set_joint("spine");
    for (const double end : {0.0, 1.0}) {
      track.add_times(end * length_s);
      track.add_values(end);
    }
    create_clip(*registry, clip, "ann");
    v1::TrainStyleRequest training;
    training.add_clips()->set_name("turn");
    v1::StyleInfo info;
    return training_poses(*store, now()->stored, training, info).at(0).size();
  };
  EXPECT_EQ(poses_of_clip(2), 61);
  EXPECT_NEAR(poses_of_clip(1e11), kMaxTrainingPoses, 1);
  EXPECT_LE(poses_of_clip(1e11), kMaxTrainingPoses);
}

}  // namespace
}  // namespace rigcast::state
