#pragma once

#include <string>

namespace rigcast::test {

// A loopback port on which no other program can listen, and connections are refused. A
// rigcast-server that is given the address can listen on it.
class ReservedPort {
 public:
  ReservedPort();
  ~ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;

  [[nodiscard]] const std::string& address() const { return address_; }

  // Accepts connections from now on. Returns the socket, which stays its own.
  [[nodiscard]] int listen() const;

 private:
  int socket_ = -1;
  std::string address_;
};

}  // namespace rigcast::test
