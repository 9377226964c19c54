#include "server/rigs/memory_budget.h"

#include "common/base/error.h"

namespace rigcast::state {

MemoryBudget::Hold MemoryBudget::take(std::size_t bytes) {
  if (bytes > limit_bytes_) {
    fail(ErrorCode::kResourceExhausted,
         "it needs over {} MiB of memory, and the server has {} MiB for rigs; raise --max-memory",
         bytes >> 20, limit_bytes_ >> 20);
  }
  if (Hold hold = count(bytes); used_bytes() <= limit_bytes_) return hold;
  fail(ErrorCode::kResourceExhausted,
       "it does not fit in the server's {} MiB of memory for rigs; close the viewers of other rigs "
       "and stop their playback, or raise --max-memory",
       limit_bytes_ >> 20);
}

MemoryBudget::Hold MemoryBudget::count(std::size_t bytes) {
  *used_bytes_ += bytes;
  Hold hold(used_bytes_.get(), [used = used_bytes_, bytes](const void*) { *used -= bytes; });
  while (used_bytes() > limit_bytes_ && free_some_()) {
  }
  return hold;
}

}  // namespace rigcast::state
