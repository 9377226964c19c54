#pragma once

#include <memory>
#include <string>

#include <vector>
#include "client/client.h"
#include "client/private_server.h"
#include "client/transfer.h"
#include "viewer/launch/kept_server.h"

namespace rigcast::viewer {

// What to show, and where it is.
struct Launch {
  std::string rig;
  client::ConnectOptions connection;
  // If a server had to be started, one of these is set: the first for a picture or a video.
  std::unique_ptr<client::PrivateServer> private_server;
  std::unique_ptr<KeptServer> kept_server;
  std::string join_command;           // How others can join it.
  std::vector<std::string> warnings;  // From loading the file.
};

// A rig's name is passed through. A model file is loaded, in place of any rig of its name but with
// that rig's clips: into the server if that answers, else into a private one. Says what it did on
// standard error.
Launch launch(const std::string& rig_or_file, const client::ConnectOptions& connection,
              const client::FileOptions& file_options, bool is_for_window);

}  // namespace rigcast::viewer
