#include <algorithm>
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "server/api/sessions/drag_session.h"
#include "server/api/sessions/stream_session.h"
#include "server/api/sessions/watch_session.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

// The least that a transport does. It sleeps until it is woken, so a lost wake-up hangs the test.
template <class Request, class Response, auto open>
class SessionDriver {
 public:
  SessionDriver(Registry& registry, const std::string& user)
      : session_(open({registry, user, [this] { wake(); }})) {}

  void send(Request request) { session_->receive(request); }
  api::Session& session() { return *session_; }

  // Nothing once the stream has ended well.
  std::optional<Response> read() {
    api::Session::Output output;
    wait_for([&] {
      output = session_->poll();
      return output.response || output.finished;
    });
    if (!output.response) return std::nullopt;
    return dynamic_cast<Response&>(*output.response);
  }

  std::vector<Response> read_to_end() {
    std::vector<Response> responses;
    while (std::optional<Response> response = read()) responses.push_back(*response);
    return responses;
  }

  void wait_until_idle() {
    wait_for([&] { return !session_->busy(); });
  }

 private:
  void wake() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    signal_.notify_one();
  }

  template <class Condition>
  void wait_for(Condition condition) {
    while (!condition()) {
      std::unique_lock lock(mutex_);
      signal_.wait(lock, [&] { return std::exchange(woken_, false); });
    }
  }

  std::mutex mutex_;
  std::condition_variable signal_;
  bool woken_ = false;
  std::unique_ptr<api::Session> session_;
};

using WatchDriver = SessionDriver<v1::WatchRigRequest, v1::WatchRigResponse, api::open_watch>;
using DragDriver = SessionDriver<v1::DragRequest, v1::DragResponse, api::open_drag>;

using StreamDriver = SessionDriver<v1::StreamJointStatesRequest, v1::StreamJointStatesResponse,
                                   api::open_joint_stream>;

v1::StreamJointStatesRequest joint_state(const std::string& joint, double position,
                                         bool keep = false) {
  v1::StreamJointStatesRequest request;
  request.set_rig("body");
  request.add_names(joint);
  request.add_positions(position);
  request.set_keep(keep);
  return request;
}

v1::WatchRigRequest watch_request(int credits, const std::string& rig = "body") {
  v1::WatchRigRequest request;
  request.set_rig(rig);
  request.set_credits(credits);
  return request;
}

// Step 25 holds the joint at 0.25.
v1::DragRequest hold_step(const std::string& joint, int step) {
  v1::DragRequest request;
  request.set_rig("body");
  request.set_step(step);
  (*request.mutable_joints())[joint].set_value(step / 100.0);
  return request;
}

// Keeps the rig's writer busy for as long as it lives.
class BlockedWriter {
 public:
  explicit BlockedWriter(Registry& registry)
      : thread_([this, &registry] {
          registry.change({"body", "cy"}, v1::CHANGE_KIND_POSE, [this](const Snapshot&) {
            entered_.set_value();
            release_.wait();
            return std::nullopt;
          });
        }) {
    has_entered_.wait();
  }
  ~BlockedWriter() { released_.set_value(); }

 private:
  std::promise<void> entered_;
  std::future<void> has_entered_ = entered_.get_future();
  std::promise<void> released_;
  std::future<void> release_ = released_.get_future();
  std::jthread thread_;
};

using Sessions = StateTest;

TEST_F(Sessions, MustNameARigThatExists) {
  EXPECT_FAILS(WatchDriver(*registry, "ann").session().end_input(), kInvalidArgument,
               "named a rig");
  EXPECT_FAILS(DragDriver(*registry, "ann").session().end_input(), kInvalidArgument, "named a rig");
  EXPECT_FAILS(WatchDriver(*registry, "ann").send(watch_request(0, "leg")), kNotFound, "'leg'");
  v1::DragRequest step = hold_step("spine", 1);
  step.set_rig("leg");
  DragDriver drag(*registry, "ann");
  drag.send(step);
  EXPECT_FAILS(drag.read(), kNotFound, "'leg'");
}

TEST_F(Sessions, APacedWatchSendsOnlyTheLatestStateForEachCredit) {
  WatchDriver watch(*registry, "ann");
  watch.send(watch_request(1));
  EXPECT_TRUE(watch.read()->has_snapshot());
  set({{"spine", 0.1}});
  set({{"spine", 0.2}});
  EXPECT_EQ(watch.session().poll().response, nullptr);
  watch.send(watch_request(1));
  EXPECT_EQ(watch.read()->revision(), 3);

  set({{"spine", 0.3}});
  watch.session().end_input();
  EXPECT_EQ(watch.read()->revision(), 4);
}

TEST_F(Sessions, AWatchOnARigThatHasToBeReadOpensOnAThreadOfItsOwn) {
  restart();
  ASSERT_TRUE(registry->is_slow_to_watch("body"));
  WatchDriver abandoned(*registry, "bo");
  abandoned.send(watch_request(0));
  abandoned.session().close();
  abandoned.wait_until_idle();
  restart({.max_memory_bytes = 1});
  WatchDriver refused(*registry, "ann");
  refused.send(watch_request(0));
  EXPECT_FAILS(refused.read(), kResourceExhausted, "--max-memory");
  restart();
  WatchDriver watch(*registry, "ann");
  watch.send(watch_request(1));
  EXPECT_EQ(watch.read()->presence().users_size(), 1);
}

TEST_F(Sessions, AClosedWatchLeavesThePresenceAtOnce) {
  WatchDriver stays(*registry, "ann");
  WatchDriver leaves(*registry, "bo");
  stays.send(watch_request(0));
  leaves.send(watch_request(0));
  EXPECT_EQ(stays.read()->presence().users_size(), 2);
  leaves.session().close();
  EXPECT_EQ(stays.read()->presence().users_size(), 1);
}

TEST_F(Sessions, ADragNeverWaitsForTheWriterAndSkipsToItsLatestStep) {
  DragDriver drag(*registry, "ann");
  {
    const BlockedWriter blocked(*registry);
    for (int step = 1; step <= 50; ++step) drag.send(hold_step("spine", step));
    drag.session().end_input();
    EXPECT_EQ(drag.session().poll().response, nullptr);
    EXPECT_TRUE(drag.session().busy());
  }
  const std::vector<v1::DragResponse> replies = drag.read_to_end();
  ASSERT_EQ(replies.size(), 2);
  EXPECT_EQ(replies[0].step(), 50);
  EXPECT_EQ(replies[0].sequence(), 2);
  EXPECT_TRUE(replies[1].ended() && replies[1].committed());
  EXPECT_EQ(stored("spine"), 0.5);
}

TEST_F(Sessions, ADragThatIsClosedOrDestroyedIsCommitted) {
  DragDriver closed(*registry, "ann");
  closed.send(hold_step("left0", 10));
  closed.read();
  closed.session().close();
  closed.wait_until_idle();
  EXPECT_EQ(stored("left0"), 0.1);
  {
    DragDriver destroyed(*registry, "bo");
    destroyed.send(hold_step("right0", 20));
    destroyed.read();
  }
  EXPECT_EQ(stored("right0"), 0.2);
}

TEST_F(Sessions, ADragThatIsCancelledOrFailsIsDiscarded) {
  DragDriver cancelled(*registry, "ann");
  DragDriver failed(*registry, "bo");
  cancelled.send(hold_step("left0", 10));
  failed.send(hold_step("right0", 10));
  cancelled.read();
  failed.read();

  v1::DragRequest cancel;
  cancel.set_cancel(true);
  cancelled.send(cancel);
  cancelled.send(hold_step("left0", 20));
  failed.send(hold_step("tail", 20));
  const std::vector<v1::DragResponse> replies = cancelled.read_to_end();
  ASSERT_EQ(replies.size(), 1);
  EXPECT_TRUE(replies[0].ended() && !replies[0].committed());
  EXPECT_FAILS(failed.read(), kNotFound, "'tail'");
  EXPECT_EQ(now()->revision, 1);
  EXPECT_EQ(*now()->pose, now()->skeleton().rest_pose);
}

TEST_F(Sessions, AStreamMergesStatesWhileTheWriterIsBusyAndStoresOnlyWhatItKeeps) {
  StreamDriver stream(*registry, "robot");
  {
    const BlockedWriter blocked(*registry);
    stream.send(joint_state("left0", 9));
    for (int step = 1; step <= 1000; ++step) stream.send(joint_state("spine", step / 1000.0));
  }
  stream.read();
  EXPECT_EQ(shown("left0"), 9);
  EXPECT_EQ(shown("spine"), 1);
  EXPECT_THAT(now()->joint_streams->streams(0).joints_beyond_limits(),
              ::testing::ElementsAre("left0"));
  EXPECT_EQ(now()->revision, 1);

  stream.send(joint_state("spine", 0.5, true));
  stream.send(joint_state("spine", 0.7));
  stream.session().end_input();
  EXPECT_TRUE(stream.read_to_end().at(0).kept());
  EXPECT_EQ(stored("left0"), 3);
  EXPECT_EQ(shown("spine"), 0.5);
  EXPECT_TRUE(now()->joint_streams->streams().empty());
}

TEST_F(Sessions, StreamsDragsAndChangesOnManyThreadsKeepToTheirOwnJoints) {
  const auto stream_often = [this] {
    for (int round = 0; round < 10; ++round) {
      StreamDriver stream(*registry, "robot");
      for (int step = 0; step < 20; ++step) stream.send(joint_state("spine", 1 + step / 100.0));
      stream.read();
    }
  };
  {
    const std::jthread first(stream_often);
    const std::jthread second(stream_often);
    for (int step = 1; step <= 20; ++step) {
      DragDriver drag(*registry, "ann");
      drag.send(hold_step("left0", step));
      drag.read();
      set({{"right0", step / 10.0}});
    }
  }
  EXPECT_EQ(stored("left0"), 0.2);
  EXPECT_EQ(stored("right0"), 2);
  EXPECT_EQ(stored("spine"), 0);
  EXPECT_EQ(shown("spine"), 0);
}

TEST_F(Sessions, WatchesOnManyThreadsFollowDragsOnOthersInOrderAndToTheEnd) {
  static constexpr int kRounds = 10;
  static constexpr int kSteps = 8;
  const std::vector<std::string> joints = {"left0", "left1", "right0"};
  const std::uint64_t last_revision = 1 + kRounds * joints.size();

  const auto drag_often = [this](const std::string& joint) {
    for (int round = 0; round < kRounds; ++round) {
      DragDriver drag(*registry, joint);
      for (int step = 1; step <= kSteps; ++step) {
        drag.send(hold_step(joint, round * kSteps + step));
        if (step % 2 == 1) drag.read();
      }
      drag.session().end_input();
      EXPECT_TRUE(drag.read_to_end().back().committed());
    }
  };
  const auto follow = [&](int credits) {
    WatchDriver watch(*registry, "viewer");
    v1::WatchRigResponse state;
    while (state.revision() < last_revision) {
      watch.send(watch_request(credits));
      const std::uint64_t sequence = state.sequence();
      state = *watch.read();
      EXPECT_GE(state.sequence(), sequence);
    }
    EXPECT_THAT(state.pose(), ::testing::ElementsAreArray(*now()->stored.pose));
  };
  {
    std::vector<std::jthread> threads;
    threads.reserve(4 + joints.size());
    for (const int credits : {0, 0, 1, 1}) threads.emplace_back(follow, credits);
    for (const std::string& joint : joints) threads.emplace_back(drag_often, joint);
  }
  EXPECT_EQ(now()->revision, last_revision);
  for (const std::string& joint : joints) EXPECT_EQ(stored(joint), kRounds * kSteps / 100.0);
}

}  // namespace
}  // namespace rigcast::state
