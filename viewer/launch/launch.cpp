#include "launch/launch.h"

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "client/transfer.h"
#include "files/examples.h"
#include "files/locate.h"

namespace rigcast::viewer {
namespace {

constexpr std::chrono::seconds kAnswerTimeout{10};

// A file of a type that cannot be loaded counts, so that the user is told which can.
bool names_a_file(const std::filesystem::path& name) {
  std::error_code ignored;
  return files::is_known_type(name.string()) ||
         (name.has_extension() && std::filesystem::is_regular_file(name, ignored));
}

enum class Presence { kNoServer, kNoRig, kRig };

// Throws if the server answers with a refusal.
Presence look_for(const client::Client& client, const std::string& rig) {
  v1::DescribeRigRequest request;
  request.set_rig(rig);
  request.set_page_size(1);
  try {
    client.call<v1::DescribeRigResponse>(request, {.timeout = kAnswerTimeout});
    return Presence::kRig;
  } catch (const client::RpcError& error) {
    if (error.code() == grpc::NOT_FOUND) return Presence::kNoRig;
    if (error.code() != grpc::UNAVAILABLE && error.code() != grpc::DEADLINE_EXCEEDED) throw;
    return Presence::kNoServer;
  }
}

void load_model(const client::Client& client, const std::filesystem::path& file,
                const std::string& rig, bool replace) {
  v1::LoadRigRequest request;
  request.set_rig(rig);
  request.set_replace(replace);
  const v1::LoadRigResponse reply = client::load_rig(client, file, request);
  for (const std::string& warning : reply.warnings()) {
    fmt::print(stderr, "rigcast-viewer: warning: {}\n", warning);
  }
}

}  // namespace

Launch launch(const std::string& rig_or_file, const client::ConnectOptions& connection) {
  const std::filesystem::path file = files::or_installed_example(rig_or_file);
  if (!names_a_file(file)) return {rig_or_file, connection};

  const client::Client client(connection);
  const std::string& server = client.options().server;
  if (!std::filesystem::exists(file)) {
    // A rig may have been given a name that looks like a file's.
    if (look_for(client, rig_or_file) == Presence::kRig) return {rig_or_file, connection};
    throw std::runtime_error(fmt::format("there is no file '{}'", rig_or_file));
  }

  const std::string rig = file.stem();
  if (const Presence presence = look_for(client, rig); presence != Presence::kNoServer) {
    const bool replace = presence == Presence::kRig;
    load_model(client, file, rig, replace);
    fmt::print(stderr, "rigcast-viewer: {} '{}' on the server at {}{}\n",
               replace ? "replaced" : "loaded", rig, server,
               replace ? "; undo brings back the one that was there" : "");
    return {rig, connection};
  }

  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("rigcast-server");
  Launch started{.rig = rig, .private_server = std::make_unique<client::PrivateServer>(program)};
  const std::string& address = started.private_server->address();
  started.connection = {.server = address, .user = connection.user};
  started.invitation = "rigcast-viewer --server " + address;
  load_model(client::Client(started.connection), file, rig, /*replace=*/false);
  fmt::print(stderr,
             "rigcast-viewer: no server answers at {}, so this is a private one. It ends with the "
             "viewer and keeps nothing.\n"
             "  To join from this machine: {}\n"
             "  From another, first run:   ssh -N -L {}:{} THIS_MACHINE\n",
             server, started.invitation, address.substr(address.rfind(':') + 1), address);
  return started;
}

}  // namespace rigcast::viewer
