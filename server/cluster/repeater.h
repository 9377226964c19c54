#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace rigcast::cluster {

// Starts a thread that takes a step again and again, until the thread is asked to stop. Each step
// returns the pause that is to follow it.
inline std::jthread repeat(std::function<std::chrono::nanoseconds()> step) {
  return std::jthread([step = std::move(step)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!stop.stop_requested()) never.wait_for(lock, stop, step(), [] { return false; });
  });
}

}  // namespace rigcast::cluster
