#include "viewer/app/frame_writer.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/files/locate.h"

namespace rigcast::viewer {
namespace {

namespace fs = std::filesystem;

class StagingFolder {
 public:
  explicit StagingFolder(const fs::path& destination) {
    std::string name = (destination.parent_path() / ".rigcast-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) {
      refuse("cannot write '{}': {}", destination.string(), std::strerror(errno));
    }
    path_ = name;
  }
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] fs::path path(const fs::path& name) const { return path_ / name; }
  void publish(const fs::path& name) const { fs::rename(path(name), path_.parent_path() / name); }

 private:
  fs::path path_;
};

class NumberedPngWriter : public FrameWriter {
 public:
  explicit NumberedPngWriter(const fs::path& file) : file_(file), staging_(file) {}

  void add(const Picture& frame) override { write_png(staging_.path(name(++count_)), frame); }

  void finish() override {
    for (int number = 1; number <= count_; ++number) staging_.publish(name(number));
  }

 private:
  [[nodiscard]] std::string name(int number) const {
    return fmt::format("{}_{:04}{}", file_.stem().string(), number, file_.extension().string());
  }

  fs::path file_;
  StagingFolder staging_;
  int count_ = 0;
};

using Words = std::vector<std::string>;

// The prefix keeps a name from being taken for an option or an address.
std::string ffmpeg_file(const fs::path& file) { return "file:" + file.string(); }

// One run of ffmpeg, which is killed if it is dropped before it has finished.
class Ffmpeg {
 public:
  explicit Ffmpeg(Words words) {
    words.insert(words.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error"});
    start(std::move(words));
  }
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;
  ~Ffmpeg() {
    if (process_ < 0) return;
    kill(process_, SIGKILL);
    succeeds();
  }

  void feed(const Picture& frame) const {
    for (std::size_t sent = 0; sent < frame.rgba.size();) {
      const ssize_t count = send(input_, &frame.rgba[sent], frame.rgba.size() - sent, MSG_NOSIGNAL);
      if (count < 0) fail(ErrorCode::kUnavailable, "ffmpeg stopped before the last frame");
      sent += count;
    }
  }

  // `name` is the recording's, for the message if ffmpeg fails.
  void finish(const fs::path& name) {
    if (!succeeds()) fail(ErrorCode::kUnavailable, "ffmpeg could not write '{}'", name.string());
  }

 private:
  void start(Words words) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    // A socket, because writing to a pipe whose reader has died would end this process.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      fail(ErrorCode::kUnavailable, "cannot start ffmpeg: {}", std::strerror(errno));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    const int error =
        posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    input_ = ends[1];
    if (error == 0) return;
    close(input_);
    fail(ErrorCode::kUnavailable,
         "cannot start ffmpeg ({}); install it, or record numbered pictures with a .png name",
         std::strerror(error));
  }

  // Ends ffmpeg's input and waits for it.
  bool succeeds() {
    close(input_);
    int status = -1;
    waitpid(std::exchange(process_, -1), &status, 0);
    return status == 0;
  }

  pid_t process_ = -1;
  int input_ = -1;
};

// The arguments that read frames as Ffmpeg::feed() sends them, followed by `output`.
Words from_frames(PixelSize size, double fps, const Words& output) {
  Words words{"-f", "rawvideo", "-pixel_format", "rgba", "-framerate", fmt::format("{}", fps)};
  words.insert(words.end(), {"-video_size", fmt::format("{}x{}", size.width, size.height)});
  words.insert(words.end(), {"-i", "pipe:0"});
  words.insert(words.end(), output.begin(), output.end());
  return words;
}

// Writes the form that browsers and slide programs all play.
class Mp4Writer : public FrameWriter {
 public:
  Mp4Writer(const fs::path& file, PixelSize size, double fps)
      : name_(file.filename()),
        staging_(file),
        encoder_(from_frames(
            size, fps,
            {"-vf", "scale=out_color_matrix=bt709,format=yuv420p", "-colorspace", "bt709", "-crf",
             "18", "-movflags", "+faststart", ffmpeg_file(staging_.path(name_))})) {}

  void add(const Picture& frame) override { encoder_.feed(frame); }

  void finish() override {
    encoder_.finish(name_);
    staging_.publish(name_);
  }

 private:
  fs::path name_;
  StagingFolder staging_;
  Ffmpeg encoder_;
};

// A GIF's palette depends on every frame, and ffmpeg would hold them all in memory until it had
// seen the last. They wait on disk instead, in a lossless codec that skips what has not changed.
class GifWriter : public FrameWriter {
 public:
  GifWriter(const fs::path& file, PixelSize size, double fps)
      : name_(file.filename()),
        staging_(file),
        frames_(ffmpeg_file(staging_.path("frames.mov"))),
        spooler_(from_frames(size, fps,
                             {"-c:v", "qtrle", "-pix_fmt", "rgb24", "-g", "1000000", frames_})) {}

  void add(const Picture& frame) override { spooler_.feed(frame); }

  void finish() override {
    spooler_.finish(name_);
    const std::string palette = ffmpeg_file(staging_.path("palette.nut"));
    Ffmpeg({"-i", frames_, "-vf", "palettegen", "-c:v", "rawvideo", palette}).finish(name_);
    Ffmpeg({"-i", frames_, "-i", palette, "-lavfi", "paletteuse=dither=bayer:bayer_scale=4",
            ffmpeg_file(staging_.path(name_))})
        .finish(name_);
    staging_.publish(name_);
  }

 private:
  fs::path name_;
  StagingFolder staging_;
  std::string frames_;
  Ffmpeg spooler_;
};

}  // namespace

std::unique_ptr<FrameWriter> open_frame_writer(const fs::path& file, PixelSize size, double fps) {
  const std::string extension = files::extension_of(file.string());
  if (extension == ".gif") return std::make_unique<GifWriter>(file, size, fps);
  if (extension != ".png") return std::make_unique<Mp4Writer>(file, size, fps);
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  return std::make_unique<NumberedPngWriter>(file);
}

PixelSize recording_size(const fs::path& file, PixelSize wanted) {
  if (files::extension_of(file.string()) != ".mp4") return wanted;
  // It keeps colour for blocks of 2x2 pixels.
  return {wanted.width + wanted.width % 2, wanted.height + wanted.height % 2};
}

void write_png(const fs::path& file, const Picture& picture) {
  const std::string png = encode_png(picture);
  std::ofstream out(file, std::ios::binary);
  out << png;
  out.close();
  if (!out) refuse("cannot write '{}': {}", file.string(), std::strerror(errno));
}

}  // namespace rigcast::viewer
