#pragma once

#include <sys/types.h>

#include <string>

namespace rigcast::viewer {

// The rigcast-server that is beside this program, on a free loopback port and with a temporary data
// folder. Both go when this object does, or when this process ends in any way.
class PrivateServer {
 public:
  // Returns once it listens. Throws if it cannot be started.
  PrivateServer();
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;
  ~PrivateServer();

  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  void stop() const;

  pid_t keeper_ = -1;
  int lifeline_ = -1;
  std::string address_;
};

}  // namespace rigcast::viewer
