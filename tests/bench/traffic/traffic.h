#pragma once

#include <grpcpp/completion_queue.h>

#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

#include "tests/bench/traffic/measured.h"

namespace rigcast::bench {

// A moment, and the sequence number of the state that it concerns.
struct Stamp {
  std::uint64_t sequence = 0;
  SteadyClock::time_point time;
};

// Drags at kDragHertz, without waiting for replies. Returns, for each step, when it was sent and
// the first state that shows it or a later step. The stream is left open until the end of the
// scope, so that its commit is not measured.
class TimedDrag {
 public:
  explicit TimedDrag(const Measured& contender);
  ~TimedDrag();

  std::vector<Stamp> run(double duration_s);

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
  std::uint64_t last_step_ = 0;
};

// Watchers of the humanoid, each on its own connection, all read by one thread.
class Audience {
 public:
  // Returns once each has its first state. Paced ones return a credit for each message.
  Audience(const Measured& contender, int size, bool paced);
  ~Audience();

  void wait_for(std::uint64_t sequence) const;

  // Ends the watches, and returns when each watcher received what.
  std::vector<std::vector<Stamp>> finish();

 private:
  class Watcher;

  grpc::CompletionQueue queue_;
  std::vector<std::unique_ptr<Watcher>> watchers_;
  std::thread reader_;
};

}  // namespace rigcast::bench
