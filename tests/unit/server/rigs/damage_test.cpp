// Data folders whose bytes have changed on disk.

#include <fmt/ranges.h>

#include <random>

#include "server/operations/clips.h"
#include "server/operations/history.h"
#include "server/operations/named_poses.h"
#include "server/operations/posing.h"
#include "server/operations/rigs.h"
#include "server/rigs/history/delta.h"
#include "server/store/sqlite/sqlite.h"
#include "tests/support/errors.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Damage : public StateTest {
 protected:
  Damage() { load("other", two_armed_body()); }

  std::string close() {
    registry.reset();
    store.reset();
    return test::read_file(folder.path() / store::kDatabaseFile);
  }

  // Flips a bit wherever the file holds these bytes.
  void spoil(std::string_view bytes) {
    std::string file = close();
    ASSERT_THAT(file, HasSubstr(std::string(bytes)));
    for (std::size_t at = 0; (at = file.find(bytes, at)) != std::string::npos;) file[at] ^= 1;
    folder.write(store::kDatabaseFile, file);
    restart();
  }

  void spoil(double number) { spoil({reinterpret_cast<const char*>(&number), sizeof number}); }

  std::vector<std::string> findings() {
    std::vector<std::string> found;
    for (const journal::Damage& damage : store->verify([] {}).damage)
      found.push_back(describe(damage));
    return found;
  }

  std::vector<std::uint64_t> history() {
    std::vector<std::uint64_t> revisions;
    registry->archive().walk_back(*now(), now()->revision, [&](const internal::Record& record) {
      revisions.push_back(record.change().revision());
      return true;
    });
    return revisions;
  }

  static Rig textured_body() {
    Rig rig = two_armed_body();
    Material& material = rig.materials.emplace_back(Material{.name = "skin"});
    textures_of(material)[0]->image.data =
        std::make_shared<const Image>(Image{"the bytes of a picture"});
    return rig;
  }
};

TEST_F(Damage, StaysInOneRigWhichIsListedAndCanBeTakenBack) {
  set({{"spine", 0.5}});
  set({{"left0", 1.2345}});
  set({{"right0", 1}});
  const std::string id = now()->rig_id;
  spoil(1.2345);
  EXPECT_THAT(registry->list().at(0).damage(), HasSubstr("the record of revision 3 is damaged"));
  EXPECT_EQ(registry->list().at(1).damage(), "");
  EXPECT_FAILS(now(), kDataLoss, "--last-sound");
  EXPECT_FAILS(set({{"spine", 0}}), kDataLoss, "revision 3");
  EXPECT_FAILS(registry->watch("body", "ann", [] {}), kDataLoss, "revision 3");
  EXPECT_EQ(registry->snapshot("other")->revision, 1);
  EXPECT_GT(store->usage().damage, 0);
  EXPECT_THAT(findings(), ElementsAre("rig 'body': the record of revision 3 is damaged"));

  EXPECT_FAILS(restore_revision(*registry, {"body", "ann"}, 4), kDataLoss, "revision 3");
  const Receipt mended = restore_last_sound(*registry, {"body", "ann"});
  EXPECT_EQ(mended.change().target_revision(), 2);
  restart();
  EXPECT_EQ(now()->rig_id, id);
  EXPECT_EQ(shown("spine"), 0.5);
  EXPECT_EQ(shown("right0"), 0);
  EXPECT_THAT(history(), ElementsAre(5, 4, 2, 1));
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Damage, ARigCanBeDeletedOrReplaced) {
  set({{"left0", 1.2345}});
  spoil(1.2345);
  EXPECT_FAILS(load("body", two_armed_body()), kAlreadyExists, "'body'");
  EXPECT_EQ(load("body", two_armed_body(), true).rig().revision(), 3);
  EXPECT_THAT(history(), ElementsAre(3));
  set({{"left0", 2.3456}});
  spoil(2.3456);
  EXPECT_EQ(delete_rig(*registry, {"body", "ann"}).rig().revision(), 5);
  EXPECT_FAILS(now(), kNotFound, "no rig 'body'");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Damage, AnAssetIsNeverSentAndLoadingItAgainMendsIt) {
  load("body", textured_body(), true);
  load("other", textured_body(), true);
  const std::string hash = wire::content_hash("the bytes of a picture");
  spoil("bytes of a picture");
  EXPECT_FAILS(store->read_asset(hash, [](std::string_view) { ADD_FAILURE(); }), kDataLoss, hash);
  EXPECT_THAT(registry->list().at(0).damage(), HasSubstr(hash));
  std::size_t sent = 0;
  EXPECT_FAILS(
      store->backup([&](std::string_view chunk, std::uint64_t) { sent += chunk.size(); }, [] {}),
      kDataLoss, "rig 'body': asset");
  EXPECT_GT(sent, 0);

  EXPECT_EQ(restore_last_sound(*registry, {"body", "ann"}).change().target_revision(), 1);
  load("third", textured_body());
  restart();
  store->collect();
  EXPECT_EQ(registry->snapshot("other")->revision, 2);
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Damage, ACheckpointIsPassedOver) {
  for (int i = 0; i < 130; ++i) set({{"spine", i / 100.0}});
  spoil(store->snapshot("body", UINT64_MAX)->bytes);
  EXPECT_EQ(shown("spine"), 1.29);
  EXPECT_THAT(findings(), ElementsAre("rig 'body': the checkpoint of revision 129 is damaged"));
  EXPECT_EQ(restore_last_sound(*registry, {"body", "ann"}).change().target_revision(), 131);
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Damage, TheFirstRecordStandsInForTheFirstCheckpoint) {
  set({{"spine", 0.5}});
  const std::string id = now()->rig_id;
  spoil(store->snapshot("body", 1)->bytes);
  EXPECT_EQ(shown("spine"), 0.5);
  EXPECT_EQ(now()->rig_id, id);
}

TEST_F(Damage, MendingLeavesOutADamagedPoseAndKeepsWhatWasDoneSince) {
  set({{"spine", 0.5}});
  save_pose("bow");
  set({{"left0", 1}});
  spoil(store->asset(now()->stored.items->begin()->second.assets(0)));
  EXPECT_EQ(restore_last_sound(*registry, {"body", "ann"}).change().summary(),
            "return to revision 4, without the damaged named pose bow");
  EXPECT_EQ(shown("left0"), 1);
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Damage, ADamagedPoseDoesNotKeepAModelFromBeingReplaced) {
  set({{"spine", 0.5}});
  save_pose("bow");
  spoil(store->asset(now()->stored.items->begin()->second.assets(0)));
  load("body", textured_body(), true);
  EXPECT_EQ(shown("spine"), 0.5);
  EXPECT_REFUSED(read_named_pose(*store, now()->stored, "bow"), "damaged");
}

TEST_F(Damage, ARigThatIsWholeInMemoryIsStoredWholeAgain) {
  load("body", textured_body(), true);
  set({{"left0", 1}});
  const auto run_behind_its_back = [&](const std::string& sql) {
    store::Connection(folder.path() / store::kDatabaseFile, store::Connection::Mode::kWrite)
        .script(sql);
  };
  run_behind_its_back(
      "UPDATE entries SET bytes = x'00' WHERE rig = 1 AND kind = 0 AND revision = 3");
  EXPECT_THAT(findings(), ::testing::SizeIs(1));
  set({{"right0", 2}});
  restart();
  EXPECT_EQ(shown("left0"), 1);

  run_behind_its_back("UPDATE chunks SET bytes = x'00' WHERE length(bytes) = 22");
  EXPECT_THAT(findings(), ::testing::SizeIs(2));
  restore_last_sound(*registry, {"body", "ann"});
  restart();
  EXPECT_EQ(shown("right0"), 2);
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Damage, RebuildingTheIndexesDoesNotHideThatAnAssetsRowIsLost) {
  close();
  store::Connection(folder.path() / store::kDatabaseFile, store::Connection::Mode::kWrite)
      .script("UPDATE assets SET id = 0 WHERE id = 1");
  restart();
  EXPECT_THROW(load("new", two_armed_body()), Error);  // It rebuilds them, in vain.
  EXPECT_THAT(findings(), ::testing::SizeIs(2));
}

TEST_F(Damage, AnIndexThatHasLostAnAssetDoesNotGetItCollectedAndIsRebuilt) {
  load("body", textured_body(), true);
  // The index is made to skip the picture, and then to claim that it is whole.
  close();
  const auto run = [&](const std::string& sql) {
    store::Connection(folder.path() / store::kDatabaseFile, store::Connection::Mode::kWrite)
        .script(sql);
  };
  run("DROP INDEX uses_by_asset; CREATE INDEX uses_by_asset ON uses (asset) WHERE asset = 1; "
      "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = "
      "'CREATE INDEX uses_by_asset ON uses (asset)' WHERE name = 'uses_by_asset'");
  restart();
  store->collect();
  EXPECT_EQ(now()->revision, 2);
  EXPECT_THAT(findings(), ::testing::Contains(HasSubstr("have now been rebuilt")));
  EXPECT_THAT(findings(), IsEmpty());
}

// Asks everything of a folder, and keeps each answer, or for damage a mark.
class BitFlips : public Damage {
 protected:
  using Answers = std::map<std::string, std::optional<std::string>>;

  BitFlips() {
    load("body", textured_body(), true);
    save_pose("bow");
    v1::CreateClipRequest create;
    create.set_rig("body");
    create.set_name("take");
    create_clip(*registry, create, "ann");
    for (int i = 0; i < 12; ++i) {
      update_pose(*registry, turn(i), "ann");
      v1::EditClipRequest key;
      key.set_rig("body");
      key.set_clip("take");
      key.add_edits()->mutable_set_keys()->set_time(i);
      edit_clip(*registry, key, "ann");
    }
    load("gone", two_armed_body());
    delete_rig(*registry, {"gone", "ann"});
  }

  static v1::UpdatePoseRequest turn(int step) {
    v1::UpdatePoseRequest request;
    request.set_rig("body");
    request.set_request_id(fmt::format("turn {}", step));
    (*request.mutable_joints())["spine"].set_value(0.1 * step);
    return request;
  }

  static void attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      // SQLite takes a pointer far past the end of the file for a full disk.
      EXPECT_THAT(error.code(), ::testing::AnyOf(ErrorCode::kDataLoss, ErrorCode::kNotFound,
                                                 ErrorCode::kResourceExhausted))
          << error.what();
    }
  }

  // Fails the test for any answer that is given and wrong.
  static bool lacks_any(const Answers& answers, const Answers& right) {
    bool lacks = false;
    for (const auto& [question, answer] : answers) {
      EXPECT_TRUE(!answer || answer == right.at(question)) << question << ": " << *answer;
      lacks = lacks || !answer;
    }
    return lacks;
  }

  Answers ask_everything() {
    Answers answers;
    const auto ask = [&](const std::string& question, const std::function<std::string()>& answer) {
      try {
        answers[question] = answer();
      } catch (const Error& error) {
        answers[question] = error.code() == ErrorCode::kDataLoss
                                ? std::nullopt
                                : std::optional<std::string>(error.what());
      }
    };
    const auto text_of = [](const Contents& contents) {
      return difference({}, contents).SerializeAsString();
    };
    ask("names", [&] {
      std::vector<std::string> names = store->rigs();
      std::erase(names, "new");
      return fmt::format("{} {}", fmt::join(names, " "), store->revision("gone"));
    });
    for (const std::string rig : {"body", "other"}) {
      ask(rig, [&] { return text_of(registry->snapshot(rig)->stored); });
    }
    ask("pose", [&] {
      return fmt::to_string(fmt::join(read_named_pose(*store, now()->stored, "bow"), " "));
    });
    ask("history", [&] { return fmt::to_string(fmt::join(history(), " ")); });
    for (int i = 0; i < 12; i += 2) {
      ask(fmt::format("retry {}", i), [&] {
        const auto receipt =
            registry->archive().recall(command_of(turn(i), "ann"), v1::CHANGE_KIND_POSE);
        return receipt ? receipt->SerializeAsString() : "it would apply again";
      });
    }
    for (const int revision : {1, 9, 20}) {
      ask(fmt::format("revision {}", revision),
          [&] { return text_of(registry->archive().read("body", revision).stored); });
    }
    return answers;
  }
};

TEST_F(BitFlips, AnywhereInTheDatabaseNeverGiveAWrongAnswer) {
  const Answers right = ask_everything();
  const std::string sound = close();
  // Zeros are mostly unused space, where a flip does nothing.
  std::vector<std::size_t> places;
  for (std::size_t i = 1; i < sound.size(); ++i) {
    if (sound[i] != 0 || sound[i - 1] != 0) places.push_back(i);
  }
  const char* const asked_for = std::getenv("RIGCAST_BIT_FLIPS");
  const int flips = asked_for != nullptr ? std::stoi(asked_for) : 250;
  std::mt19937 random(2);
  int not_started = 0;
  int with_losses = 0;
  for (int flip = 0; flip < flips && !HasFailure(); ++flip) {
    const std::size_t place = places[random() % places.size()];
    std::string file = sound;
    file[place] = static_cast<char>(file[place] ^ (1 << random() % 8));
    SCOPED_TRACE(fmt::format("flip {} at byte {}", flip, place));
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
      std::filesystem::remove(entry);
    folder.write(store::kDatabaseFile, file);
    try {
      restart();
    } catch (const Error& error) {
      // Only the first page, with the header and the tables' definitions, concerns every rig.
      EXPECT_LT(place, 4096) << error.what();
      ++not_started;
      continue;
    }
    const Answers answers = ask_everything();
    const bool lost_any = lacks_any(answers, right);
    attempt([&] { store->collect(); });
    attempt([&] { load("new", two_armed_body()); });
    attempt([&] { delete_rig(*registry, {"new", "ann"}); });
    restart();
    if (lacks_any(ask_everything(), right)) {
      // Writing through a damaged index can hide more, until verifying rebuilds it.
      EXPECT_THAT(findings(), ::testing::Not(IsEmpty()));
      for (const auto& [question, answer] : ask_everything()) {
        EXPECT_TRUE(answer == right.at(question) || !answers.at(question)) << question;
      }
    }
    with_losses += lost_any ? 1 : 0;
    close();
  }
  EXPECT_GT(with_losses, flips / 10);
  fmt::print("{} flips: {} were reported as damage, {} stopped the start\n", flips, with_losses,
             not_started);
}

}  // namespace
}  // namespace rigcast::state
