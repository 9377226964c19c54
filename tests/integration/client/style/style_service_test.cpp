#include "rigcast/v1/style_service.pb.h"

#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <string>
#include <vector>

#include "client/styles.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "tests/harness/server.h"
#include "tests/integration/client/background_work.h"

namespace rigcast::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Le;
using Words = std::vector<std::string>;

// Three unit links in a plane: one more than it takes to place the tip.
constexpr std::string_view kFinger = R"(
  nodes { name: "a" joint { revolute { limits { lower: -3 upper: 3 } } } }
  nodes { name: "b" parent: "a" transform { translation { x: 1 } }
          joint { revolute { limits { lower: -3 upper: 3 } } } }
  nodes { name: "c" parent: "b" transform { translation { x: 1 } }
          joint { revolute { limits { lower: -3 upper: 3 } } } }
  nodes { name: "tip" parent: "c" transform { translation { x: 1 } } }
)";

template <class Message>
Message from_json(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(text, &message).ok()) << text;
  return message;
}

// In the clip "stiff" the last joint stays near 0, and in "hooked" near 1.
class Styles : public ::testing::Test {
 protected:
  Styles() {
    server.load("finger", kFinger);
    add_clip("stiff", 0, 61);
    add_clip("hooked", 1, 61);
  }

  void add_clip(const std::string& name, double last_joint_rad, int keys) {
    v1::CreateClipRequest request;
    request.set_rig("finger");
    request.set_name(name);
    const auto swing = [&](const char* joint, double middle_rad, double reach_rad, double rate) {
      v1::Track& track = *request.add_tracks();
      track.set_joint(joint);
      for (int key = 0; key < keys; ++key) {
        track.add_times(key / 30.0);
        track.add_values(middle_rad + reach_rad * std::sin(rate * key));
      }
    };
    swing("a", 0, 0.7, 0.11);
    swing("b", 0.9, 0.6, 0.29);
    swing("c", last_joint_rad, 0.02, 0.17);
    client.call<v1::CreateClipResponse>(request);
  }

  std::string out(const Words& words, std::string_view input = "") const {
    const Finished finished = server.cli(words, input);
    EXPECT_EQ(finished.status, 0) << ::testing::PrintToString(words) << finished.err;
    return finished.out;
  }

  std::string failure(const Words& words) const {
    const Finished finished = server.cli(words);
    EXPECT_EQ(finished.status, 1) << ::testing::PrintToString(words);
    return finished.err;
  }

  void train(const std::string& clip) const {
    out({"style", "train", "finger", "--clip", clip, "--name", clip});
  }

  [[nodiscard]] std::vector<std::string> style_names() const {
    std::vector<std::string> names;
    const auto list = from_json<v1::ListStylesResponse>(out({"style", "list", "finger", "--json"}));
    for (const v1::StyleInfo& style : list.styles()) names.push_back(style.name());
    return names;
  }

  static v1::SolveIkRequest problem(const std::string& style) {
    return from_json<v1::SolveIkRequest>(
        R"({"rig": "finger", "goals": [{"node": "tip", "pose": {"position": {"x": 2, "y": 1.5}}}],
            "style": )" +
        style + "}");
  }

  [[nodiscard]] double solved_last_joint(const std::string& style) const {
    const auto answer = server.connect().call<v1::SolveIkResponse>(problem(style));
    EXPECT_EQ(answer.outcome(), v1::OUTCOME_REACHED);
    return answer.joints().at("c").value();
  }

  [[nodiscard]] double value(const std::string& joint) const {
    return from_json<v1::GetPoseResponse>(out({"get", "finger", "--json"}))
        .joints()
        .at(joint)
        .value();
  }

  Server server;
  client::Client client = server.connect();
  TempDir folder;
};

constexpr double kInStyleRad = 0.1;

TEST_F(Styles, ASolveTakesAStyleOrABlend) {
  train("stiff");
  train("hooked");
  const double stiff = solved_last_joint(R"({"name": "stiff"})");
  const double hooked = solved_last_joint(R"({"name": "hooked"})");
  EXPECT_NEAR(stiff, 0, kInStyleRad);
  EXPECT_NEAR(hooked, 1, kInStyleRad);
  EXPECT_NEAR(solved_last_joint(R"({"name": "stiff", "blendName": "hooked", "blend": 0})"), 0,
              kInStyleRad);
  EXPECT_NEAR(solved_last_joint(R"({"name": "stiff", "blendName": "hooked", "blend": 1})"), 1,
              kInStyleRad);
  EXPECT_THAT(solved_last_joint(R"({"name": "stiff", "blendName": "hooked"})"),
              AllOf(Ge(stiff + kInStyleRad), Le(hooked - kInStyleRad)));
}

TEST_F(Styles, AStyleSurvivesARestartAndABackup) {
  train("hooked");
  const double before = solved_last_joint(R"({"name": "hooked"})");
  const std::string listed = out({"style", "list", "finger", "--json"});
  out({"backup", folder.path() / "copy"});
  server.restart();
  EXPECT_EQ(solved_last_joint(R"({"name": "hooked"})"), before);

  server.kill();
  std::filesystem::remove_all(server.data_dir());
  std::filesystem::rename(folder.path() / "copy", server.data_dir());
  server.restart();
  EXPECT_EQ(out({"style", "list", "finger", "--json"}), listed);
  EXPECT_EQ(solved_last_joint(R"({"name": "hooked"})"), before);
}

TEST_F(Styles, TrainingReportsProgressAndRepeatsExactly) {
  auto request = from_json<v1::TrainStyleRequest>(
      R"({"rig": "finger", "name": "one", "clips": [{"name": "hooked"}]})");
  std::vector<double> shares;
  const auto first = client::train_style(
      client, request, [&](const auto& so_far) { shares.push_back(so_far.progress()); });
  ASSERT_GE(shares.size(), 3);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
  EXPECT_EQ(first.style().pose_count(), 61);

  request.set_name("two");
  EXPECT_EQ(client::train_style(client, request).style().hash(), first.style().hash());
}

TEST_F(Styles, OtherCallsGoOnDuringTrainingAndCancellingChangesNothing) {
  train("hooked");
  add_clip("long", 0.5, 3000);
  ASSERT_TRUE(wait_until([&] { return !has_background_work(server); }));
  const auto training = server.start_cli({"style", "train", "finger", "--clip", "long", "--name",
                                          "slow", "--active-poses", "400", "--iterations", "2000"});
  ASSERT_TRUE(wait_until([&] { return has_background_work(server); }));

  out({"set", "finger", "a=0.25"});
  EXPECT_NEAR(solved_last_joint(R"({"name": "hooked"})"), 1, kInStyleRad);
  const std::string history = out({"history", "finger", "--json"});
  EXPECT_TRUE(has_background_work(server));

  training->signal(SIGINT);
  EXPECT_NE(training->wait().status, 0);
  ASSERT_TRUE(wait_until([&] { return !has_background_work(server); }));
  EXPECT_THAT(style_names(), ElementsAre("hooked"));
  EXPECT_EQ(out({"history", "finger", "--json"}), history);
}

TEST_F(Styles, EachClipHasItsOwnRange) {
  const auto reply = from_json<v1::TrainStyleResponse>(
      out({"style", "train", "finger", "--from", "0.5", "--clip", "stiff", "--to", "1", "--clip",
           "hooked", "--from", "1.6667", "--to", "99", "--name", "both é", "--json"}));
  EXPECT_EQ(reply.style().pose_count(), 16 + 11);
  EXPECT_THAT(out({"style", "list", "finger"}),
              AllOf(HasSubstr("both é"), HasSubstr("stiff (0.5 to 1 s), hooked (1.667 to 2 s)")));
  out({"style", "delete", "finger", "both é"});
  EXPECT_THAT(style_names(), IsEmpty());
  out({"undo", "finger"});
  EXPECT_THAT(style_names(), ElementsAre("both é"));
}

TEST_F(Styles, NamedPosesMakeAStyleOnceThereAreEnough) {
  const Words train_on_poses = {"style", "train", "finger", "--all-poses", "--name", "saved"};
  EXPECT_THAT(failure(train_on_poses), HasSubstr("no named poses"));
  for (const std::string bend : {"0.3", "0.6", "0.9", "1.2"}) {
    if (bend == "0.9") {
      EXPECT_THAT(failure(train_on_poses), HasSubstr("at least 3"));
    }
    out({"set", "finger", "a=-0.1", "b=" + bend, "c=1"});
    out({"pose", "save", "finger", "bent " + bend});
  }
  EXPECT_THAT(out(train_on_poses), HasSubstr("on 4 poses"));
  out({"reset", "finger"});
  out({"ik", "finger", "--style", "saved", "--apply"});
  EXPECT_NEAR(value("c"), 1, kInStyleRad);
}

TEST_F(Styles, MistakesAreNamed) {
  const auto solving = [&](Words flags) {
    flags.insert(flags.begin(), {"ik", "finger", "tip", "--position", "2,1.5,0"});
    return failure(flags);
  };
  const auto training = [&](Words flags) {
    flags.insert(flags.begin(), {"style", "train", "finger", "--name", "new", "--clip"});
    return failure(flags);
  };
  EXPECT_THAT(solving({"--style", "hooked"}), HasSubstr("train one first"));
  train("hooked");
  EXPECT_THAT(solving({"--style", "hookd"}), HasSubstr("no style 'hookd'; did you mean 'hooked'?"));
  EXPECT_THAT(solving({"--style", "hooked", "--blend", "hooked=2"}), HasSubstr("from 0 to 1"));
  EXPECT_THAT(solving({"--blend", "hooked"}), HasSubstr("--style"));
  EXPECT_THAT(training({"stif"}), HasSubstr("did you mean 'stiff'?"));
  EXPECT_THAT(training({"stiff", "--to", "0.04"}), HasSubstr("at least 3"));
  EXPECT_THAT(training({"stiff", "--from", "5"}), HasSubstr("runs from 0 to 2 s"));
  EXPECT_THAT(training({"stiff", "--from", "1", "--to", "0.5"}), HasSubstr("after the end"));
  EXPECT_THAT(training({"stiff", "--dimensions", "17"}), HasSubstr("from 2 to 16"));
  EXPECT_THAT(training({"stiff", "--dimensions", "4000000000"}), HasSubstr("too large"));
  EXPECT_THAT(failure({"style", "train", "finger", "--clip", "stiff", "--name", "hooked"}),
              HasSubstr("already a style 'hooked'"));
  EXPECT_THAT(style_names(), ElementsAre("hooked"));
}

TEST_F(Styles, DragsBatchesPathsAndBakesTakeAStyle) {
  train("hooked");
  out({"drag", "finger", "tip", "--style", "hooked"}, "2,1.2,0\n1.9,1.4,0\n");
  EXPECT_NEAR(value("c"), 1, kInStyleRad);
  out({"reset", "finger"});

  const std::string rows = "time,x,y,z\n0,2,1.2,0\n5,1.8,1.5,0\n";
  const Words tail = {"finger", "tip", "--style", "hooked", "--json"};
  const auto run_on_rows = [&](Words head, const Words& flags) {
    head.insert(head.end(), tail.begin(), tail.end());
    head.insert(head.end(), flags.begin(), flags.end());
    return out(head, rows);
  };
  const std::string pieces = run_on_rows({"ik"}, {"--csv", "-"});
  const auto batch = from_json<v1::BatchSolveIkResponse>(pieces.substr(0, pieces.find('\n')));
  EXPECT_NEAR(batch.values().at(2), 1, kInStyleRad);
  const auto path = from_json<v1::SolveIkPathResponse>(run_on_rows({"ik"}, {"--path", "-"}));
  EXPECT_NEAR(path.values().at(5), 1, kInStyleRad);

  const auto baked = from_json<v1::BakeClipResponse>(
      run_on_rows({"bake", "path"}, {"--csv", "-", "--name", "baked"}));
  EXPECT_EQ(baked.frame_count(), 301);
  EXPECT_EQ(baked.breaks(), 0);
  out({"play", "finger", "baked"});
  EXPECT_NEAR(value("c"), 1, kInStyleRad);
}

TEST_F(Styles, APlaceOnTheMapIsAPose) {
  train("hooked");
  const auto map = from_json<v1::GetStyleMapResponse>(
      out({"style", "map", "finger", "hooked", "--resolution", "8", "--json"}));
  EXPECT_EQ(map.likelihood_size(), 64);
  EXPECT_THAT(map.likelihood(), Each(AllOf(Ge(0), Le(1))));
  ASSERT_FALSE(map.examples().empty());

  const auto pose_at = [&](const v1::MapPoint& point) {
    out({"ik", "finger", "--style", "hooked", "--apply", "--map-point",
         std::to_string(point.x()) + "," + std::to_string(point.y())});
    EXPECT_NEAR(value("c"), 1, kInStyleRad);
    return std::vector{value("a"), value("b")};
  };
  const auto [left, right] = std::ranges::minmax(map.examples(), {}, &v1::MapPoint::x);
  const std::vector<double> first = pose_at(left);
  const std::vector<double> second = pose_at(right);
  EXPECT_GT(std::hypot(first[0] - second[0], first[1] - second[1]), 0.5);
  EXPECT_THAT(pose_at(left), ::testing::Pointwise(::testing::DoubleNear(1e-3), first));
}

TEST_F(Styles, ExportingWarnsThatStylesStayBehind) {
  train("hooked");
  const Finished exported = server.cli({"export", "finger", folder.path() / "finger.rig"});
  EXPECT_EQ(exported.status, 0);
  EXPECT_THAT(exported.err, HasSubstr("styles"));
}

}  // namespace
}  // namespace rigcast::test
