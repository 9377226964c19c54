#pragma once

#include <grpcpp/completion_queue.h>

#include <functional>

namespace rigcast::bench {

// What a completion queue's tags point to.
using Event = std::function<void(bool ok)>;

// Returns once the queue is shut down and empty.
inline void run_events(grpc::CompletionQueue& queue) {
  void* tag = nullptr;
  for (bool ok = false; queue.Next(&tag, &ok);) (*static_cast<Event*>(tag))(ok);
}

}  // namespace rigcast::bench
