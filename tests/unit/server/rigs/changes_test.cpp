#include <fmt/format.h>

#include <random>
#include <set>
#include <thread>
#include <vector>

#include "server/operations/named_poses.h"
#include "server/operations/posing.h"
#include "server/operations/rigs.h"
#include "server/rigs/history/delta.h"
#include "tests/support/random_rig.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

using Changes = StateTest;

v1::UpdatePoseRequest turn_spine(double angle_rad) {
  v1::UpdatePoseRequest request;
  request.set_rig("body");
  (*request.mutable_joints())["spine"].set_value(angle_rad);
  return request;
}

TEST_F(Changes, AStaleExpectedRevisionIsAborted) {
  v1::UpdatePoseRequest request = turn_spine(0.1);
  request.set_expected_revision(1);
  EXPECT_EQ(update_pose(*registry, request, "ann").rig().revision(), 2);
  EXPECT_FAILS(update_pose(*registry, request, "ann"), kAborted,
               "at revision 2, not the expected 1");
  EXPECT_EQ(now()->revision, 2);
}

TEST_F(Changes, ARetryAppliesOnceAcrossRestartsToo) {
  v1::UpdatePoseRequest request = turn_spine(0.1);
  request.set_request_id("once");
  request.set_expected_revision(1);
  const Receipt first = update_pose(*registry, request, "ann");
  set({{"spine", 0.2}});
  restart();
  EXPECT_EQ(update_pose(*registry, request, "ann").SerializeAsString(), first.SerializeAsString());
  EXPECT_EQ(shown("spine"), 0.2);
  EXPECT_EQ(now()->revision, 3);
}

TEST_F(Changes, ARequestIdBelongsToOneUserAndOneKindOfCall) {
  v1::UpdatePoseRequest request = turn_spine(0.1);
  request.set_request_id("1");
  update_pose(*registry, request, "ann");
  EXPECT_EQ(update_pose(*registry, request, "bo").rig().revision(), 3);
  EXPECT_FAILS(delete_rig(*registry, {"body", "ann", "1"}), kInvalidArgument, "another call");
}

TEST_F(Changes, ARequestIdUsedForAnotherRequestIsRefused) {
  v1::UpdatePoseRequest request = turn_spine(0.1);
  request.set_request_id("1");
  update_pose(*registry, request, "ann");
  (*request.mutable_joints())["spine"].set_value(0.2);
  EXPECT_FAILS(update_pose(*registry, request, "ann"), kInvalidArgument, "another call");

  // These two have the same kind of change, and the same bytes.
  v1::SaveNamedPoseRequest save;
  v1::DeleteNamedPoseRequest remove;
  const auto fill = [](auto& about_pose) {
    about_pose.set_rig("body");
    about_pose.set_name("bow");
    about_pose.set_request_id("2");
  };
  fill(save);
  fill(remove);
  save_named_pose(*registry, save, "ann");
  EXPECT_FAILS(delete_named_pose(*registry, remove, "ann"), kInvalidArgument, "save pose bow");
}

TEST(Fingerprints, OfALoadAgreeOnTheFilesThatBothHave) {
  v1::LoadRigRequest retry;
  retry.set_file("arm.urdf");
  retry.add_files()->set_name("arm.urdf");
  retry.mutable_files(0)->set_content("<robot/>");
  v1::LoadRigRequest first = retry;
  first.mutable_files(0)->set_hash(wire::content_hash("<robot/>"));
  first.add_files()->set_name("link.stl");
  first.mutable_files(1)->set_content("solid");
  EXPECT_TRUE(same_request(fingerprint_of(first), fingerprint_of(retry)));
  retry.mutable_files(0)->set_content("<robot name='other'/>");
  EXPECT_FALSE(same_request(fingerprint_of(first), fingerprint_of(retry)));
}

TEST_F(Changes, AReceiptWithoutAFingerprintStillCounts) {
  v1::UpdatePoseRequest request = turn_spine(0.1);
  request.set_request_id("old");
  const Receipt released = set({{"spine", 0.2}});
  ASSERT_FALSE(released.has_fingerprint());
  store->append("body", 2, {.request_id = "ann\nold", .result = released.SerializeAsString()});
  EXPECT_EQ(update_pose(*registry, request, "ann").rig().revision(), 2);
}

TEST_F(Changes, ARetriedDeletionSparesTheNextRigOfThatName) {
  const Command command{"body", "ann", "gone"};
  EXPECT_EQ(delete_rig(*registry, command).rig().revision(), 2);
  EXPECT_EQ(delete_rig(*registry, command).rig().revision(), 2);
  load("body", two_armed_body());
  EXPECT_EQ(delete_rig(*registry, command).rig().revision(), 2);
  EXPECT_EQ(now()->revision, 3);
}

TEST_F(Changes, ARevisionNeverGoesBackAndTheIdTellsRigsApart) {
  const std::string first_id = now()->rig_id;
  set({{"spine", 0.1}});
  delete_rig(*registry, {"body", "ann"});
  restart();
  EXPECT_FAILS(now(), kNotFound, "no rig 'body'");
  EXPECT_EQ(load("body", two_armed_body()).rig().revision(), 4);
  EXPECT_NE(now()->rig_id, first_id);
  EXPECT_EQ(shown("spine"), 0);
}

TEST_F(Changes, ReplacingKeepsTheValuesOfJointsThatSurvive) {
  set({{"left0", 0.3}, {"right0", 0.4}});
  EXPECT_FAILS(load("body", two_armed_body()), kAlreadyExists, "rig 'body'");
  Rig one_armed = two_armed_body();
  one_armed.graph.nodes.resize(5);
  load("body", one_armed, true);
  EXPECT_EQ(shown("left0"), 0.3);
  EXPECT_EQ(now()->pose->size(), 4);
}

TEST_F(Changes, ReplacingGivesTheNewRestToWhatWasAtTheOld) {
  const auto bone = [](double length, double turn) {
    Rig rig;
    Joint joint{.kind = JointKind::kFree,
                .rest = {0, length, 0, 0, 0, std::sin(turn), std::cos(turn)}};
    rig.graph.nodes.push_back({.name = "hand", .joint = std::move(joint)});
    return rig;
  };
  load("body", bone(1, 0), true);
  v1::UpdatePoseRequest request;
  request.set_rig("body");
  (*request.mutable_joints())["hand"].mutable_rotation()->set_x(1);
  update_pose(*registry, request, "ann");
  save_pose("turned");
  load("body", bone(2, 0.5), true);
  const Pose expected{0, 2, 0, 1, 0, 0, 0};
  EXPECT_EQ(*now()->pose, expected);
  restart();
  EXPECT_EQ(*now()->pose, expected);
  EXPECT_EQ(read_named_pose(*store, now()->stored, "turned"), expected);

  load("body",
       {.graph = {.nodes = {{.name = "a", .part = "p"}}},
        .parts = {{.name = "p", .graph = bone(1, 0).graph}}},
       true);
  edit({"", SetPart{{.name = "p", .graph = bone(2, 0).graph}}});
  EXPECT_EQ(now()->pose->at(1), 2);
}

TEST_F(Changes, AFilesPoseThatReplacesAnotherIsWarnedOf) {
  save_pose("home");
  const auto warnings = [&] {
    v1::LoadRigResponse reply;
    reply.ParseFromString(
        load_rig(*registry, {"body", "ann"}, now()->stored.structure, true, {}, {}, {{"home", {}}})
            .reply());
    return reply.warnings_size();
  };
  EXPECT_EQ(warnings(), 1);
  EXPECT_EQ(warnings(), 0);
}

TEST_F(Changes, EveryRevisionIsReadBackAcrossChangesOfStructure) {
  test::Random random(11);
  std::vector<std::shared_ptr<const Snapshot>> states;
  for (int step = 0; step < 40; ++step) {
    registry->change({"body", "ann"}, v1::CHANGE_KIND_EDIT, [&](const Snapshot& at) {
      if (step % 4 == 2)
        return Draft{with_pose(at.stored, test::random_pose(random, at.skeleton()))};
      Rig rig = *at.skeleton().rig;
      if (step % 4 == 0) rig = step % 8 == 0 ? two_armed_body() : test::random_rig(random);
      // A joint that was at rest stays where it was, and so is no longer.
      if (step % 8 == 1) rig.graph.nodes[0].joint->rest = {0.01 * step};
      return draft_structure(*registry, at, std::move(rig), {}, "edit");
    });
    states.push_back(now());
  }
  for (const auto& state : states) {
    const Contents read = registry->archive().read("body", state->revision).stored;
    EXPECT_EQ(read.structure, state->stored.structure);
    EXPECT_EQ(*read.pose, *state->stored.pose) << state->revision;
  }
}

TEST_F(Changes, BadInputNamesItsCauseAndChangesNothing) {
  const auto before = now();
  EXPECT_FAILS(set({{"left0", 0.1}, {"spin", 0.1}}), kNotFound,
               "rig 'body': no joint 'spin'; did you mean 'spine'?");
  EXPECT_FAILS(set({{"left0", 0.1}, {"spine", 4}}), kInvalidArgument, "spine");
  EXPECT_FAILS(registry->snapshot("bodyy"), kNotFound, "did you mean 'body'?");
  EXPECT_EQ(now(), before);
}

TEST_F(Changes, ValuesAreClampedAndResetOnRequest) {
  v1::UpdatePoseRequest request = turn_spine(4);
  request.set_clamp(true);
  set({{"left0", 1}, {"right1", 1}});
  request.add_reset_joints("right1");
  update_pose(*registry, request, "ann");
  EXPECT_EQ(shown("spine"), 3);
  EXPECT_EQ(shown("right1"), 0.5);
  EXPECT_EQ(shown("left0"), 1);
  request.set_reset(true);
  update_pose(*registry, request, "ann");
  EXPECT_EQ(shown("left0"), 0);
  EXPECT_EQ(shown("spine"), 3);
}

TEST_F(Changes, AFailedWriteLeavesMemoryAndDiskInAgreement) {
  const auto before = now();
  journal->full = true;
  EXPECT_FAILS(set({{"spine", 0.1}}), kResourceExhausted, "full");
  EXPECT_FAILS(delete_rig(*registry, {"body", "ann"}), kResourceExhausted, "full");
  EXPECT_EQ(now(), before);
  journal->full = false;
  EXPECT_EQ(set({{"left0", 0.2}}).rig().revision(), 2);
  restart();
  EXPECT_EQ(shown("spine"), 0);
  EXPECT_EQ(shown("left0"), 0.2);
}

TEST_F(Changes, WritersAtOnceEachGetARevisionOfTheirOwn) {
  std::vector<std::vector<std::uint64_t>> revisions(4);
  {
    std::vector<std::jthread> writers;
    writers.reserve(revisions.size());
    for (std::vector<std::uint64_t>& mine : revisions) {
      writers.emplace_back([this, out = &mine] {
        for (int i = 0; i < 10; ++i) out->push_back(set({{"spine", 0.1 * i}}).rig().revision());
      });
    }
  }
  std::set<std::uint64_t> all;
  for (const auto& mine : revisions) all.insert(mine.begin(), mine.end());
  EXPECT_EQ(all.size(), 40);
  EXPECT_EQ(now()->revision, 41);
}

TEST_F(Changes, EverythingDurableSurvivesARestart) {
  set({{"spine", 0.25}});
  save_pose("bow");
  edit({"", RemoveNode{"right2"}});
  pin(reach("left_hand", {-2, 2, 0}));
  set({{"left1", -1}});
  const auto before = now();
  restart();
  EXPECT_EQ(now()->rig_id, before->rig_id);
  EXPECT_EQ(now()->revision, before->revision);
  EXPECT_EQ(now()->loaded_hash, before->loaded_hash);
  EXPECT_EQ(*now()->pose, *before->pose);
  EXPECT_EQ(difference(before->stored, now()->stored).DebugString(), "");
  EXPECT_EQ(now()->pins->pins_size(), 1);
}

TEST_F(Changes, StartUpDoesNotGrowWithHistory) {
  for (int i = 0; i < 300; ++i) set({{"spine", i / 300.0}});
  restart();
  EXPECT_EQ(journal->records_read, 0);
  EXPECT_EQ(shown("spine"), 299 / 300.0);
  EXPECT_LT(journal->records_read, 128);
}

TEST_F(Changes, RigsPastTheLimitAreRefused) {
  restart({.max_rigs = 2});
  load("second", two_armed_body());
  EXPECT_FAILS(load("third", two_armed_body()), kResourceExhausted, "limit of 2 rigs");
  load("second", two_armed_body(), true);
  delete_rig(*registry, {"second", "ann"});
  load("third", two_armed_body());
  EXPECT_EQ(registry->list().size(), 2);
}

TEST_F(Changes, ANamedPoseComesBackWithinTodaysJointsAndLimits) {
  set({{"spine", 1}, {"left0", 0.5}, {"right2", 2}});
  save_pose("wave");
  EXPECT_FAILS(save_pose("wave"), kAlreadyExists, "'wave'");
  set({{"spine", 0}, {"left0", 0}});
  edit({"", RemoveNode{"right2"}});
  edit({"", SetLimits{"spine", {{-0.5, 0.5}}, {}}});
  store->collect();

  v1::ApplyNamedPoseRequest request;
  request.set_rig("body");
  request.set_name("wav");
  EXPECT_FAILS(apply_named_pose(*registry, request, "ann"), kNotFound, "did you mean 'wave'?");
  request.set_name("wave");
  apply_named_pose(*registry, request, "ann");
  EXPECT_EQ(shown("left0"), 0.5);
  EXPECT_EQ(shown("spine"), 0.5);
}

TEST_F(Changes, ADifferenceTurnsAnyStateIntoAnyOther) {
  test::Random random(7);
  const auto random_contents = [&] {
    const Contents at_rest =
        with_structure({}, registry->structures().add(test::random_rig(random)));
    return with_pose(at_rest, test::random_pose(random, at_rest.skeleton()));
  };
  for (int trial = 0; trial < 10; ++trial) {
    const Contents from = random_contents();
    const Contents other = random_contents();
    for (const Contents& to : {other, with_structure(from, other.structure),
                               with_pose(from, test::random_pose(random, from.skeleton()))}) {
      const Contents made = apply(from, difference(from, to), registry->structures());
      EXPECT_EQ(made.structure, to.structure);
      EXPECT_EQ(*made.pose, *to.pose);
    }
  }
}

}  // namespace
}  // namespace rigcast::state
