#include "server/main/flags.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <map>
#include <regex>

#include "common/base/error.h"

namespace rigcast::server {
namespace {

// `--tokens "$UNSET"` must not quietly start an open server.
std::string refuse_empty(const std::string& value) { return value.empty() ? "it is empty" : ""; }

CLI::Option* add_file(CLI::App& app, const char* name, std::filesystem::path& file,
                      const char* help) {
  return app.add_option(name, file, help)->type_name("FILE")->check(refuse_empty);
}

void add_data_flag(CLI::App& app, Flags& flags) {
  app.add_option("--data", flags.data, "Where rigs are kept. Default: $XDG_DATA_HOME/rigcast.")
      ->type_name("DIR");
}

CLI::Option* add_database_flag(CLI::App& app, Flags& flags, const char* help) {
  return app.add_option("--database", flags.cluster.database, help)
      ->type_name("URL")
      ->check(refuse_empty);
}

void add_cluster_flags(CLI::App& app, Flags& flags) {
  CLI::Option* database =
      add_database_flag(
          app, flags,
          "Keeps rigs in this PostgreSQL database, which other servers may share, and "
          "not in a data folder. Its password may be in PGPASSWORD.")
          ->excludes("--data");
  ClusterFlags& cluster = flags.cluster;
  app.add_option("--advertise", cluster.advertise,
                 "Where the other servers reach this one. Default: that of --listen.")
      ->type_name("HOST:PORT")
      ->check(refuse_empty)
      ->needs(database);
  app.add_option("--lease", cluster.lease_s,
                 "How long this server keeps its rigs if it goes silent.")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 600).description(""))
      ->capture_default_str()
      ->needs(database);
  add_file(app, "--peer-ca", cluster.peer_ca,
           "The PEM certificates that vouch for the other servers. Default: the system's, and "
           "those of --tls-cert.")
      ->needs(database, "--tls-cert");
  app.add_option("--peer-name", cluster.peer_name,
                 "What their certificates must name. Default: the host that each advertises.")
      ->type_name("NAME")
      ->needs(database, "--tls-cert");
}

void add_storage_commands(CLI::App& app, Flags& flags) {
  CLI::App& verify =
      *app.add_subcommand("verify", "Reads a whole data folder or database, and lists any damage.");
  add_data_flag(*verify.callback([&] { flags.verify = true; }), flags);
  add_database_flag(verify, flags, "A PostgreSQL database.")->excludes("--data");
  CLI::App& import = *app.add_subcommand(
      "import", "Copies a data folder's rigs, with their history, into a PostgreSQL database.");
  add_data_flag(*import.callback([&] { flags.import = true; }), flags);
  add_database_flag(import, flags, "The database. Servers may be using it.")->required();
}

// A database keeps its limits, so there a flag that is left out does not mean the default.
store::postgres::Limits given_limits(const CLI::App& app, const Flags& flags) {
  store::postgres::Limits limits;
  if (app.count("--max-rigs") > 0) limits.max_rigs = flags.max_rigs;
  if (app.count("--max-storage") > 0) limits.max_bytes = flags.max_storage_bytes;
  if (app.count("--max-history") > 0) limits.max_history_bytes = flags.max_history_bytes;
  return limits;
}

// A mistaken command line is quoted in the message, and a service's messages go to its log.
CLI::ParseError hide_passwords(const CLI::ParseError& error) {
  const std::regex secret(R"((://[^:/ ]*:)\S*(@)|(password\s*=).*)");
  return {std::regex_replace(error.what(), secret, "$1$3***$2"), error.get_exit_code()};
}

void add_access_flags(CLI::App& app, Flags& flags) {
  add_file(app, "--tokens", flags.tokens, "Admits only the holders of the tokens in this file.");
  CLI::Option* certificate = add_file(app, "--tls-cert", flags.tls_certificate,
                                      "Serves TLS, with this PEM certificate chain.");
  CLI::Option* key = add_file(app, "--tls-key", flags.tls_key, "The certificate's PEM key.");
  certificate->needs(key);
  key->needs(certificate);
  app.add_flag("--insecure", flags.insecure,
               "Allows addresses other than loopback without TLS and tokens.");
}

template <class Bytes>
CLI::Option* add_size(CLI::App& app, const char* name, Bytes& bytes, const char* help) {
  return app.add_option(name, bytes, help)
      ->type_name("SIZE")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""));
}

void add_size_flags(CLI::App& app, Flags& flags) {
  const auto at_least = [](std::uint64_t mebibytes) {
    return [mebibytes](const std::string& bytes) {
      return std::stoull(bytes) >= mebibytes << 20
                 ? ""
                 : fmt::format("it must be at least {}MiB", mebibytes);
    };
  };
  add_size(app, "--max-storage", flags.max_storage_bytes,
           "The most that it stores, in bytes or with a unit. Default: 16GiB.");
  add_size(app, "--max-history", flags.max_history_bytes,
           "The most that one rig's history takes. Default: a sixteenth of --max-storage.");
  add_size(app, "--max-memory", flags.max_memory_bytes,
           "The most memory that loaded rigs take. Default: 4GiB.")
      ->check(at_least(1));
  add_size(app, "--import-memory", flags.import_memory_bytes,
           "The most memory that each import takes; four run at once. Default: 4GiB.")
      ->check(at_least(32));
}

void add_operating_flags(CLI::App& app, Flags& flags) {
  app.add_option("--metrics", flags.metrics, "Serves Prometheus metrics at /metrics. Default: off.")
      ->type_name("HOST:PORT");
  app.add_option("--health", flags.health,
                 "Also answers gRPC health checks, and nothing else, here without TLS. "
                 "Default: off.")
      ->type_name("HOST:PORT");
  const std::map<std::string, logs::Level> levels = {{"debug", logs::Level::kDebug},
                                                     {"info", logs::Level::kInfo},
                                                     {"warning", logs::Level::kWarning},
                                                     {"error", logs::Level::kError}};
  app.add_option_function<std::string>(
         "--log-level", [&flags, levels](const auto& name) { flags.log_level = levels.at(name); },
         "One of debug, which logs every call, info, warning and error. Default: info.")
      ->type_name("LEVEL")
      ->check(CLI::IsMember(levels).description(""));
}

void add_web_flags(CLI::App& app, Flags& flags) {
  CLI::Option* web =
      app.add_option("--web", flags.web, "Serves the page for browsers here. Default: off.")
          ->type_name("HOST:PORT")
          ->check(refuse_empty);
  app.add_option("--web-url", flags.web_url,
                 "The page's address in links, as behind a proxy. Default: that of --web.")
      ->type_name("URL")
      ->needs(web);
  app.add_option("--web-host", flags.web_hosts,
                 "A further name by which browsers reach the page. May be repeated.")
      ->type_name("HOST[:PORT]")
      ->allow_extra_args(false)
      ->needs(web);
  app.add_option("--web-embedder", flags.web_embedders,
                 "A further site that may show the page in a frame, on a server without tokens. "
                 "May be repeated.")
      ->type_name("ORIGIN")
      ->allow_extra_args(false)
      ->needs(web);
  app.add_option("--max-web-connections", flags.max_web_connections,
                 "The most connections to the web port at once.")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->capture_default_str();
}

void add_token_commands(CLI::App& app, Flags& flags) {
  CLI::App& group = *app.add_subcommand("token", "Creates, lists and revokes tokens.");
  group.require_subcommand(1)->footer(
      "Examples:\n"
      "  rigcast-server token create studio --role edit --tokens tokens\n"
      "  rigcast-server token create lab --role view --rig arm --expires 30d --tokens tokens\n"
      "  rigcast-server token revoke studio --tokens tokens");
  TokenCommand& command = flags.token_command;
  const auto add = [&](const char* action, const char* help) -> CLI::App& {
    CLI::App& parser = *group.add_subcommand(action, help);
    parser.callback([&command, action] { command.action = action; });
    add_file(parser, "--tokens", flags.tokens, "The file that the server is given.")->required();
    return parser;
  };
  CLI::App& create = add("create", "Adds a token and prints it.");
  create.add_option("NAME", command.name, "The name that history shows.")->required();
  create.add_option("--role", command.role, "What its holder may do.")
      ->check(CLI::IsMember({"view", "edit"}))
      ->required();
  create.add_option("--rig", command.rigs, "Limits it to this rig. May be repeated. Default: all.")
      ->type_name("NAME")
      ->allow_extra_args(false);
  create
      .add_option("--expires", command.expires,
                  "How long it lasts, such as 12h or 30d. Default: for good.")
      ->type_name("TIME")
      ->check(refuse_empty);
  add("list", "Prints each token's role, name and limits.");
  add("revoke", "Removes a token, and so ends its calls and streams.")
      .add_option("NAME", command.name, "The token's name.")
      ->required();
}

}  // namespace

std::optional<int> parse_flags(int argc, const char* const* argv, Flags& flags) {
  CLI::App app("Keeps rigs, answers FK and IK, and streams poses to viewers.", "rigcast-server");
  app.footer(
      "Examples:\n"
      "  rigcast-server examples/arm.rig\n"
      "  rigcast-server --web 127.0.0.1:7412 examples/arm.rig\n"
      "  rigcast-server --listen 127.0.0.1:0 --data /tmp/scratch\n"
      "  rigcast-server --database postgresql://rigcast@localhost/rigs");
  app.set_version_flag("--version", "rigcast-server " RIGCAST_VERSION);
  app.add_option("FILE", flags.files,
                 "Models to load, each named after its file. A rig that is already stored under "
                 "that name is kept.")
      ->type_name("")
      ->check([](const std::string& file) {
        // It may hold a password, so it must not be quoted as a file that is missing.
        return file.find("://") != std::string::npos
                   ? "it is a URL; a database's goes after --database"
                   : "";
      });
  app.add_option("--listen", flags.listen, "Port 0 picks a free one.")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  add_data_flag(app, flags);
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
  add_size_flags(app, flags);
  add_operating_flags(app, flags);
  add_access_flags(app, flags);
  add_web_flags(app, flags);
  add_cluster_flags(app, flags);
  add_token_commands(app, flags);
  add_storage_commands(app, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return error.get_exit_code() == 0 ? app.exit(error) : app.exit(hide_passwords(error));
  }
  flags.cluster.limits = given_limits(app, flags);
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
