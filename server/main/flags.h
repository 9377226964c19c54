#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/logs/logs.h"
#include "server/store/postgres/store.h"

namespace rigcast::server {

struct TokenCommand {
  std::string action;  // "create", "list" or "revoke"; empty if the server is to run.
  std::string name;
  std::string role;
  std::vector<std::string> rigs;
  std::string expires;  // Such as "7d". Empty for never.
};

// For a server on PostgreSQL. Each text is empty if not given.
struct ClusterFlags {
  std::string database;
  std::string advertise;
  int lease_s = 0;
  std::filesystem::path peer_ca;
  std::string peer_name;
  store::postgres::Limits limits;  // Those that were given.
};

struct Flags {
  std::string listen;
  std::filesystem::path data;
  std::vector<std::filesystem::path> files;
  std::size_t max_rigs = 0;
  std::size_t max_streams = 0;
  std::size_t max_web_connections = 0;
  int peer_timeout_s = 0;
  std::uint64_t max_storage_bytes = 0;
  std::uint64_t max_history_bytes = 0;
  std::size_t max_memory_bytes = 0;
  std::size_t import_memory_bytes = 0;

  // Each is empty if not given.
  std::filesystem::path tokens;
  std::filesystem::path tls_certificate;
  std::filesystem::path tls_key;
  std::string metrics;
  std::string health;
  std::string web;
  std::string web_url;
  std::vector<std::string> web_hosts;
  std::vector<std::string> web_embedders;

  bool insecure = false;
  logs::Level log_level = logs::Level::kInfo;
  TokenCommand token_command;
  ClusterFlags cluster;
  // With either of these, it does that and does not serve.
  bool verify = false;
  bool import = false;
};

// Overwrites the defaults in `flags`. Returns an exit status if there is nothing more to do, as
// after --help or a mistake.
std::optional<int> parse_flags(int argc, const char* const* argv, Flags& flags);

// $XDG_DATA_HOME/rigcast.
std::filesystem::path default_data_folder();

}  // namespace rigcast::server
