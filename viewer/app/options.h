#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include <vector>
#include "client/client.h"
#include "client/transfer.h"
#include "viewer/render/picture.h"
#include "viewer/render/quality.h"
#include "viewer/scene/camera/navigation.h"
#include "viewer/scene/display.h"

namespace rigcast::viewer {

struct Options {
  std::string rig;                           // Empty takes the server's first.
  std::vector<std::string> xacro_arguments;  // For the file that `rig` names.
  client::FileOptions files;                 // For it, and for those that are opened later.
  client::ConnectOptions connection;
  std::string join_command;  // The command that joins a private server, if one was started.
  bool has_kept_server = false;
  std::vector<std::string> load_warnings;
  std::optional<std::filesystem::path> screenshot;
  std::optional<std::filesystem::path> recording;
  std::optional<std::string> clip;
  std::optional<double> time_s;  // On the clip's own axis. Unset is its start.
  double fps = 30;
  PixelSize size{1280, 720};
  std::string selected_node;
  Viewpoint viewpoint;
  Display display;
  std::set<std::string>
      hidden;  // The toggles that --hide named, which nothing then turns on unasked.
  std::optional<Quality> quality;       // Unset suits it to the renderer.
  std::filesystem::path widget_report;  // Empty for none; see ui/widget_report.h.
};

// The options, or the exit status once help or a mistake has been printed.
std::variant<Options, int> parse_options(int argc, char** argv);

}  // namespace rigcast::viewer
