#include "app/film.h"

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

#include "files/locate.h"
#include "model/error.h"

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

class NumberedPngs : public Film {
 public:
  explicit NumberedPngs(const fs::path& file) : file_(file), staging_(file) {}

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

std::vector<std::string> ffmpeg_command(const fs::path& output, PixelSize size, double fps) {
  std::vector<std::string> words{"ffmpeg", "-loglevel", "error", "-f", "rawvideo"};
  words.insert(words.end(), {"-pixel_format", "rgba", "-framerate", fmt::format("{}", fps)});
  words.insert(words.end(), {"-video_size", fmt::format("{}x{}", size.width, size.height)});
  words.insert(words.end(), {"-i", "pipe:0", "-vf"});
  if (files::extension_of(output.string()) == ".gif") {
    words.emplace_back("split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4");
  } else {
    // The form that browsers and slide programs all play.
    words.insert(words.end(), {"scale=out_color_matrix=bt709,format=yuv420p", "-colorspace",
                               "bt709", "-crf", "18", "-movflags", "+faststart"});
  }
  // The prefix keeps a name from being taken for an option or an address.
  words.push_back("file:" + output.string());
  return words;
}

class FfmpegFilm : public Film {
 public:
  FfmpegFilm(const fs::path& file, PixelSize size, double fps)
      : name_(file.filename()), staging_(file) {
    start(ffmpeg_command(staging_.path(name_), size, fps));
  }
  FfmpegFilm(const FfmpegFilm&) = delete;
  FfmpegFilm& operator=(const FfmpegFilm&) = delete;
  ~FfmpegFilm() override {
    if (process_ < 0) return;
    kill(process_, SIGKILL);
    succeeds();
  }

  void add(const Picture& frame) override {
    for (std::size_t sent = 0; sent < frame.rgba.size();) {
      const ssize_t count = send(input_, &frame.rgba[sent], frame.rgba.size() - sent, MSG_NOSIGNAL);
      if (count < 0) fail(ErrorCode::kUnavailable, "ffmpeg stopped before the last frame");
      sent += count;
    }
  }

  void finish() override {
    if (!succeeds()) fail(ErrorCode::kUnavailable, "ffmpeg could not write '{}'", name_.string());
    staging_.publish(name_);
  }

 private:
  void start(std::vector<std::string> words) {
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

  fs::path name_;
  StagingFolder staging_;
  pid_t process_ = -1;
  int input_ = -1;
};

}  // namespace

std::unique_ptr<Film> open_film(const fs::path& file, PixelSize size, double fps) {
  if (files::extension_of(file.string()) != ".png")
    return std::make_unique<FfmpegFilm>(file, size, fps);
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  return std::make_unique<NumberedPngs>(file);
}

PixelSize film_size(const fs::path& file, PixelSize wanted) {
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
