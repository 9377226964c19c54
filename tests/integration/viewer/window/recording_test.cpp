#include <gmock/gmock.h>
#include <sys/resource.h>

#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "tests/harness/server.h"
#include "tests/integration/viewer/window/pixels.h"

namespace rigcast::test {
namespace {

class Recording : public testing::Test {
 protected:
  Recording() {
    server.load("ball", R"(
      materials { name: "red" color { r: 1 g: 0 b: 0 } }
      nodes { name: "ball" material: "red" shapes { sphere { radius: 1 } }
              joint { prismatic { axis { y: 1 } limits { lower: 0 upper: 8 } } } }
      clips { name: "roll" tracks { joint: "ball" times: [1, 2] values: [0, 8] } }
      clips { name: "creep" tracks { joint: "ball" times: [0, 10] values: [0, 8] } })");
    options.environment["DISPLAY"] = std::nullopt;
    options.folder = folder.path();
  }

  [[nodiscard]] Finished run_on_clip(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {program_path("rigcast-viewer"), "--clip", "roll", "--size",
                                         "121x81", "--view", "front", "--quality", "low"});
    return run(arguments, options);
  }

  [[nodiscard]] Patch ball_in(const std::string& file) const {
    return red_patch(viewer::decode_picture(read_file(folder.path() / file)));
  }

  Server server;
  TempDir folder;
  ProcessOptions options = server.client_options();
};

TEST_F(Recording, NumberedPicturesFrameTheWholeMotion) {
  const Finished done = run_on_clip({"--record", "frames/roll.png", "--fps", "4"});
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_LT(ball_in("frames/roll_0001.png").center_ndc.x(), -0.5);
  EXPECT_TRUE(ball_in("frames/roll_0003.png").is_near(0, 0));
  EXPECT_GT(ball_in("frames/roll_0004.png").center_ndc.x(), 0.2);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path() / "frames"), {}), 4);
}

TEST_F(Recording, AScreenshotShowsTheMomentAskedFor) {
  const Finished done =
      run_on_clip({"--screenshot", "a.png", "--time", "1.5", "--target", "0,4,0"});
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_TRUE(ball_in("a.png").is_near(0, 0));
}

TEST_F(Recording, VideosHaveEveryFrameAtASizeThatTheirFormatAllows) {
  const auto record_and_probe = [&](const std::string& file) {
    const Finished done = run_on_clip({"--record", file, "--fps", "5"});
    EXPECT_EQ(done.status, 0) << done.err;
    return run({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                "stream=codec_name,width,height,nb_read_frames", "-of", "csv=p=0", "file:" + file},
               options)
        .out;
  };
  EXPECT_THAT(record_and_probe("a $b; é.MP4"), testing::StartsWith("h264,122,82,5"));
  EXPECT_THAT(record_and_probe("a.gif"), testing::StartsWith("gif,121,81,5"));
}

TEST_F(Recording, ALongerGifTakesNoMoreMemory) {
  // That of the largest process which has ended so far, ffmpeg included.
  const auto peak_mib_after = [&](const char* fps) {
    const Finished done =
        run({program_path("rigcast-viewer"), "--clip", "creep", "--size", "480x360", "--quality",
             "low", "--hide", "grid,shadows", "--record", "a.gif", "--fps", fps},
            options);
    EXPECT_EQ(done.status, 0) << done.err;
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_maxrss / 1024;
  };
  const auto few_frames = peak_mib_after("2");
  EXPECT_LT(peak_mib_after("50"), few_frames + 40) << "the frames come to 330 MiB";
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Recording, WithoutFfmpegItSaysSoAndSparesAnOlderFile) {
  const std::filesystem::path older = folder.write("a.mp4", "older");
  options.environment["PATH"] = folder.path().string();
  const Finished done = run_on_clip({"--record", "a.mp4"});
  EXPECT_NE(done.status, 0);
  EXPECT_THAT(done.err, testing::HasSubstr("cannot start ffmpeg"));
  EXPECT_EQ(read_file(older), "older");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace rigcast::test
