#include "app/headless.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <csignal>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "animation/sampling.h"
#include "app/film.h"
#include "mirror/mirror.h"
#include "model/error.h"
#include "render/headless_context.h"
#include "render/renderer.h"
#include "rigcast/v1/rig_service.pb.h"
#include "scene/draping.h"
#include "scene/navigation.h"
#include "scene/posed_scene.h"
#include "session/rig_feed.h"

namespace rigcast::viewer {
namespace {

constexpr int kMostFrames = 100'000;
constexpr int kFramingSamples = 48;

std::string existing_rig(const client::Client& client, const std::string& rig) {
  if (!rig.empty()) {
    // A watch would wait for the rig; this call has the server say what is wrong with the name.
    v1::DescribeRigRequest describe;
    describe.set_rig(rig);
    describe.set_page_size(1);
    client.call<v1::DescribeRigResponse>(describe);
    return rig;
  }
  v1::ListRigsRequest request;
  request.set_page_size(1);
  const auto list = client.call<v1::ListRigsResponse>(request);
  if (list.rigs().empty()) fail(ErrorCode::kNotFound, "the server has no rigs. {}", kHowToLoad);
  return list.rigs(0).name();
}

// The rig as it is now, with all its assets. An empty name takes the server's first.
std::shared_ptr<const client::MirrorState> fetch_rig(const client::Client& client,
                                                     const std::string& rig) {
  using enum client::MirrorStatus;
  std::mutex mutex;
  std::condition_variable changed;
  const client::Mirror mirror(client, existing_rig(client, rig), [&] {
    const std::lock_guard lock(mutex);
    changed.notify_one();
  });
  std::shared_ptr<const client::MirrorState> state;
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] {
    state = mirror.state();
    return state->status != kConnecting && state->status != kLoading;
  });
  if (state->status == kNoRig) fail(ErrorCode::kNotFound, "rig '{}' was deleted", mirror.rig());
  if (state->status != kLive) fail(ErrorCode::kUnavailable, "{}", state->message);
  return state;
}

// The rig, clip and selection that the options name.
class Subject {
 public:
  explicit Subject(const Options& options)
      : state_(fetch_rig(client::Client(options.connection), options.rig)),
        display_(options.display) {
    const Skeleton& skeleton = *state_->skeleton;
    if (!options.selected_node.empty()) {
      display_.selected_node = skeleton.node_index.at(options.selected_node);
    }
    if (options.clip) clip_ = &skeleton.clips[skeleton.clip_index.at(*options.clip)];
    SurfaceLibrary library;
    scene_ = build_scene(state_->skeleton, library);
    drape_scene(state_->draped, scene_);
  }

  [[nodiscard]] Range span_s() const {
    if (clip_ == nullptr || !clip_->source->motion.data) return {0, 0};
    return time_span_s(*clip_->source->motion.data);
  }

  // Without a clip, the pose that the server has.
  [[nodiscard]] PosedScene at(double time_s) const {
    if (clip_ == nullptr) return pose_scene(scene_, state_->pose, display_);
    Pose pose = scene_.skeleton->rest_pose;
    sample_clip(*clip_, time_s, pose);
    return pose_scene(scene_, pose, display_);
  }

  // The first frame, but with a hull and a stage that suit the whole clip.
  [[nodiscard]] PosedScene whole_motion() const {
    const Range span = span_s();
    PosedScene whole = at(span.lower);
    whole.draws = {};
    for (int i = 1; i <= kFramingSamples; ++i) {
      const PosedScene one = at(std::lerp(span.lower, span.upper, 1.0 * i / kFramingSamples));
      whole.hull.insert(whole.hull.end(), one.hull.begin(), one.hull.end());
    }
    whole.stage = set_stage(*whole.skeleton, whole.hull);
    return whole;
  }

 private:
  std::shared_ptr<const client::MirrorState> state_;
  Display display_;
  const SkeletonClip* clip_ = nullptr;
  Scene scene_;
};

// The clip's last instant is left out, so that a cycle loops without a stutter.
int count_frames(const Range& span_s, double fps) {
  const double frames = std::max(1.0, std::round((span_s.upper - span_s.lower) * fps));
  if (frames > kMostFrames) {
    refuse("that would be {:.0f} frames, and at most {} are recorded; lower --fps", frames,
           kMostFrames);
  }
  return static_cast<int>(frames);
}

void show_progress(int done, int total) {
  if (isatty(STDERR_FILENO) == 0) return;
  constexpr int kWidth = 30;
  fmt::print(stderr, "\r[{:<{}}] {}/{} frames{}", std::string(kWidth * done / total, '#'), kWidth,
             done, total, done == total ? "\n" : "");
}

// Turns SIGINT and SIGTERM into a flag, so that an unfinished film is cleared away.
const std::atomic<bool>& catch_interruptions() {
  static std::atomic<bool> interrupted = false;
  for (const int number : {SIGINT, SIGTERM}) {
    struct sigaction action = {};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
  return interrupted;
}

void print_warnings(Renderer& renderer) {
  for (const std::string& warning : renderer.cache().take_warnings()) {
    fmt::print(stderr, "rigcast-viewer: warning: {}\n", warning);
  }
}

}  // namespace

void take_screenshot(const Options& options) {
  const Subject subject(options);
  const auto scene = std::make_shared<const PosedScene>(
      subject.at(options.time_s.value_or(subject.span_s().lower)));
  const OrbitCamera camera =
      place_camera(*scene, options.viewpoint, options.size.aspect(), kScreenshotFill);

  const HeadlessContext context;
  Renderer renderer;
  const Quality quality = options.quality.value_or(kHighQuality);
  write_png(*options.screenshot, renderer.draw(scene, camera, options.size, quality).read());
  print_warnings(renderer);
}

void record_clip(const Options& options) {
  const Subject subject(options);
  const Range span = subject.span_s();
  const int frames = count_frames(span, options.fps);
  const PixelSize size = film_size(*options.recording, options.size);
  const PosedScene whole = subject.whole_motion();
  const OrbitCamera camera = place_camera(whole, options.viewpoint, size.aspect(), kScreenshotFill);

  const std::atomic<bool>& interrupted = catch_interruptions();
  const std::unique_ptr<Film> film = open_film(*options.recording, size, options.fps);
  const HeadlessContext context;
  Renderer renderer;
  const Quality quality = options.quality.value_or(kHighQuality);
  for (int frame = 0; frame < frames; ++frame) {
    const auto scene = std::make_shared<PosedScene>(subject.at(span.lower + frame / options.fps));
    scene->stage = whole.stage;
    const Picture picture = renderer.draw(scene, camera, size, quality).read();
    if (interrupted) fail(ErrorCode::kCancelled, "interrupted; nothing was written");
    film->add(picture);
    show_progress(frame + 1, frames);
  }
  film->finish();
  print_warnings(renderer);
}

}  // namespace rigcast::viewer
