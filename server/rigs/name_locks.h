#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>
#include <utility>

namespace rigcast::state {

// A mutex for each of any number of names. It takes room only for those that are locked.
class NameLocks {
 public:
  class Lock {
   public:
    Lock(NameLocks& locks, std::string name) : locks_(locks), name_(std::move(name)) {
      std::unique_lock lock(locks_.mutex_);
      locks_.unlocked_.wait(lock, [&] { return locks_.locked_.insert(name_).second; });
    }

    ~Lock() {
      const std::lock_guard lock(locks_.mutex_);
      locks_.locked_.erase(name_);
      locks_.unlocked_.notify_all();
    }

    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    NameLocks& locks_;
    const std::string name_;
  };

 private:
  std::mutex mutex_;
  std::set<std::string> locked_;
  std::condition_variable unlocked_;
};

}  // namespace rigcast::state
