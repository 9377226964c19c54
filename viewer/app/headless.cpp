#include "viewer/app/headless.h"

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

#include "client/mirror/mirror.h"
#include "common/base/controls.h"
#include "common/base/error.h"
#include "common/wire/pose.h"
#include "rigcast/v1/rig_service.pb.h"
#include "viewer/app/film.h"
#include "viewer/app/frame_writer.h"
#include "viewer/render/headless_context.h"
#include "viewer/render/renderer.h"
#include "viewer/scene/camera/navigation.h"
#include "viewer/scene/posed_scene.h"
#include "viewer/session/collision_watch.h"
#include "viewer/session/rig_feed.h"

namespace rigcast::viewer {
namespace {

// An empty name takes the server's first.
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

// The rig as it is now, with all its assets.
std::shared_ptr<const client::MirrorState> fetch_rig(const client::Client& client,
                                                     const std::string& rig) {
  using enum client::MirrorStatus;
  std::mutex mutex;
  std::condition_variable changed;
  const client::Mirror mirror(client, rig, [&] {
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

// The rig, clip and selection that the options name. A clip is laid over the rest pose.
Film film_for(const Options& options) {
  const client::Client client(options.connection);
  const std::string rig = existing_rig(client, options.rig);
  client::MirrorState state = *fetch_rig(client, rig);
  const std::shared_ptr<const Skeleton> skeleton = state.skeleton;
  if (options.clip) state.pose = skeleton->rest_pose;
  Display display = options.display;
  if (!options.selected_node.empty())
    display.selected_node = skeleton->node_index.at(options.selected_node);
  return {std::move(state), options.clip, display, [client, rig, skeleton](const Pose& pose) {
            v1::CheckCollisionsRequest request;
            request.set_rig(rig);
            for (const SkeletonJoint& joint : skeleton->joints)
              wire::write_joint(joint, pose, *request.mutable_joints());
            return find_collided(client, skeleton, request).nodes;
          }};
}

void show_progress(int done, int total) {
  if (isatty(STDERR_FILENO) == 0) return;
  constexpr int kWidth = 30;
  fmt::print(stderr, "\r[{:<{}}] {}/{} frames{}", std::string(kWidth * done / total, '#'), kWidth,
             done, total, done == total ? "\n" : "");
}

// Turns SIGINT and SIGTERM into a flag, so that an unfinished recording is removed.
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

void print_warnings(Film& film, Renderer& renderer) {
  for (const std::vector<std::string>& warnings :
       {film.warnings(), renderer.cache().take_warnings()}) {
    for (const std::string& warning : warnings)
      fmt::print(stderr, "rigcast-viewer: warning: {}\n", escape_controls(warning));
  }
}

}  // namespace

void take_screenshot(const Options& options) {
  Film film = film_for(options);
  const auto scene =
      std::make_shared<const PosedScene>(film.at(options.time_s.value_or(film.span_s().lower)));
  const OrbitCamera camera =
      place_camera(*scene, options.viewpoint, options.size.aspect(), kScreenshotFill);

  const HeadlessContext context;
  Renderer renderer;
  const Quality quality = options.quality.value_or(kHighQuality);
  write_png(*options.screenshot, renderer.draw(scene, camera, options.size, quality).read());
  print_warnings(film, renderer);
}

void record_clip(const Options& options) {
  Film film = film_for(options);
  const Range span = film.span_s();
  const int frames = film.frame_count(options.fps);
  const PixelSize size = recording_size(*options.recording, options.size);
  const PosedScene whole = film.whole_motion();
  const OrbitCamera camera = place_camera(whole, options.viewpoint, size.aspect(), kScreenshotFill);

  const std::atomic<bool>& interrupted = catch_interruptions();
  const std::unique_ptr<FrameWriter> writer =
      open_frame_writer(*options.recording, size, options.fps);
  const HeadlessContext context;
  Renderer renderer;
  const Quality quality = options.quality.value_or(kHighQuality);
  for (int frame = 0; frame < frames; ++frame) {
    const auto scene = std::make_shared<PosedScene>(film.at(span.lower + frame / options.fps));
    scene->ground = whole.ground;
    const Picture picture = renderer.draw(scene, camera, size, quality).read();
    if (interrupted) fail(ErrorCode::kCancelled, "interrupted; nothing was written");
    writer->add(picture);
    show_progress(frame + 1, frames);
  }
  writer->finish();
  print_warnings(film, renderer);
}

}  // namespace rigcast::viewer
