#include <fmt/format.h>

#include <exception>
#include <variant>

#include "client/xacro/xacro.h"
#include "common/base/controls.h"
#include "viewer/app/headless.h"
#include "viewer/app/options.h"
#include "viewer/app/viewer_window.h"
#include "viewer/launch/launch.h"

int main(int argc, char** argv) {
  namespace viewer = rigcast::viewer;
  try {
    auto parsed = viewer::parse_options(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    auto& options = std::get<viewer::Options>(parsed);
    const viewer::Launch launch = viewer::launch(
        options.rig, options.connection,
        rigcast::client::with_xacro(options.files, options.rig, options.xacro_arguments),
        !options.screenshot && !options.recording);
    options.rig = launch.rig;
    options.connection = launch.connection;
    options.join_command = launch.join_command;
    options.load_warnings = launch.warnings;
    options.has_kept_server = launch.kept_server != nullptr;
    if (options.screenshot) {
      viewer::take_screenshot(options);
    } else if (options.recording) {
      viewer::record_clip(options);
    } else {
      viewer::run_window(options);
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "rigcast-viewer: {}\n",
               rigcast::escape_controls(error.what(), /*keep_lines=*/true));
    return 1;
  }
}
