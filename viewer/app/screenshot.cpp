#include "app/screenshot.h"

#include <fmt/format.h>

#include <cerrno>
#include <condition_variable>
#include <cstring>
#include <fstream>
#include <mutex>

#include "app/rig_feed.h"
#include "model/error.h"
#include "render/headless_context.h"
#include "render/renderer.h"
#include "rigcast/v1/rig_service.pb.h"
#include "scene/navigation.h"
#include "scene/posed_scene.h"

namespace rigcast::viewer {
namespace {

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

void write_png(const std::filesystem::path& file, const Picture& picture) {
  const std::string png = encode_png(picture);
  std::ofstream out(file, std::ios::binary);
  out << png;
  out.close();
  if (!out) refuse("cannot write '{}': {}", file.string(), std::strerror(errno));
}

}  // namespace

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

void take_screenshot(const Options& options) {
  const auto state = fetch_rig(client::Client(options.connection), options.rig);
  Display display = options.display;
  if (!options.selected_node.empty()) {
    display.selected_node = state->skeleton->node_index.at(options.selected_node);
  }
  SurfaceLibrary library;
  const auto scene = std::make_shared<const PosedScene>(
      pose_scene(build_scene(state->skeleton, library), state->pose, display));
  const OrbitCamera camera =
      place_camera(*scene, options.viewpoint, options.size.aspect(), kScreenshotFill);

  const HeadlessContext context;
  Renderer renderer;
  const Quality quality = options.quality.value_or(kHighQuality);
  write_png(*options.screenshot, renderer.draw(scene, camera, options.size, quality).read());
  for (const std::string& warning : renderer.cache().take_warnings()) {
    fmt::print(stderr, "rigcast-viewer: warning: {}\n", warning);
  }
}

}  // namespace rigcast::viewer
