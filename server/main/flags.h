#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace rigcast::server {

struct Flags {
  std::string listen;
  std::filesystem::path data;
  std::vector<std::filesystem::path> files;
  std::size_t max_rigs = 0;
  std::size_t max_streams = 0;
  int peer_timeout_s = 0;
};

// Overwrites the defaults in `flags`. Returns an exit status if there is nothing more to do, as
// after --help or a mistake.
std::optional<int> parse_flags(int argc, const char* const* argv, Flags& flags);

// $XDG_DATA_HOME/rigcast.
std::filesystem::path default_data_folder();

}  // namespace rigcast::server
