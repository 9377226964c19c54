#include "viewer/launch/launch.h"

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "client/transfer.h"
#include "client/xacro/xacro.h"
#include "common/base/address.h"
#include "common/base/controls.h"
#include "common/files/examples.h"
#include "common/files/locate.h"
#include "viewer/launch/rig_names.h"

namespace rigcast::viewer {
namespace {

constexpr std::chrono::seconds kAnswerTimeout{10};

// Any file that exists counts, since only the server knows which types it can load.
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

// Returns the warnings.
std::vector<std::string> load_model(const client::Client& client, const std::filesystem::path& file,
                                    const std::string& rig, const client::FileOptions& options) {
  v1::LoadRigRequest request;
  request.set_rig(rig);
  request.set_replace(true);
  request.set_keep_work(true);
  const v1::LoadRigResponse reply = client::load_rig(client, file, request, options);
  for (const std::string& warning : reply.warnings()) {
    fmt::print(stderr, "rigcast-viewer: warning: {}\n", escape_controls(warning));
  }
  return {reply.warnings().begin(), reply.warnings().end()};
}

Launch start_server(const std::string& rig, const std::string& user, bool keeps_work) {
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("rigcast-server");
  Launch started{.rig = rig};
  if (keeps_work) {
    started.kept_server = std::make_unique<KeptServer>(program, kept_work_folder());
  } else {
    started.private_server = std::make_unique<client::PrivateServer>(program);
  }
  started.connection = {
      .server = keeps_work ? started.kept_server->address() : started.private_server->address(),
      .user = user};
  started.join_command = "rigcast-viewer --server " + started.connection.server;
  return started;
}

}  // namespace

Launch launch(const std::string& rig_or_file, const client::ConnectOptions& connection,
              const client::FileOptions& file_options, bool is_for_window) {
  const std::filesystem::path file = files::or_installed_example(rig_or_file);
  if (!names_a_file(file)) return {rig_or_file, connection};

  const client::Client client(connection);
  if (!std::filesystem::exists(file)) {
    // A rig may have been given a name that looks like a file's.
    if (look_for(client, rig_or_file) == Presence::kRig) return {rig_or_file, connection};
    throw std::runtime_error(fmt::format("there is no file '{}'", rig_or_file));
  }

  const std::string rig = client::default_rig_name(file);
  if (const Presence presence = look_for(client, rig); presence != Presence::kNoServer) {
    const bool replace = presence == Presence::kRig;
    Launch joined{.rig = rig,
                  .connection = connection,
                  .warnings = load_model(client, file, rig, file_options)};
    fmt::print(stderr, "rigcast-viewer: {} '{}' on the server at {}{}\n",
               replace ? "replaced" : "loaded", rig, client.current_server(),
               replace ? ", keeping its clips" : "");
    return joined;
  }

  Launch started = start_server(is_for_window ? kept_rig_name(kept_work_folder(), file) : rig,
                                connection.user, is_for_window);
  const std::string& address = started.connection.server;
  started.warnings =
      load_model(client::Client(started.connection), file, started.rig, file_options);
  fmt::print(stderr,
             "rigcast-viewer: no server answers at {}, so this is a private one. It ends with the "
             "viewer and keeps {}.\n"
             "  To join from this machine: {}\n"
             "  From another, first run:   ssh -N -L {}:{} THIS_MACHINE\n",
             client.options().server,
             is_for_window ? "your work in " + kept_work_folder().string() : "nothing",
             started.join_command, parse_address(address).value().port, address);
  return started;
}

}  // namespace rigcast::viewer
