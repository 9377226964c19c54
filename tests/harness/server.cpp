#include "tests/harness/server.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <system_error>

#include "client/transfer.h"

namespace rigcast::test {
namespace {

std::vector<std::string> cli_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program_path("rigcast"));
  return arguments;
}

}  // namespace

// Linux never hands out a bound port for port 0, yet lets a second socket with SO_REUSEADDR, as
// gRPC's has, listen on it by number. So a server keeps its port while it is down.
ReservedPort::ReservedPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in where{};
  where.sin_family = AF_INET;
  where.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof where;
  auto* generic = reinterpret_cast<sockaddr*>(&where);
  const int on = 1;
  if (setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "reserving a port");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(where.sin_port));
}

ReservedPort::~ReservedPort() { close(socket_); }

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
