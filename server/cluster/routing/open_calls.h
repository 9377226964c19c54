#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "server/api/method.h"
#include "server/cluster/membership.h"

namespace rigcast::cluster {

// The calls under way, so that a server can end its streams when its lease lapses, and finish its
// work before it stops. Thread-safe.
class OpenCalls {
 public:
  enum class Kind {
    kCall,    // It ends by itself.
    kWatch,   // A session that stores nothing.
    kWriter,  // A session that may store a change as it ends, as a drag does.
  };

 private:
  struct Entry {
    Kind kind;
    api::Method::Wake wake;
    bool is_late = false;  // It began once the server was stopping.
  };

 public:
  // Counts a call in for as long as it lives.
  class Ticket {
   public:
    Ticket(OpenCalls& calls, Kind kind, api::Method::Wake wake = {});
    ~Ticket();
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;

   private:
    OpenCalls& calls_;
    std::list<Entry>::iterator entry_;
  };

  explicit OpenCalls(const Membership& membership) : membership_(membership) {}

  // The session ends with kUnavailable, and sends no more, once the lease that it began under has
  // lapsed or the server stops.
  std::unique_ptr<api::Session> within_lease(std::unique_ptr<api::Session> session, Kind kind,
                                             api::Method::Wake wake);

  // Has each session look at the lease.
  void wake_sessions();
  void end_sessions();

  // Waits, for at most `limit`, for those of a kind that began before end_sessions().
  void await(Kind kind, std::chrono::seconds limit);

 private:
  class LeasedSession;

  const Membership& membership_;
  std::atomic<bool> is_stopping_ = false;
  std::mutex mutex_;
  std::list<Entry> entries_;
  std::condition_variable ended_;
};

}  // namespace rigcast::cluster
