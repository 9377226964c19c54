#include <algorithm>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "server/live/drag.h"
#include "server/operations/rigs.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

// Waits to be woken, as a stream does, so a lost wake-up hangs the test.
class Follower {
 public:
  Follower(Registry& registry, const std::string& user)
      : watch_(registry.watch("body", user, [this] {
          const std::lock_guard lock(mutex_);
          ++wakes_;
          woken_.notify_one();
        })) {}

  std::optional<Update> poll() { return watch_->next(); }

  Update next() {
    while (true) {
      const int before = wakes();
      if (std::optional<Update> update = poll()) return *update;
      std::unique_lock lock(mutex_);
      woken_.wait(lock, [&] { return wakes_ != before; });
    }
  }

  int wakes() {
    const std::lock_guard lock(mutex_);
    return wakes_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  int wakes_ = 0;
  std::unique_ptr<Watch> watch_;
};

class Watching : public StateTest {
 protected:
  // Sets every joint to one value.
  void set_all(double value) {
    std::map<std::string, double> joints;
    const auto snapshot = now();
    for (const SkeletonJoint& joint : snapshot->skeleton().joints) joints[joint.name] = value;
    set(joints);
  }

  // What each of three watchers sees while `write` makes the revisions up to `last`.
  std::vector<std::vector<Update>> follow(std::uint64_t last, const std::function<void()>& write) {
    std::vector<std::vector<Update>> histories(3);
    std::vector<std::jthread> watchers;
    watchers.reserve(histories.size());
    for (std::vector<Update>& history : histories) {
      watchers.emplace_back([this, last, seen = &history] {
        Follower follower(*registry, "viewer");
        do {
          seen->push_back(follower.next());
        } while (seen->back().snapshot->revision < last);
      });
    }
    write();
    watchers.clear();
    return histories;
  }
};

TEST_F(Watching, AWatchOpensWithTheWholeCurrentState) {
  set({{"spine", 0.5}});
  pin(reach("left_hand", position("left_hand")));
  Follower late(*registry, "bo");
  const Update update = late.next();
  EXPECT_EQ(update.snapshot, now());
  EXPECT_TRUE(update.new_structure && update.new_pins && update.new_drags && update.new_presence);
  EXPECT_FALSE(late.poll());
}

TEST_F(Watching, OrderIsNeverReversed) {
  const auto histories = follow(41, [this] {
    const auto write = [this] {
      for (int i = 0; i < 20; ++i) set({{"spine", 0.1 * i}});
    };
    const std::jthread other(write);
    write();
  });
  for (const std::vector<Update>& seen : histories) {
    EXPECT_TRUE(std::ranges::is_sorted(seen, {}, [](auto& one) { return one.snapshot->sequence; }));
    EXPECT_TRUE(std::ranges::is_sorted(seen, {}, [](auto& one) { return one.snapshot->revision; }));
  }
}

TEST_F(Watching, APoseIsNeverTorn) {
  set_all(0);
  const auto histories = follow(42, [this] {
    for (int i = 1; i <= 40; ++i) set_all(0.01 * i);
  });
  for (const std::vector<Update>& seen : histories) {
    for (const Update& update : seen) {
      const double value = 0.01 * static_cast<double>(update.snapshot->revision - 2);
      EXPECT_THAT(*update.snapshot->pose, ::testing::Each(value));
    }
  }
}

TEST_F(Watching, APoseIsNeverPairedWithTheWrongStructure) {
  const auto histories = follow(21, [this] {
    for (int i = 0; i < 20; ++i) {
      Rig rig = two_armed_body();
      rig.graph.nodes.resize(1 + i % 4);
      load("body", rig, true);
    }
  });
  for (const std::vector<Update>& seen : histories) {
    v1::RigInfo announced;
    for (const Update& update : seen) {
      if (update.new_structure) announced = describe(*update.snapshot);
      EXPECT_EQ(update.snapshot->pose->size(), announced.pose_size());
    }
  }
}

TEST_F(Watching, TheLastPoseAlwaysArrives) {
  Follower follower(*registry, "bo");
  for (int round = 1; round <= 30; ++round) {
    const std::jthread writer([&] { set({{"spine", 0.1 * round}}); });
    while (follower.next().snapshot->pose->front() != 0.1 * round) {
    }
  }
  EXPECT_FALSE(follower.poll());
}

TEST_F(Watching, AStalledWatcherCostsTheOthersNothingAndTheServerNoGrowingMemory) {
  Follower stalled(*registry, "stalled");
  Follower quick(*registry, "quick");
  stalled.next();
  ASSERT_FALSE(stalled.poll());
  std::vector<std::weak_ptr<const Snapshot>> published{now()};
  for (int i = 1; i <= 30; ++i) {
    const std::uint64_t revision = set({{"spine", 0.1 * i}}).rig().revision();
    EXPECT_EQ(quick.next().snapshot->revision, revision);
    published.push_back(now());
  }
  EXPECT_EQ(stalled.wakes(), 1);
  EXPECT_EQ(std::ranges::count_if(published, [](auto& one) { return !one.expired(); }), 1);
  EXPECT_EQ(stalled.next().snapshot, now());
}

TEST_F(Watching, ADeletedOrRecreatedRigIsAnnounced) {
  Follower quick(*registry, "quick");
  Follower slow(*registry, "slow");
  const std::string first_id = quick.next().snapshot->rig_id;
  slow.next();
  delete_rig(*registry, {"body", "ann"});
  EXPECT_FALSE(quick.next().snapshot->exists());
  load("another", two_armed_body());
  load("body", two_armed_body());
  for (Follower* follower : {&quick, &slow}) {
    const Update update = follower->next();
    EXPECT_TRUE(update.new_structure);
    EXPECT_NE(update.snapshot->rig_id, first_id);
  }
}

TEST_F(Watching, WatchersSeeWhoIsConnected) {
  Follower ann(*registry, "ann");
  ann.next();
  {
    const Follower desk(*registry, "bo");
    const Follower laptop(*registry, "bo");
    const Update update = ann.next();
    EXPECT_TRUE(update.new_presence);
    EXPECT_EQ(update.presence->ShortDebugString(),
              R"(users { name: "ann" watches: 1 } users { name: "bo" watches: 2 })");
  }
  EXPECT_EQ(ann.next().presence->users_size(), 1);
}

TEST_F(Watching, WatchersSeeThePinsAndTheGoalsBeingDraggedWhenTheyChange) {
  Follower follower(*registry, "ann");
  follower.next();
  pin(reach("right_hand", position("right_hand")));
  EXPECT_TRUE(follower.next().new_pins);

  v1::DragRequest step;
  *step.mutable_problem()->add_goals() = reach("left_hand", {-3, 2, 0});
  Drag drag(*registry, "body", "bo");
  drag.step(step);
  const Update update = follower.next();
  EXPECT_TRUE(update.new_drags);
  EXPECT_FALSE(update.new_pins || update.new_presence || update.new_structure);
  ASSERT_EQ(update.snapshot->drags->drags_size(), 1);
  EXPECT_EQ(update.snapshot->drags->drags(0).user(), "bo");
  EXPECT_EQ(update.snapshot->drags->drags(0).goals(0).node(), "left_hand");
}

}  // namespace
}  // namespace rigcast::state
