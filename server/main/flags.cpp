#include "main/flags.h"

#include <CLI/CLI.hpp>
#include <cstdlib>

#include "model/error.h"

namespace rigcast::server {

std::optional<int> parse_flags(int argc, const char* const* argv, Flags& flags) {
  CLI::App app("Keeps rigs, answers FK and IK, and streams poses to viewers.", "rigcast-server");
  app.footer(
      "Examples:\n"
      "  rigcast-server examples/arm.rig\n"
      "  rigcast-server --listen 127.0.0.1:0 --data /tmp/scratch");
  app.set_version_flag("--version", "rigcast-server " RIGCAST_VERSION);
  app.add_option("FILE", flags.files,
                 "Models to load, each named after its file. A rig that is already stored under "
                 "that name is kept.")
      ->type_name("");
  app.add_option("--listen", flags.listen, "Port 0 picks a free one.")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app.add_option("--data", flags.data, "Where rigs are kept. Default: $XDG_DATA_HOME/rigcast.")
      ->type_name("DIR");
  app.add_option("--max-rigs", flags.max_rigs, "The most rigs that it holds.")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->capture_default_str();
  app.add_option("--max-streams", flags.max_streams, "The most watches and drags open at once.")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->capture_default_str();
  app.add_option("--peer-timeout", flags.peer_timeout_s,
                 "Drops a client that answers nothing for this long.")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 86'400).description(""))
      ->capture_default_str();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  }
  return std::nullopt;
}

std::filesystem::path default_data_folder() {
  // The XDG specification has a relative path ignored.
  const char* data_home = std::getenv("XDG_DATA_HOME");
  if (data_home != nullptr && data_home[0] == '/')
    return std::filesystem::path(data_home) / "rigcast";
  const char* home = std::getenv("HOME");
  if (home == nullptr || home[0] == '\0') {
    refuse("neither XDG_DATA_HOME nor HOME is set; say where to keep rigs with --data");
  }
  return std::filesystem::path(home) / ".local/share/rigcast";
}

}  // namespace rigcast::server
