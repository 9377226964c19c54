#include "tests/harness/server.h"

#include <algorithm>
#include <csignal>
#include <stdexcept>

#include "client/transfer.h"

namespace rigcast::test {
namespace {

std::vector<std::string> cli_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program_path("rigcast"));
  return arguments;
}

}  // namespace

Server::Server(std::vector<std::string> arguments, Environment environment)
    : environment_(std::move(environment)) {
  restart(std::move(arguments));
}

void Server::kill() {
  process_->signal(SIGKILL);
  process_->wait();
}

Finished Server::stop() {
  process_->signal(SIGTERM);
  return process_->wait();
}

void Server::restart() { restart(arguments_); }

void Server::restart(std::vector<std::string> arguments) {
  arguments_ = std::move(arguments);
  std::vector<std::string> command = {program_path("rigcast-server"), "--listen", address()};
  if (std::ranges::count(arguments_, "--database") == 0)
    command.insert(command.end(), {"--data", data_dir()});
  command.insert(command.end(), arguments_.begin(), arguments_.end());
  process_.reset();
  process_ = std::make_unique<Process>(command, ProcessOptions{.environment = environment_});
  if (!process_->wait_for_output("listening on " + address() + "\n")) {
    throw std::runtime_error("the server did not start: " + process_->err());
  }
}

client::Client Server::connect(client::ConnectOptions options) const {
  options.server = address();
  if (options.retry_for == client::ConnectOptions{}.retry_for) options.retry_for = kPatience;
  return client::Client(std::move(options));
}

void Server::load(const std::string& name, std::string_view rig_text) const {
  const TempDir folder;
  v1::LoadRigRequest request;
  request.set_rig(name);
  client::load_rig(connect(), folder.write("model.rig", rig_text), request);
}

ProcessOptions Server::client_options() const {
  return {.environment = {{"RIGCAST_SERVER", address()}}};
}

Finished Server::cli(std::vector<std::string> arguments, std::string_view input) const {
  return run(cli_command(std::move(arguments)), client_options(), input);
}

std::unique_ptr<Process> Server::start_cli(std::vector<std::string> arguments) const {
  return std::make_unique<Process>(cli_command(std::move(arguments)), client_options());
}

}  // namespace rigcast::test
