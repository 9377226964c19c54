#include "server/api/batching.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "common/base/error.h"
#include "server/api/quota.h"
#include "server/rigs/limits.h"

namespace rigcast::api {
namespace {

constexpr std::chrono::milliseconds kCancelPollInterval{5};
constexpr int kBatchNiceness = 5;
// A slice fills the SIMD lanes at least once, and at most stays in the cache.
constexpr std::size_t kLeastSliceRows = 8;
constexpr std::size_t kMostSliceRows = 1024;

// Hands out slices in order, so when one fails all before it are under way, and the error that is
// reported does not depend on the threads.
class SliceQueue {
 public:
  SliceQueue(std::size_t rows, std::size_t slice) : rows_(rows), slice_(slice), failed_at_(rows) {}

  void drain(const RowWorker& worker) {
    for (std::size_t first = next_.fetch_add(slice_); first < failed_at_ && !cancelled_;
         first = next_.fetch_add(slice_)) {
      try {
        worker(first, std::min(slice_, rows_ - first),
               [this, first] { return cancelled_ || failed_at_ < first; });
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        if (first < failed_at_) {
          failed_at_ = first;
          error_ = std::current_exception();
        }
      }
    }
  }

  void cancel() { cancelled_ = true; }

  // Once every drain() has returned.
  void throw_if_unfinished() const {
    if (cancelled_) fail(ErrorCode::kCancelled, "the batch was cancelled");
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::size_t rows_;
  std::size_t slice_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> failed_at_;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::exception_ptr error_;
};

// On Linux each thread has a niceness of its own. The name shows in top and in debuggers.
void become_background_thread() {
  const id_t thread = gettid();
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kBatchNiceness);
  pthread_setname_np(pthread_self(), "background");
}

}  // namespace

void require_rows_fit(std::size_t rows, std::size_t bytes_per_row, std::size_t other_bytes) {
  if (other_bytes + bytes_per_row > state::kMaxReplyBytes) {
    fail(ErrorCode::kResourceExhausted, "not one row fits in a reply; ask for less in each");
  }
  const std::size_t room = state::kMaxReplyBytes - other_bytes;
  const std::size_t most = std::min(kMaxBatchRows, room / std::max<std::size_t>(bytes_per_row, 1));
  if (rows > most) {
    fail(ErrorCode::kResourceExhausted, "{} rows are too many for one call; send at most {}", rows,
         most);
  }
}

void run_batch(std::size_t rows, RowOrder order, const std::function<bool()>& cancelled,
               const std::function<RowWorker()>& make_worker) {
  if (rows == 0) return;
  // Each batch holds one of the server's call threads, so they must be too few to take them all.
  static Quota batches(kMaxRunningBatches);
  Quota::Reservation reservation(batches);
  if (!reservation.take(1)) {
    fail(ErrorCode::kResourceExhausted, "{} batches are running already; send fewer at a time",
         kMaxRunningBatches);
  }
  static const std::size_t all_cores = std::thread::hardware_concurrency();
  const std::size_t cores = std::max<std::size_t>(1, all_cores / batches.used());
  const std::size_t slice = order == RowOrder::kInSequence
                                ? rows
                                : std::clamp(rows / (4 * cores), kLeastSliceRows, kMostSliceRows);
  SliceQueue queue(rows, slice);
  std::vector<std::future<void>> threads(std::min(cores, (rows + slice - 1) / slice));
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      become_background_thread();
      queue.drain(make_worker());
    });
  }
  for (std::future<void>& thread : threads) {
    while (thread.wait_for(kCancelPollInterval) != std::future_status::ready) {
      if (cancelled()) queue.cancel();
    }
    thread.get();
  }
  queue.throw_if_unfinished();
}

void run_in_background(const std::function<bool()>& cancelled,
                       const std::function<void(const std::function<bool()>& stopped)>& work) {
  std::atomic<bool> stopped = false;
  std::future<void> thread = std::async(std::launch::async, [&] {
    become_background_thread();
    work([&] { return stopped.load(); });
  });
  while (thread.wait_for(kCancelPollInterval) != std::future_status::ready) {
    if (cancelled()) stopped = true;
  }
  thread.get();
}

}  // namespace rigcast::api
