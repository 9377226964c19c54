#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace rigcast::client {

// A rigcast-server on a free loopback port, with a temporary data folder. Both go when this object
// does, or when this process ends in any way. The server's errors go to standard error.
class PrivateServer {
 public:
  // `program` is a path, or a name on PATH; `arguments` are further flags and FILEs. Returns once
  // the server listens, and throws if it cannot be started. A `data_folder` is used in place of a
  // temporary one, and stays.
  explicit PrivateServer(const std::filesystem::path& program = "rigcast-server",
                         const std::vector<std::string>& arguments = {},
                         const std::filesystem::path& data_folder = {});
  ~PrivateServer();
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;

  // HOST:PORT.
  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  void stop() const;

  pid_t keeper_ = -1;
  int lifeline_ = -1;
  std::string address_;
};

}  // namespace rigcast::client
