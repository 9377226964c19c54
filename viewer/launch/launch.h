#pragma once

#include <memory>
#include <string>

#include "client/client.h"
#include "client/private_server.h"

namespace rigcast::viewer {

// What to show, and where it is.
struct Launch {
  std::string rig;
  client::ConnectOptions connection;
  std::unique_ptr<client::PrivateServer> private_server;  // Null unless one had to be started.
  std::string invitation;                                 // How others can join that one.
};

// A rig's name is passed through. A model file is loaded, in place of any rig of its name: into the
// server if that answers, else into a private one. Says what it did on standard error.
Launch launch(const std::string& rig_or_file, const client::ConnectOptions& connection);

}  // namespace rigcast::viewer
