#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "client/client.h"
#include "render/picture.h"
#include "render/quality.h"
#include "scene/display.h"
#include "scene/navigation.h"

namespace rigcast::viewer {

struct Options {
  std::string rig;  // Empty takes the server's first.
  client::ConnectOptions connection;
  std::string invitation;  // The command that joins a private server, if one was started.
  std::optional<std::filesystem::path> screenshot;
  std::optional<std::filesystem::path> recording;
  std::optional<std::string> clip;
  std::optional<double> time_s;  // On the clip's own axis. Unset is its start.
  double fps = 30;
  PixelSize size{1280, 720};
  std::string selected_node;
  Viewpoint viewpoint;
  Display display;
  std::optional<Quality> quality;  // Unset suits it to the renderer.
};

// The options, or the exit status once help or a mistake has been printed.
std::variant<Options, int> parse_options(int argc, char** argv);

}  // namespace rigcast::viewer
