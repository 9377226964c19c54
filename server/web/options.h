#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace rigcast::web {

struct Options {
  std::string address{};  // HOST:PORT. Port 0 picks a free one.
  std::string url{};      // The page's address in links. Default: from `address`.
  // Further names, as HOST or HOST:PORT, by which browsers reach it.
  std::vector<std::string> hosts{};
  // Further origins that may frame the page of a server without tokens.
  std::vector<std::string> embedders{};
  std::filesystem::path tls_certificate{};  // Empty for plain text.
  std::filesystem::path tls_key{};
  std::size_t max_connections = 8'192;
  // A peer that answers nothing, or reads nothing, for this long is dropped.
  std::chrono::seconds peer_timeout{40};
};

}  // namespace rigcast::web
