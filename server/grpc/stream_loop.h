#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

namespace rigcast::rpc {

class Stream;

// One thread that serves every long-lived stream. Synchronous handlers would take a thread each,
// and gRPC's callback threads doze when idle, which makes the next message up to 100 ms late.
class StreamLoop {
 public:
  using Id = std::uint64_t;

  // What a stream gives gRPC as the tag of an operation.
  struct Tag {
    Id stream = 0;
    std::function<void(bool ok)> completed;
  };

  StreamLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue);
  // The server must have shut down, if start() was called.
  ~StreamLoop();
  StreamLoop(const StreamLoop&) = delete;
  StreamLoop& operator=(const StreamLoop&) = delete;

  // Before start(), or on the loop's thread.
  void add(std::unique_ptr<Stream> stream);
  void start();

  // These two are for any thread, and return at once.
  void wake(Id id);
  void end_streams();

  [[nodiscard]] bool serving() const { return known_phase_ == Phase::kServing; }

  [[nodiscard]] grpc::ServerCompletionQueue* queue() const { return queue_.get(); }

 private:
  enum class Phase { kServing, kEnding, kDraining, kClosed };

  void enter(Phase phase);
  void set_alarm();
  void run();
  void on_alarm();
  template <class Action>
  void visit(Id id, Action action);

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;

  // The loop's thread alone uses these.
  std::unordered_map<Id, std::unique_ptr<Stream>> streams_;
  Id last_id_ = 0;
  Phase known_phase_ = Phase::kServing;

  std::mutex mutex_;  // Guards the four below.
  Phase phase_ = Phase::kServing;
  std::vector<Id> woken_;
  grpc::Alarm alarm_;
  bool alarm_set_ = false;

  std::thread thread_;
};

}  // namespace rigcast::rpc
