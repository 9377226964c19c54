#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <future>
#include <thread>

#include "common/animation/sampling.h"
#include "server/live/drag.h"
#include "server/live/live_rig.h"
#include "server/operations/baking.h"
#include "server/operations/clips.h"
#include "server/operations/history.h"
#include "server/operations/rigs.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

// The body has the clips "turn", in which the spine goes from 0 to 0.2 in 2 s, and "lift", in which
// it is at 1 and left0 at 0.5. Time moves only when a test says so.
class Playback : public StateTest {
 protected:
  Playback() {
    restart_clocked();
    create("turn", {{"spine", {0, 0.2}}});
    create("lift", {{"spine", {1, 1}}, {"left0", {0.5, 0.5}}});
  }
  ~Playback() override { registry.reset(); }

  void restart_clocked() {
    restart({.clock = [this] { return start_of(Frames(frame_.load())); }});
  }

  void pass(double seconds) { frame_ += std::lround(seconds * kFramesPerSecond); }

  void create(const std::string& name, const std::map<std::string, std::array<double, 2>>& ends) {
    v1::CreateClipRequest request;
    request.set_rig("body");
    request.set_name(name);
    for (const auto& [joint, values] : ends) {
      v1::Track& track = *request.add_tracks();
      track.set_joint(joint);
      track.add_times(0);
      track.add_times(2);
      track.mutable_values()->Add(values.begin(), values.end());
    }
    create_clip(*registry, request, "ann");
  }

  void control(const LiveRig::Control& change) {
    registry->with_rig("body", [&](LiveRig& rig) { rig.control(change); });
  }

  void play(const std::string& clip, bool loop = false, double speed = 1, double fade_s = 0) {
    v1::PlayRequest request;
    request.set_clip(clip);
    request.set_loop(loop);
    request.set_speed(speed);
    request.set_fade(fade_s);
    control(
        [&](Player& player, const Snapshot& at) { player.play(request, at.skeleton(), *at.pose); });
  }

  void update(bool playing, std::optional<double> time_s = {}) {
    v1::UpdatePlaybackRequest request;
    request.set_playing(playing);
    if (time_s) request.set_time(*time_s);
    control([&](Player& player, const Snapshot& at) { player.update(request, at.skeleton()); });
  }

  double spine() { return registry->present("body")->pose->front(); }

  double spine_in(const std::string& clip, double time_s) {
    const auto state = now();
    Pose pose = state->skeleton().rest_pose;
    sample_clip(state->skeleton().clips[state->skeleton().clip_index.at(clip)], time_s, pose);
    return pose.front();
  }

  void key(const std::string& clip, double time_s) {
    v1::EditClipRequest request;
    request.set_rig("body");
    request.set_clip(clip);
    request.add_edits()->mutable_set_keys()->set_time(time_s);
    edit_clip(*registry, request, "ann");
  }

 private:
  std::atomic<std::int64_t> frame_ = 100'000'000'000;
};

// Blocks until the watch has a state for this moment of the clip.
std::shared_ptr<const Snapshot> watch_until(Watch& watch, double time_s) {
  for (int tries = 0; tries < 60'000; ++tries) {
    const std::optional<Update> update = watch.next();
    if (update && std::abs(update->snapshot->playback->time() - time_s) < 1e-9) {
      return update->snapshot;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  throw std::runtime_error("the frame never came");
}

TEST_F(Playback, ALongChangeHoldsUpNeitherReadsNorTheLoadsOfOtherRigs) {
  play("turn");
  std::promise<void> entered;
  std::promise<void> released;
  const std::jthread solving([&] {
    registry->change({"body", "bo"}, v1::CHANGE_KIND_IK, [&](const Snapshot&) {
      entered.set_value();
      released.get_future().wait();
      return std::nullopt;
    });
  });
  entered.get_future().wait();
  const std::jthread replacing([&] { load("body", two_armed_body(), true); });
  pass(1);
  EXPECT_EQ(spine(), 0);
  EXPECT_EQ(load("other", two_armed_body()).rig().revision(), 1);
  released.set_value();
}

TEST_F(Playback, ARigWithPinsGetsEveryFrameFromAThreadOfItsOwn) {
  pin(reach("left_hand", {-2, 2, 0}));
  play("turn");
  for (const double time_s : {0.5, 1.0}) {
    const auto watch = registry->watch("body", "ann", [] {});
    pass(0.5);
    watch_until(*watch, time_s);
    EXPECT_LT(miss(reach("left_hand", {-2, 2, 0})), kReached);
  }
  EXPECT_TRUE(registry->is_slow_to_watch("body"));
}

TEST_F(Playback, TwoWatchersOneJoiningLateGetTheSamePoseForTheSameTime) {
  play("turn");
  const auto early = registry->watch("body", "ann", [] {});
  pass(0.5);
  EXPECT_NEAR(watch_until(*early, 0.5)->pose->front(), 0.05, 1e-15);

  pass(1);
  const auto late = registry->watch("body", "bob", [] {});
  const auto seen_late = watch_until(*late, 1.5);
  const auto seen_early = watch_until(*early, 1.5);
  EXPECT_EQ(*seen_late->pose, *seen_early->pose);
  EXPECT_EQ(seen_late->sequence, seen_early->sequence);
  EXPECT_NEAR(seen_late->pose->front(), 0.15, 1e-15);
}

TEST_F(Playback, UnwatchedItMakesNoFramesNoRevisionsAndDoesNotDrift) {
  play("turn", true);
  const auto before = now();
  pass(30 * 24 * 3600 + 0.5);
  EXPECT_NEAR(spine(), 0.05, 1e-12);
  EXPECT_EQ(now()->sequence, before->sequence + 1);
  EXPECT_EQ(journal->revision("body"), before->revision);
  EXPECT_EQ(stored("spine"), 0);
}

TEST_F(Playback, PausesSeeksRunsBackwardsAndEnds) {
  play("turn", false, -2);
  pass(0.25);
  update(false);
  pass(5);
  EXPECT_NEAR(spine(), 0.15, 1e-15);
  update(true, 1);
  pass(5);
  EXPECT_EQ(spine(), 0);
  EXPECT_FALSE(now()->playing());
  update(true);
  EXPECT_EQ(spine(), 0.2);
  control([](Player& player, const Snapshot&) { player.stop(); });
  EXPECT_EQ(spine(), 0);
  EXPECT_FAILS(update(true), kFailedPrecondition, "no clip is playing");
}

TEST_F(Playback, CrossFadesFromAClipThatRunsOn) {
  play("turn");
  pass(0.5);
  play("lift", false, 1, 1);
  EXPECT_NEAR(spine(), 0.05, 1e-15);
  pass(0.5);
  EXPECT_NEAR(spine(), (0.1 + 1) / 2, 1e-15);
  pass(0.5);
  EXPECT_EQ(spine(), 1);
}

TEST_F(Playback, BadRequestsChangeNothing) {
  play("turn");
  EXPECT_FAILS(play("trun"), kNotFound, "did you mean 'turn'?");
  EXPECT_FAILS(play("lift", false, std::nan("")), kInvalidArgument, "the speed is nan");
  EXPECT_FAILS(set({{"spine", 9}}), kInvalidArgument, "outside its limits");
  EXPECT_FAILS(create("other", {{"tail", {0, 1}}}), kInvalidArgument, "no joint 'tail'");
  EXPECT_FAILS(key("turn", std::nan("")), kInvalidArgument, "a time holds nan");
  pass(1);
  EXPECT_NEAR(spine(), 0.1, 1e-15);
}

TEST_F(Playback, SettingThePosePausesAtThatMomentAndCanBeKeyed) {
  play("turn");
  pass(1);
  set({{"left0", 0.3}});
  pass(1);
  EXPECT_NEAR(spine(), 0.1, 1e-15);
  EXPECT_NEAR(stored("spine"), 0.1, 1e-15);
  EXPECT_TRUE(now()->playback->posed());

  set({{"spine", 0.7}});
  key("turn", now()->playback->time());
  restart_clocked();
  EXPECT_EQ(spine_in("turn", 1), 0.7);
  undo(*registry, {.rig = "body", .user = "ann"});
  EXPECT_NEAR(spine_in("turn", 1), 0.1, 1e-15);
}

TEST_F(Playback, PinsAndDragsHoldOnTopOfEveryFrame) {
  const v1::Goal rail = [&] {
    v1::Goal goal = reach("left_hand", {-2.5, 0.5, 0});
    goal.set_stop_at("spine");
    return goal;
  }();
  pin(rail);
  play("turn", true);
  Drag drag(*registry, "body", "bob");
  v1::DragRequest step;
  v1::Goal& held = *step.mutable_problem()->add_goals() = reach("right_hand", {2.5, 2.5, 0});
  held.set_stop_at("spine");
  drag.step(step);
  for (int i = 1; i <= 9; ++i) {
    pass(0.2);
    EXPECT_NEAR(spine(), 0.02 * i, 1e-12);
    EXPECT_LT(miss(rail), kReached);
    EXPECT_LT(miss(held), kReached);
  }
  EXPECT_TRUE(drag.commit().committed());
  EXPECT_TRUE(now()->playing());
  EXPECT_EQ(stored("spine"), 0);
  EXPECT_NEAR(stored("right1"), shown("right1"), 1e-12);
}

TEST_F(Playback, EndsWithItsClip) {
  play("lift");
  v1::DeleteClipRequest request;
  request.set_rig("body");
  request.set_clip("lift");
  delete_clip(*registry, request, "ann");
  EXPECT_EQ(now()->playback, nullptr);
  EXPECT_EQ(spine(), 0);
}

TEST_F(Playback, ARecordingKeepsJumpsAndSurvivesAFailedWrite) {
  v1::StartRecordingRequest start;
  start.set_rig("body");
  start.set_name("take");
  start_recording(*registry, start, "ann");
  EXPECT_FAILS(start_recording(*registry, start, "bob"), kFailedPrecondition, "ann is already");
  pass(1);
  set({{"spine", 0.4}});
  pass(0.1);
  set({{"spine", 0.6}});
  pass(0.9);

  v1::StopRecordingRequest stop;
  stop.set_rig("body");
  stop.set_request_id("once");
  journal->full = true;
  EXPECT_FAILS(stop_recording(*registry, stop, "ann"), kResourceExhausted, "full");
  journal->full = false;
  const auto reply = stop_recording(*registry, stop, "ann");
  EXPECT_EQ(stop_recording(*registry, stop, "ann").revision(), reply.revision());
  EXPECT_EQ(now()->recording, nullptr);
  EXPECT_EQ(reply.clip().end_time(), 2);
  EXPECT_EQ(spine_in("take", 0.9), 0);
  EXPECT_NEAR(spine_in("take", 1.05), 0.5, 1e-12);
  EXPECT_EQ(spine_in("take", 2), 0.6);
}

TEST_F(Playback, ABakedClipKeepsItsPinsWithoutThem) {
  const v1::Goal rail = reach("left_hand", {-2.5, 0.5, 0});
  pin(rail);
  v1::BakeClipRequest request;
  request.set_rig("body");
  request.set_name("held");
  request.mutable_clip()->set_clip("turn");
  const std::uint64_t revision = now()->revision;
  EXPECT_FAILS(bake_clip(*registry, request, "ann", {}, [] { return true; }), kCancelled, "");
  EXPECT_EQ(now()->revision, revision);

  const auto reply = bake_clip(*registry, request, "bob");
  EXPECT_EQ(reply.frames_done(), 121);
  EXPECT_EQ(reply.frames_missed(), 0);
  undo(*registry, {.rig = "body", .user = "ann"});
  ASSERT_TRUE(now()->pins->pins().empty());
  play("held");
  pass(1.5);
  spine();
  EXPECT_LT(miss(rail), kReached);
}

TEST_F(Playback, ABakedPathGoesStraightBetweenItsWaypoints) {
  v1::BakeClipRequest request;
  request.set_rig("body");
  request.set_name("line");
  v1::BakeClipRequest::TimedPath& path = *request.mutable_path();
  *path.mutable_problem()->add_goals() = reach("right_hand", {0, 0, 0});
  for (const double time_s : {0.0, 10.0}) path.add_times(time_s);
  for (const double number : {3.0, 2.0, 0.0, 2.0, 3.0, 0.0}) path.add_targets(number);
  int reports = 0;
  const auto reply = bake_clip(*registry, request, "ann", [&](const auto&) { ++reports; });
  EXPECT_EQ(reports, 3);
  EXPECT_EQ(reply.frames_done(), 601);
  EXPECT_EQ(reply.frames_missed() + reply.breaks(), 0);
  play("line");
  pass(7.5);
  spine();
  EXPECT_LT(miss(reach("right_hand", {2.25, 2.75, 0})), kReached);

  path.set_times(1, -1);
  request.set_replace(true);
  EXPECT_FAILS(bake_clip(*registry, request, "ann"), kInvalidArgument, "out of order");
}

}  // namespace
}  // namespace rigcast::state
