#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "client/client.h"
#include "tests/harness/port.h"
#include "tests/harness/process.h"
#include "tests/support/paths.h"

namespace rigcast::test {

// A real rigcast-server on a loopback port, with a data folder of its own unless it is given
// --database.
class Server {
 public:
  // `arguments` are further flags and FILEs. Returns once it listens; throws its log if it fails.
  explicit Server(std::vector<std::string> arguments = {}, Environment environment = {});

  // The same after a restart.
  [[nodiscard]] const std::string& address() const { return port_.address(); }
  [[nodiscard]] std::filesystem::path data_dir() const { return folder_.path() / "data"; }
  [[nodiscard]] Process& process() { return *process_; }

  void kill();      // SIGKILL.
  Finished stop();  // SIGTERM.
  // Kills it if it runs, and starts it again, with the arguments it last had or with others.
  void restart();
  void restart(std::vector<std::string> arguments);

  // A connection of its own. `options.server` is filled in.
  [[nodiscard]] client::Client connect(client::ConnectOptions options = {}) const;

  // Loads the text of a .rig file.
  void load(const std::string& name, std::string_view rig_text) const;

  // Options under which a program finds this server.
  [[nodiscard]] ProcessOptions client_options() const;

  // Runs `rigcast ARGUMENTS...` against it, to its end or in the background.
  Finished cli(std::vector<std::string> arguments, std::string_view input = "") const;
  [[nodiscard]] std::unique_ptr<Process> start_cli(std::vector<std::string> arguments) const;

 private:
  TempDir folder_;
  ReservedPort port_;
  std::vector<std::string> arguments_;
  Environment environment_;
  std::unique_ptr<Process> process_;
};

}  // namespace rigcast::test
