// What changes cost on disk, and rigs in memory.

#include <fmt/format.h>

#include <random>
#include <thread>

#include "server/live/live_rig.h"
#include "server/operations/clips.h"
#include "server/operations/history.h"
#include "server/operations/rigs.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

class Growth : public StateTest {
 protected:
  // Averaged over many, as the database grows by pages.
  double bytes_per_change(int count, const std::function<void(int)>& change) {
    const std::uint64_t before = store->usage().bytes;
    for (int i = 0; i < count; ++i) change(i);
    return static_cast<double>(store->usage().bytes - before) / count;
  }

  void key(const std::string& clip, double time_s) {
    v1::EditClipRequest request;
    request.set_rig("body");
    request.set_clip(clip);
    request.add_edits()->mutable_set_keys()->set_time(time_s);
    edit_clip(*registry, request, "ann");
  }

  // With random values, so that it does not compress.
  Clip noisy_clip(const std::string& name, int keys) {
    Motion motion;
    for (const char* joint : {"spine", "left0", "left1"}) {
      Track& track = motion.tracks.emplace_back(Track{.joint = joint});
      for (int i = 0; i < keys; ++i) {
        track.times_s.push_back(i);
        track.values.push_back(std::uniform_real_distribution(-1.0, 1.0)(random_));
      }
    }
    return {name, {.data = std::make_shared<const Motion>(std::move(motion))}};
  }

 private:
  std::mt19937 random_{3};
};

TEST_F(Growth, AKeyCostsASmallShareOfALargeClip) {
  Rig rig = two_armed_body();
  rig.graph.clips.push_back(noisy_clip("take", 4'000));
  load("body", rig, true);
  EXPECT_LT(bytes_per_change(40, [&](int i) { key("take", 100 * i + 0.5); }), 192'000 / 50);

  const std::string hash = describe(now()->skeleton().clips[0]).hash();
  restart();
  store->collect();
  EXPECT_EQ(wire::content_hash(store->asset(hash)), hash);
  EXPECT_GT(store->asset_size(hash), 192'000);
  undo(*registry, {"body", "ann"});
  EXPECT_EQ(now()->skeleton().clips[0].source->motion.data->tracks[0].times_s.size(), 4'039);
}

TEST_F(Growth, AChangeDoesNotListAllClipsAndNamedPoses) {
  Rig rig = two_armed_body();
  NamedPoses poses;
  for (int i = 0; i < 999; ++i) {
    rig.graph.clips.push_back(noisy_clip(fmt::format("take {}", i), 1));
    poses[fmt::format("pose {}", i)];
  }
  load_rig(*registry, {"body", "ann"}, registry->structures().add(rig), true, {}, {}, poses);
  set({{"spine", 1}});
  EXPECT_LT(bytes_per_change(12, [&](int i) { key("take 500", i + 1); }), 3'000);
  EXPECT_LT(bytes_per_change(12,
                             [&](int i) {
                               edit({"", AddNode{{.name = fmt::to_string(i)}}});
                             }),
            3'000);
  restart();
  EXPECT_EQ(now()->stored.items->size(), 999);
  EXPECT_EQ(now()->skeleton().nodes.size(), 21);
}

class Memory : public StateTest {
 protected:
  static Rig crowd(const std::string& prefix, int nodes = 1'000) {
    Rig rig = two_armed_body();
    for (int i = 0; i < nodes; ++i) rig.graph.nodes.push_back({.name = prefix + fmt::to_string(i)});
    return rig;
  }

  // Leaves room for two crowds, but not for three.
  void SetUp() override {
    load("body", crowd("body"), true);
    limit = registry->memory().used_bytes() * 5 / 2;
    restart({.max_memory_bytes = limit});
  }

  std::size_t limit = 0;
};

TEST_F(Memory, RigsAreReadWhenUsedAndTheIdleOnesDropped) {
  EXPECT_EQ(registry->list().at(0).node_count(), 1'009);
  EXPECT_EQ(registry->loaded().loaded_count(), 0);
  set({{"spine", 1}});
  registry->with_rig("body", [](LiveRig& rig) { rig.control([](Player&, const Snapshot&) {}); });
  const v1::RigInfo before = describe(*now());
  ASSERT_GT(before.sequence(), before.revision());
  for (const char* name : {"b", "c", "d"}) load(name, crowd(name));
  EXPECT_EQ(registry->loaded().peek("body"), nullptr);
  EXPECT_LE(registry->memory().used_bytes(), limit);
  EXPECT_EQ(registry->list().size(), 4);
  EXPECT_EQ(describe(*now()).DebugString(), before.DebugString());
  EXPECT_EQ(shown("spine"), 1);
}

TEST_F(Memory, RigsInUseStayAndFurtherOnesAreRefused) {
  load("b", crowd("b"));
  auto first = registry->watch("body", "ann", [] {});
  const auto second = registry->watch("b", "ann", [] {});
  EXPECT_FAILS(load("c", crowd("c")), kResourceExhausted, "--max-memory");
  EXPECT_FALSE(registry->exists("c"));
  first.reset();
  EXPECT_NO_THROW(load("c", crowd("c")));
}

TEST_F(Memory, ARigThatNoLongerFitsIsListedAndCanBeDeleted) {
  load("small", two_armed_body());
  restart({.max_memory_bytes = limit / 4});
  EXPECT_FAILS(now(), kResourceExhausted, "rig 'body'");
  EXPECT_EQ(registry->snapshot("small")->revision, 1);
  EXPECT_EQ(registry->list().size(), 2);
  delete_rig(*registry, {"body", "ann"});
  EXPECT_EQ(registry->list().size(), 1);
}

TEST_F(Memory, RigsThatPushEachOtherOutLoseNoChange) {
  for (const char* name : {"b", "c"}) load(name, crowd(name));
  std::vector<std::jthread> users;
  std::atomic<int> stored_changes = 0;
  for (const char* name : {"body", "b", "c"}) {
    users.emplace_back([&, name] {
      for (int i = 0; i < 8; ++i) {
        try {
          registry->change({name, "ann"}, v1::CHANGE_KIND_POSE,
                           [](const Snapshot& at) { return Draft{at.stored}; });
          ++stored_changes;
        } catch (const Error& error) {
          EXPECT_EQ(error.code(), ErrorCode::kResourceExhausted) << error.what();
        }
      }
    });
  }
  users.clear();
  std::uint64_t revisions = 0;
  for (const v1::RigInfo& rig : registry->list()) revisions += rig.revision();
  EXPECT_GE(stored_changes, 8);
  EXPECT_EQ(revisions, 4 + stored_changes);
}

}  // namespace
}  // namespace rigcast::state
