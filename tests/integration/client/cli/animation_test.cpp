#include <set>

#include "client/transfer.h"
#include "client/watch.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "rigcast/v1/playback_service.pb.h"
#include "tests/integration/client/cli/fixture.h"

namespace rigcast::test {
namespace {

// The arm has a clip "swing", in which its shoulder goes from 0 to 1 in 2 s.
class Animation : public Cli {
 protected:
  Animation() {
    out({"clip", "create", "arm", "swing"});
    out({"key", "set", "arm", "swing", "0"});
    out({"set", "arm", "shoulder=1"});
    out({"key", "set", "arm", "swing", "2", "--joint", "shoulder"});
  }
};

TEST_F(Animation, ClipsAreKeyedChangedAndKeptAcrossARestart) {
  out({"key", "move", "arm", "swing", "2", "4"});
  out({"clip", "create", "arm", "copy", "--copy", "swing"});
  out({"clip", "trim", "arm", "copy", "--from", "1", "--to", "3"});
  out({"clip", "rename", "arm", "copy", "demi tour é"});
  out({"key", "delete", "arm", "swing", "4"});
  server.restart();
  EXPECT_EQ(out({"key", "list", "arm", "swing"}), "0\n");
  out({"play", "arm", "demi tour é", "--paused"});
  out({"seek", "arm", "2"});
  EXPECT_NEAR(value("shoulder"), 0.75, 1e-12);
  EXPECT_THAT(position("tool"), is_near(2 * std::cos(0.75), 2 * std::sin(0.75), 0));

  out({"clip", "delete", "arm", "demi tour é"});
  EXPECT_EQ(out({"playback", "arm"}), "no clip is playing\n");
  EXPECT_THAT(failure({"key", "set", "arm", "swing", "1", "--joint", "elbw"}),
              HasSubstr("did you mean 'elbow'?"));
}

TEST_F(Animation, WatchersGetFramesThatMatchTheirTimeAndMakeNoRevision) {
  const std::uint64_t revision = pose().revision();
  out({"play", "arm", "swing", "--loop", "--speed", "-1"});
  std::set<double> times_s;
  client::watch(server.connect(), "arm", [&](const v1::WatchRigResponse& state) {
    EXPECT_EQ(state.revision(), revision);
    EXPECT_NEAR(state.pose(0), state.playback().time() / 2, 1e-12);
    times_s.insert(state.playback().time());
    return times_s.size() < 10;
  });
  const auto paused = json<v1::UpdatePlaybackResponse>({"pause", "arm"});
  EXPECT_NEAR(value("shoulder"), paused.playback().time() / 2, 1e-12);
  EXPECT_THAT(out({"resume", "arm"}), HasSubstr("playing 'swing', speed -1, looping"));
  out({"stop", "arm"});
  EXPECT_EQ(value("shoulder"), 1);
}

TEST_F(Animation, RecordsLayersAndBakes) {
  out({"record", "start", "arm", "bend", "--joint", "elbow"});
  out({"set", "arm", "elbow=1"});
  out({"record", "stop", "arm"});
  out({"bake", "clip", "arm", "swing", "--name", "both", "--layer", "bend", "--weight", "0.5",
       "--offset", "1000"});
  out({"play", "arm", "both", "--paused", "--time", "1"});
  EXPECT_NEAR(value("shoulder"), 0.5, 1e-12);
  EXPECT_NEAR(value("elbow"), 0.5, 1e-12);

  const std::string csv = folder.write("line.csv", "Time;x;y;z\r\n0;1,5;0;0\r\n1;1;1;0\r\n");
  out({"bake", "path", "arm", "tool", "--csv", csv, "--name", "line"});
  out({"play", "arm", "line", "--paused", "--time", "0.5"});
  EXPECT_THAT(position("tool"), is_near(1.25, 0.5, 0));
  const std::string far = folder.write("far.csv", "time,x,y,z\n0,1.5,0,0\n1,9,0,0\n");
  out({"bake", "path", "arm", "tool", "--csv", far, "--name", "far"}, "", 3);
}

TEST_F(Animation, ALongClipTravelsInChunksBothWays) {
  constexpr int kKeys = 600'000;
  v1::Motion motion;
  v1::Track& track = *motion.add_tracks();
  track.set_joint("elbow");
  for (int i = 0; i < kKeys; ++i) {
    track.add_times(i);
    track.add_values(std::sin(i));
  }
  const client::Client client = server.connect();
  v1::CreateClipRequest request;
  request.set_rig("arm");
  request.set_name("long");
  request.set_hash(client::upload_asset(client, motion.SerializeAsString()));
  const v1::ClipInfo clip = client.call<v1::CreateClipResponse>(request).clip();
  EXPECT_EQ(clip.key_count(), kKeys);
  EXPECT_TRUE(client::download_asset(client, clip.hash()) == motion.SerializeAsString());

  v1::ListKeysRequest list;
  list.set_rig("arm");
  list.set_clip("long");
  EXPECT_EQ(client.call_paged<v1::ListKeysResponse>(list).times_size(), kKeys);
}

}  // namespace
}  // namespace rigcast::test
