#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

namespace rigcast::rpc {

// One thread that serves every long-lived stream. Synchronous handlers would take a thread each,
// and gRPC's callback threads doze when idle, which makes the next message up to 100 ms late.
class StreamLoop {
 public:
  using Id = std::uint64_t;

  // What the loop asks of a stream. It calls these on its own thread, so they must not block.
  class Member {
   public:
    virtual ~Member() = default;
    // Waits for a call to serve.
    virtual void listen(Id id) = 0;
    virtual void woken() = 0;
    virtual void server_stopping() = 0;
    // Whether nothing refers to it any more.
    [[nodiscard]] virtual bool over() const = 0;
  };

  // What a member gives gRPC as the tag of an operation.
  struct Tag {
    Id member = 0;
    std::function<void(bool ok)> completed;
  };

  StreamLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue, std::size_t max_streams);
  // The server must have shut down, if start() was called.
  ~StreamLoop();
  StreamLoop(const StreamLoop&) = delete;
  StreamLoop& operator=(const StreamLoop&) = delete;

  // Before start(), or on the loop's thread.
  void add(std::unique_ptr<Member> member);
  void start();

  // These two are for any thread, and return at once.
  void wake(Id id);
  void end_streams();

  // Counts a stream in, or throws if there are too many or the server is stopping.
  void count_in();
  void count_out() { --open_streams_; }

  [[nodiscard]] grpc::ServerCompletionQueue* queue() const { return queue_.get(); }

 private:
  enum class Phase { kServing, kEnding, kDraining, kClosed };

  void enter(Phase phase);
  void ring();
  void run();
  void answer_alarm();
  template <class Action>
  void visit(Id id, Action action);

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  const std::size_t max_streams_;

  // The loop's thread alone uses these.
  std::unordered_map<Id, std::unique_ptr<Member>> members_;
  Id last_id_ = 0;
  std::size_t open_streams_ = 0;
  Phase known_phase_ = Phase::kServing;

  std::mutex mutex_;  // Guards the four below.
  Phase phase_ = Phase::kServing;
  std::vector<Id> woken_;
  grpc::Alarm alarm_;
  bool alarm_set_ = false;

  std::thread thread_;
};

}  // namespace rigcast::rpc
