#pragma once

#include <list>
#include <mutex>
#include <string>
#include <thread>

#include "tests/harness/port.h"

namespace rigcast::test {

// Passes TCP connections on to a loopback port, and fails as a network does. Thread-safe.
class Proxy {
 public:
  // `target` is 127.0.0.1:PORT. Nothing need listen there yet.
  explicit Proxy(const std::string& target = "127.0.0.1:0");
  // For a program that must be given the proxy's address before it has one of its own.
  void set_target(const std::string& target);

  [[nodiscard]] const std::string& address() const { return port_.address(); }

  // Closes all connections, and each new one at once, until mend().
  void cut();
  // Lets nothing pass, and tells neither end. What was sent meanwhile arrives after mend().
  void black_hole();
  void mend();

  // Delivers the next request that holds these bytes, and closes its connection in place of the
  // reply.
  void drop_reply_to(std::string marker);
  [[nodiscard]] int dropped_replies() const;

 private:
  enum class State { kOpen, kCut, kBlackHole };

  struct End {
    int socket = -1;
    std::string unsent;  // To it.
    ~End();
  };
  struct Link {
    End client;
    End target;
    bool drops_reply = false;
  };

  void run(const std::stop_token& stop);
  void accept_link();
  // False once the link is to be closed.
  bool pass(Link& link, End& from, End& to);

  ReservedPort port_;
  int listener_;
  mutable std::mutex mutex_;
  int target_port_ = 0;
  State state_ = State::kOpen;
  std::string marker_;
  int dropped_replies_ = 0;
  std::list<Link> links_;
  std::jthread thread_;
};

}  // namespace rigcast::test
